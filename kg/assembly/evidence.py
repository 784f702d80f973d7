"""From a snapshot to what the kinds of evidence, and the fitted models, are given."""

from typing import Any

import numpy as np

from kg.analytics.arrays import Array, digest
from kg.analytics.evidence import KINDS
from kg.analytics.evidence.facts import NamedSets, Papers, Profile
from kg.analytics.evidence.features import Mode
from kg.analytics.memo import Arrays
from kg.analytics.models.knowledge import PhenotypeTerms
from kg.assembly import functions, terms
from kg.assembly.literature import papers_until
from kg.store.catalog import Selection, derived_network_name
from kg.store.snapshot import Snapshot


class GraphFacts:
    """`GeneFacts` of the genes at these positions, for a release of this date."""

    def __init__(self, snapshot: Snapshot, genes: Array, date: str) -> None:
        self._snapshot, self._genes, self._date = snapshot, genes, date
        self.has_families = "MONDO" in snapshot.catalog.ontologies

    def property(self, name: str) -> list[Any]:
        """One of those that genekg stores."""
        values = self._snapshot.nodes("Gene")[name]
        return [values[gene] for gene in self._genes.tolist()]

    def profile(self, name: str) -> Profile | None:
        """If it is loaded."""
        if (stored := self._snapshot.catalog.profiles.get(name)) is None:
            return None
        return Profile(self._snapshot.profile(name)[self._genes], stored["columns"])

    def sets(self, *kinds: str) -> NamedSets | None:
        """If a collection of any of these kinds is loaded."""
        snapshot = self._snapshot
        collections = tuple(name for name, stored in snapshot.catalog.collections.items() if stored["kind"] in kinds)
        if not collections:
            return None
        names = [snapshot.functions.label(function) for function in range(snapshot.count("Function"))]
        return NamedSets(functions.members(snapshot, collections)[self._genes], snapshot.nodes("Function")["id"], names)

    def papers(self) -> Papers | None:
        """If they are loaded."""
        is_loaded = "literature" in self._snapshot.catalog.profiles
        return papers_until(self._snapshot, self._genes, self._date) if is_loaded else None

    def name_of(self, function: str) -> str:
        """Its id, if its ontology is not loaded."""
        functions = self._snapshot.functions
        return functions.label(functions.position[function]) if function in functions.position else function


def prepared_evidence(snapshot: Snapshot, selection: Selection, genes: Array) -> dict[str, Arrays]:
    """What each kind of evidence that the graph has needs to know of the genes at these positions."""
    date = snapshot.catalog.release(selection.release).date if selection.release else ""
    facts, which_genes = GraphFacts(snapshot, genes, date), digest(genes)

    def prepared(kind: str) -> Arrays:
        def export() -> Arrays:
            data = KINDS[kind].prepare(facts)
            return {**(data or {}), "is_in_graph": np.array(data is not None)}

        return snapshot.part(("evidence", kind, which_genes, date), export, reads=["HAS_FUNCTION", "IS_A"])

    return {kind: data for kind in KINDS if (data := prepared(kind))["is_in_graph"]}


def phenotype_terms(snapshot: Snapshot, selection: Selection, phenotypes: Array) -> PhenotypeTerms | None:
    """What the selection's release of HPO says of the phenotypes at these positions."""
    release = snapshot.catalog.annotations_as_of(selection.release)
    if release is None or release.ontology is None:
        return None
    name, version = release.name, release.ontology

    def export_modes() -> Arrays:
        columns = np.array([snapshot.terms.position.get(mode.value, -1) for mode in Mode])
        mode_of_term = terms.closure(snapshot, version)[:, columns].multiply(columns >= 0).tocsr()
        stated = snapshot.annotations(name, "I")[phenotypes].astype(bool)
        return {"mode_of_term": mode_of_term, "modes": (stated @ mode_of_term).toarray() > 0}

    modes, ids = snapshot.part(("modes", selection), export_modes), snapshot.nodes("Phenotype")["id"]
    return PhenotypeTerms(
        terms.annotations(snapshot, selection, [ids[phenotype] for phenotype in phenotypes.tolist()]),
        modes["mode_of_term"],
        modes["modes"],
        decide_similarity=selection.similarity == derived_network_name(name),
    )
