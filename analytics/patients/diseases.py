"""The diseases that a patient may have, with their genes and signs."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, compact, max_product, once, ratio, scaled, sparse
from kg.analytics.memo import Arrays
from kg.analytics.models.clinic import ClinicalKnowledge
from kg.analytics.models.knowledge import FullKnowledge, PhenotypeTerms
from kg.analytics.terms import with_frequencies

UNSEEN_CASES = 1.0  # keeps the signs of a single case from counting as obligate


class DiseaseTable:
    """d diseases: the release's, with twins as one, and then those that only solved cases describe.

    A solved case adds its signs to its disease, as a curator would. One without a diagnosis describes its gene.
    A *pair* is a disease with one of its genes.
    """

    def __init__(self, knowledge: FullKnowledge, terms: PhenotypeTerms, clinic: ClinicalKnowledge) -> None:
        self.knowledge, self.annotations, self.clinic = knowledge, terms.annotations, clinic
        self.first_phenotypes, self.of_phenotype = np.unique(knowledge.disease, return_inverse=True)
        cases, listed = clinic.cases, len(self.first_phenotypes)
        is_unlisted = cases.phenotypes < 0
        described = np.where(cases.diagnoses != "", cases.diagnoses, cases.gene_ids)
        self.unlisted_ids, unlisted = np.unique(described[is_unlisted], return_inverse=True)
        self.of_case = self.of_phenotype[cases.phenotypes]
        self.of_case[is_unlisted] = listed + unlisted
        self.size = listed + len(self.unlisted_ids)
        self.is_listed = np.arange(self.size) < listed
        phenotypes = np.arange(len(knowledge.phenotypes))
        self.members = sparse(self.of_phenotype, phenotypes, 1, (self.size, len(phenotypes)))  # d × m
        self.modes = self.members @ terms.modes > 0  # d × Mode
        self.is_x_recessive = self.members @ clinic.is_x_recessive > 0
        self.mode_of_term = terms.mode_of_term

        has_gene = cases.genes >= 0
        solved = sparse(cases.genes[has_gene], self.of_case[has_gene], 1, (len(knowledge.genes), self.size))
        self.links = binary(sp.csr_array(knowledge.associations @ self.members.T + solved))  # n × d
        self.links.sort_indices()
        self.pair_diseases = self.links.indices
        self.pair_genes = np.repeat(np.arange(len(knowledge.genes)), np.diff(self.links.indptr))
        pairs = np.arange(self.links.nnz)
        self.pairs_by_disease = compact(sparse(self.pair_diseases, pairs, 1, (self.size, len(pairs))))
        self.pairs_by_gene = compact(sparse(self.pair_genes, pairs, 1, (len(knowledge.genes), len(pairs))))
        self.gene_counts = np.diff(self.pairs_by_disease.indptr)

    def at_pairs(self, associations: Sparse) -> Array:
        """For each pair, how many of its disease's phenotypes have the gene in these n × m associations."""
        counts = sp.csr_array(binary(associations) @ self.members.T)
        return np.asarray(counts[self.pair_genes, self.pair_diseases])

    def pairs_of(self, gene: int) -> slice:
        """Those of one gene."""
        return slice(*self.links.indptr[gene : gene + 2])

    @once
    def is_special_form(self) -> Array:
        """d: whether it is a subtype of an entry of OMIM, with that entry's only gene, as neonatal Marfan is."""
        has_one_gene = (self.members @ self.clinic.is_omim > 0) & (self.gene_counts == 1)
        subtypes, wider = (self.members @ self.clinic.wider_forms @ self.members.T).nonzero()
        kept = (subtypes != wider) & has_one_gene[wider]
        subtypes, wider = subtypes[kept], wider[kept]
        shared_genes = self.links[:, subtypes].multiply(self.links[:, wider]).sum(axis=0)
        return np.isin(np.arange(self.size), subtypes[shared_genes > 0])

    def remember(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """A set-up that depends on nothing but this table."""
        return self.clinic.memo(name, compute)

    @property
    def signs(self) -> Sparse:
        """d × terms: the frequency of each sign that a disease is annotated with."""
        signs: Sparse = self._signs["direct"]
        return signs

    @property
    def implied_signs(self) -> Sparse:
        """d × terms: the same with their ancestors, each with the highest frequency below it."""
        signs: Sparse = self._signs["closed"]
        return signs

    @once
    def _signs(self) -> Arrays:
        def compute() -> Arrays:
            annotations, cases = self.annotations, self.clinic.cases
            cases_of = sparse(self.of_case, np.arange(len(cases)), 1, (self.size, len(cases)))
            seen = sp.csr_array(cases_of @ annotations.informative(cases.terms))
            in_cases = scaled(seen, ratio(1.0, cases_of.sum(axis=1) + UNSEEN_CASES))
            direct = sp.csr_array(max_product(self.members, with_frequencies(annotations.direct)).maximum(in_cases))
            return {
                "direct": direct.astype(np.float32),
                "closed": max_product(direct, annotations.closure).astype(np.float32),
            }

        return self.remember("signs of diseases", compute)
