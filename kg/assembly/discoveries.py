"""What was discovered between two releases, as cases for evaluation and training."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, sparse
from kg.analytics.evaluation.gene_sets import SetCase, as_sets
from kg.analytics.knowledge import Knowledge
from kg.analytics.queries import GeneQuery, LaterDiseaseQuery
from kg.assembly import terms
from kg.assembly.associations import associations, first_twins, known_pairs
from kg.assembly.diseases import diseases_of
from kg.errors import KgError, NoEvidenceError
from kg.progress import log
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

K = TypeVar("K", bound=Knowledge)


@dataclass(frozen=True)
class GeneCases:
    """Some of a split's pairs, whose diseases are queried in the same way."""

    rows: Array  # in the split's `pairs`
    queries: GeneQuery
    genes: Array  # the position of each gene that was found, or -1 if it is not ranked
    known: Sparse  # q × n: the genes that each disease had before


class Split:
    """A pair that the old release holds in any form, also for the disease's twin, is no discovery."""

    def __init__(self, snapshot: Snapshot, old: Selection, new: str, all_phenotypes: bool = False) -> None:
        catalog = snapshot.catalog
        if catalog.release(new).order <= catalog.release(old.release or "").order:
            raise KgError(f"Release {new} is not later than {old.release}: give the older one first.")
        sources = {catalog.release(name).source for name in catalog.associations_as_of(old.release)}
        if catalog.release(new).source not in sources:
            log.warning("%s is its source's first release, so its pairs may have been known for long.", new)
        self._snapshot, self._old, self._new = snapshot, old, replace(old, release=str(new), current=False)
        self._known = known_pairs(snapshot, old)
        # What another source brought in between may have been known for long.
        later = associations(snapshot, self._new, old.all_kinds, only_its_own=True).tocoo()
        is_new = np.asarray(self._known[later.col, later.row]) == 0 if later.nnz else np.array([], bool)
        genes, phenotypes = later.row[is_new], later.col[is_new]
        table = snapshot.nodes("Phenotype")
        pairs = pd.DataFrame(
            {
                "phenotype": [table["id"][at] for at in phenotypes],
                "gene": [snapshot.nodes("Gene")["id"][at] for at in genes],
                "novel": self._known.sum(axis=0)[genes] == 0,
                "first": np.diff(self._known.indptr)[phenotypes] == 0,
                "disease": first_twins(table["mondo"])[phenotypes],
            }
        )
        if not len(pairs):
            raise NoEvidenceError(f"Release {new} has no association that {old.release} lacks.")
        in_omim = pairs["phenotype"].str.startswith("OMIM:")
        pairs = pairs if all_phenotypes or not in_omim.any() else pairs[in_omim]
        pairs = pairs.sort_values(["phenotype", "gene"]).drop_duplicates(["disease", "gene"], ignore_index=True)
        # `novel`: the gene had no disease before.
        self.pairs = pairs[["phenotype", "gene", "novel"]]
        first = pairs[pairs["first"]]
        self.first_genes: list[SetCase] = as_sets(
            zip(first["gene"], first.groupby("disease")["phenotype"].transform("first"), strict=True)
        )

    def gene_cases(self, knowledge: Knowledge) -> list[GeneCases]:
        """The pairs of diseases that the old release has, and those of diseases that it lacks."""
        ids = self.pairs["phenotype"].to_numpy()
        genes = np.array([knowledge.gene_position.get(gene, -1) for gene in self.pairs["gene"]])
        known = self._known[[self._snapshot.phenotypes.position[phenotype] for phenotype in ids]]
        known = known[:, [self._snapshot.genes.position[gene] for gene in knowledge.genes]]
        is_old = np.array([phenotype in knowledge.phenotype_position for phenotype in ids])
        old, new = np.flatnonzero(is_old), np.flatnonzero(~is_old)
        of_old = knowledge.queries(np.array([knowledge.phenotype_position[phenotype] for phenotype in ids[old]], int))
        parts = (old, of_old), (new, self._by_newer_terms(knowledge, list(ids[new])))
        return [GeneCases(rows, queries, genes[rows], known[rows]) for rows, queries in parts if len(rows)]

    def with_new_phenotypes(self, knowledge: K) -> K:
        """All that only the newer release annotates, not only the cases: those must be found among them."""
        if self._newer_terms is None:
            return knowledge
        table, position = self._snapshot.nodes("Phenotype"), self._snapshot.phenotypes.position
        annotated = (table["id"][at] for at in np.flatnonzero(np.diff(self._newer_terms.indptr)))
        ids = [phenotype for phenotype in annotated if phenotype not in knowledge.phenotype_position]
        disease = first_twins([table["mondo"][position[phenotype]] for phenotype in (*knowledge.phenotypes, *ids)])
        return knowledge.with_phenotypes(ids, self._by_newer_terms(knowledge, ids), disease) if ids else knowledge

    def _by_newer_terms(self, knowledge: Knowledge, ids: list[str]) -> GeneQuery:
        """Their newer terms against the older annotations. Without terms, nothing is known of them."""
        if self._newer_terms is None or not ids:
            return GeneQuery(sparse([], [], [], (len(knowledge.phenotypes), len(ids))))
        positions, diseases = [self._snapshot.phenotypes.position[one] for one in ids], diseases_of(self._snapshot)
        annotations = terms.annotations(self._snapshot, self._old, knowledge.phenotypes)
        by_terms = annotations.new_diseases(self._newer_terms[positions])
        parents = sp.csr_array(diseases.parents[diseases.of_phenotype[positions]].T)
        return LaterDiseaseQuery(by_terms.similarity, by_terms.present, parents)

    @cached_property
    def _newer_terms(self) -> "Sparse | None":
        older, newer = (self._snapshot.catalog.annotations_as_of(side.release) for side in (self._old, self._new))
        if not older or not newer:
            return None
        signs, inheritance = (self._snapshot.annotations(newer.name, aspect) for aspect in "PI")
        return sp.csr_array(signs + inheritance)
