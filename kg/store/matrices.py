"""From a snapshot to the matrices that the methods take."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from analytics.arrays import Array, Sparse, sparse
from analytics.knowledge import Arrays, Knowledge
from analytics.methods import Method
from analytics.network import EXACT, Accuracy, Network
from analytics.terms import binary
from kg.errors import KgError
from kg.store import evidence
from kg.store.catalog import Selection
from kg.store.edges import mixed_network, restricted
from kg.store.models import describe_model
from kg.store.snapshot import Snapshot
from loaders.kinds import UNSCORED_KINDS, UNSUPPORTED

M = TypeVar("M", bound=Method)


def associations(snapshot: Snapshot, selection: Selection, all_kinds: bool, only_its_own: bool = False) -> Sparse:
    """All the graph's genes × all its phenotypes, as of the selection's release, or only those that it holds."""
    stored = snapshot.associations()
    if selection.current:
        held = stored["current"]
    else:
        releases = {selection.release} if only_its_own else set(snapshot.catalog.associations_as_of(selection.release))
        held = np.array([not releases.isdisjoint(holders) for holders in stored["releases"]], dtype=bool)
    kept = held & (stored["weight"] > 0) & (all_kinds | ~np.isin(stored["kind"], UNSCORED_KINDS))
    kept &= ~np.isin(stored["kind"], [UNSUPPORTED])
    shape = snapshot.count("Gene"), snapshot.count("Phenotype")
    return sparse(stored["gene"][kept], stored["phenotype"][kept], stored["weight"][kept], shape)


def known_pairs(snapshot: Snapshot, selection: Selection) -> Sparse:
    """All phenotypes × all genes: 1 where the phenotype or its twin has an association of any kind."""

    def export() -> Arrays:
        size = snapshot.count("Phenotype")
        membership = sparse(np.arange(size), diseases(snapshot.nodes("Phenotype")["mondo"]), 1, (size, size))
        return {"known": binary(sp.csr_array(membership @ (membership.T @ associations(snapshot, selection, True).T)))}

    known: Sparse = snapshot.part(("known", selection.release, selection.current), export)["known"]
    return known


def diseases(mondo: list[str | None]) -> Array:
    """For each phenotype, the position of the first with its Mondo id."""
    first: dict[str | int, int] = {}
    return np.array([first.setdefault(key or at, at) for at, key in enumerate(mondo)], dtype=np.int32)


def knowledge(snapshot: Snapshot, selection: Selection, wide: bool = False) -> Knowledge:
    """The genes and phenotypes that the chosen networks name or that have an association.

    `wide` gives each network a mean weight of 1, and takes all protein-coding genes and all other evidence.
    """

    def assemble() -> Arrays:
        assert selection.similarity
        links = associations(snapshot, selection, selection.all_kinds)
        if not links.nnz:
            raise KgError("The graph has no associations to score with in this release: run `kg load associations`.")
        network, genes = mixed_network(snapshot, "interactions", dict(selection.networks), levelled=wide)
        similarity, phenotypes = mixed_network(snapshot, "similarity", {selection.similarity: 1})
        genes = np.flatnonzero(genes | (np.diff(links.indptr) > 0) | (wide and evidence.are_coding(snapshot)))
        phenotypes = np.flatnonzero(phenotypes | (links.sum(axis=0) > 0))
        mondo = snapshot.nodes("Phenotype")["mondo"]
        return {
            "genes": genes,
            "phenotypes": phenotypes,
            "disease": diseases([mondo[at] for at in phenotypes]),
            "network": restricted(network, genes, genes),
            "similarity": restricted(similarity, phenotypes, phenotypes),
            "associations": restricted(links, genes, phenotypes),
        }

    def make() -> Knowledge:
        arrays = snapshot.part(("knowledge", selection, wide), assemble)
        genes, phenotypes = arrays["genes"].tolist(), arrays["phenotypes"].tolist()
        gene_ids, phenotype_ids = snapshot.nodes("Gene")["id"], snapshot.nodes("Phenotype")["id"]
        derived = snapshot.catalog.network("similarity", selection.similarity or "").release is not None
        return Knowledge(
            [gene_ids[at] for at in genes],
            [phenotype_ids[at] for at in phenotypes],
            Network(arrays["network"]),
            Network(arrays["similarity"]),
            arrays["associations"],
            arrays["disease"],
            similarity_cut=0 if derived else 0.5,
            memo=snapshot.cache.get,
            evidence=evidence.gather(snapshot, selection, arrays["genes"], arrays["phenotypes"]) if wide else None,
        )

    return snapshot.keep(("knowledge", selection, wide), make)


def ready(
    snapshot: Snapshot,
    selection: Selection,
    method: type[M],
    parameters: Mapping[str, Any],
    accuracy: Accuracy = EXACT,
    wide: bool = False,
) -> M:
    """The method on the selection, kept with its set-up for the next query."""
    settings, wide = method.checked(parameters), wide or method.uses_all_evidence
    key = (method.name, selection, accuracy, wide, *sorted(settings.items()))
    return snapshot.keep(key, lambda: method(knowledge(snapshot, selection, wide), accuracy, **settings))


def described(method: Method, selection: Selection) -> dict[str, Any]:
    """What a result was made with."""
    inputs = {"network": selection.network, "similarity": selection.similarity, "release": selection.release}
    weights = {"weights": describe_model(found.model)} if (found := method.knowledge.evidence) else {}
    return {"method": method.name, "parameters": method.settings, **inputs, **weights}


def places(snapshot: Snapshot) -> dict[str, tuple[str, int, int]]:
    """The chromosome, start and end of the genes that have them."""
    genes = snapshot.nodes("Gene")
    rows = zip(genes["id"], genes["chromosome"], genes["start"], genes["end"], strict=True)
    return snapshot.keep(
        "places", lambda: {gene: (name, start, end or start) for gene, name, start, end in rows if name and start}
    )
