"""From a snapshot to each type of knowledge that a method may ask for."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from kg.analytics.enrichment.knowledge import FullGroupedKnowledge, GroupedKnowledge
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays
from kg.analytics.methods import Method
from kg.analytics.models.knowledge import Families, FullKnowledge
from kg.analytics.network import EXACT, Accuracy, Network
from kg.assembly.associations import associations, first_twins
from kg.assembly.clinic import clinical_knowledge
from kg.assembly.digests import with_kept_digest
from kg.assembly.evidence import phenotype_terms, prepared_evidence
from kg.assembly.groups import families, hierarchy
from kg.assembly.networks import mixed_network, restricted
from kg.assembly.weights import discovery_weights, fair_weights
from kg.errors import KgError
from kg.store.catalog import Catalog, Selection
from kg.store.snapshot import Snapshot

K = TypeVar("K", bound=Knowledge)
M = TypeVar("M", bound=Method)


class Assembly:
    """Makes the papers' three matrices, of the genes and phenotypes that the networks name or that are associated."""

    loads: tuple[str, ...] = ("genes", "phenotypes", "mappings", "interactions", "similarity", "associations")

    def assemble(self, snapshot: Snapshot, selection: Selection) -> Knowledge:
        """The knowledge of the selection."""
        return Knowledge(**_fields(snapshot, selection, _matrices(snapshot, selection, whole_genome=False)))

    def suits(self, catalog: Catalog, selection: Selection) -> bool:
        """Whether methods that need this are used without being named."""
        return True

    def caveat(self, catalog: Catalog, selection: Selection) -> str | None:
        """What a user who names such a method must be told."""
        return None


class FullAssembly(Assembly):
    """Adds all protein-coding genes, all other evidence, and the weights."""

    loads: tuple[str, ...] = (*Assembly.loads, "annotations", "profiles", "functions", "literature")

    def assemble(self, snapshot: Snapshot, selection: Selection) -> FullKnowledge:
        matrices = _matrices(snapshot, selection, whole_genome=True)
        evidence = prepared_evidence(snapshot, selection, matrices["genes"])
        of_families = partial(families, snapshot, matrices["phenotypes"])
        return FullKnowledge(
            **_fields(snapshot, selection, matrices),
            evidence=evidence,
            families=Families(**snapshot.part(("families", selection), of_families))
            if "families" in evidence
            else None,
            terms=phenotype_terms(snapshot, selection, matrices["phenotypes"]),
            discovery_weights=discovery_weights(snapshot.catalog, selection.release, evidence),
            clinic=cache(partial(clinical_knowledge, snapshot, selection, matrices["genes"], matrices["phenotypes"])),
        )

    def suits(self, catalog: Catalog, selection: Selection) -> bool:
        """Weights must not have seen a later release. Those that ship need HPO's terms, as in their training."""
        weights = fair_weights(catalog, selection.release)
        has_terms = catalog.annotations_as_of(selection.release) is not None
        return weights is not None and (has_terms or not weights.is_shipped)

    def caveat(self, catalog: Catalog, selection: Selection) -> str | None:
        if fair_weights(catalog, selection.release):
            return None
        return f"The weights have seen later releases than {selection.release}, so this is no test."


class GroupedAssembly(Assembly):
    """Adds Mondo's hierarchy and the leads from GWAS, and the discovery model where its weights suit the graph."""

    loads: tuple[str, ...] = (*FullAssembly.loads, "loci", "positions")

    def assemble(self, snapshot: Snapshot, selection: Selection) -> GroupedKnowledge:
        matrices = _matrices(snapshot, selection, whole_genome=True)
        grouped = hierarchy(snapshot, selection, matrices["genes"])
        if not FullAssembly().suits(snapshot.catalog, selection):
            return GroupedKnowledge(**_fields(snapshot, selection, matrices), hierarchy=grouped)
        full = assembled(snapshot, replace(selection, loci_before=None), FullKnowledge)
        return FullGroupedKnowledge(
            **{field.name: getattr(full, field.name) for field in fields(full)}, hierarchy=grouped
        )


ASSEMBLIES: dict[type[Knowledge], Assembly] = {
    Knowledge: Assembly(),
    FullKnowledge: FullAssembly(),
    GroupedKnowledge: GroupedAssembly(),
}


def assembled(snapshot: Snapshot, selection: Selection, knowledge_type: type[K]) -> K:
    """The selection's knowledge of this type, kept for the next query."""

    def make() -> Knowledge:
        return with_kept_digest(snapshot, key, ASSEMBLIES[knowledge_type].assemble(snapshot, selection))

    key = (knowledge_type.__name__, selection)
    knowledge = snapshot.keep(key, make)
    assert isinstance(knowledge, knowledge_type)
    return knowledge


def ready(
    snapshot: Snapshot,
    selection: Selection,
    method: type[M],
    parameters: Mapping[str, Any],
    accuracy: Accuracy = EXACT,
) -> M:
    """The method on the selection, kept with its set-up for the next query."""
    settings = method.checked(parameters)

    def make() -> M:
        return method(assembled(snapshot, selection, method.knowledge_type), accuracy, **settings)

    return snapshot.keep((method.name, selection, accuracy, *sorted(settings.items())), make)


def _matrices(snapshot: Snapshot, selection: Selection, whole_genome: bool) -> Arrays:
    """`whole_genome` also gives each network a mean weight of 1, as fitted weights expect."""

    def export() -> Arrays:
        assert selection.similarity
        links = associations(snapshot, selection, selection.all_kinds)
        if not links.nnz:
            raise KgError("The graph has no associations to score with in this release: run `kg load associations`.")
        network, is_ranked = mixed_network(snapshot, "interactions", dict(selection.networks), levelled=whole_genome)
        is_ranked |= np.diff(links.indptr) > 0
        if whole_genome:
            is_ranked |= np.array([kind == "protein-coding" for kind in snapshot.nodes("Gene")["type"]], bool)
        similarity, is_named = mixed_network(snapshot, "similarity", {selection.similarity: 1})
        genes, phenotypes = np.flatnonzero(is_ranked), np.flatnonzero(is_named | (links.sum(axis=0) > 0))
        mondo = snapshot.nodes("Phenotype")["mondo"]
        return {
            "genes": genes,
            "phenotypes": phenotypes,
            "disease": first_twins([mondo[phenotype] for phenotype in phenotypes]),
            "network": restricted(network, genes, genes),
            "similarity": restricted(similarity, phenotypes, phenotypes),
            "associations": restricted(links, genes, phenotypes),
        }

    return snapshot.part(("matrices", replace(selection, loci_before=None), whole_genome), export)


def _fields(snapshot: Snapshot, selection: Selection, matrices: Arrays) -> dict[str, Any]:
    gene_ids, phenotype_ids = snapshot.nodes("Gene")["id"], snapshot.nodes("Phenotype")["id"]
    comes_from_terms = snapshot.catalog.network("similarity", selection.similarity or "").release is not None
    return {
        "genes": [gene_ids[gene] for gene in matrices["genes"].tolist()],
        "phenotypes": [phenotype_ids[phenotype] for phenotype in matrices["phenotypes"].tolist()],
        "network": Network(matrices["network"]),
        "similarity": Network(matrices["similarity"]),
        "associations": matrices["associations"],
        "disease": matrices["disease"],
        "similarity_cut": 0 if comes_from_terms else 0.5,
        "memo": snapshot.cache.get,
        "symbol_of": snapshot.symbol,
    }
