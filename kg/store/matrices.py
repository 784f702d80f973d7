"""From a snapshot to the matrices that the methods take."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from analytics.arrays import Array, Sparse, sparse, undirected
from analytics.knowledge import Arrays, Knowledge
from analytics.methods import Method
from analytics.network import EXACT, Accuracy, Network
from analytics.terms import Annotations, ancestors, binary
from kg.errors import KgError
from kg.store.catalog import Selection
from kg.store.model import TERM_PARENT
from kg.store.snapshot import Snapshot
from loaders.kinds import UNSCORED_KINDS

M = TypeVar("M", bound=Method)


def associations(snapshot: Snapshot, selection: Selection, all_kinds: bool) -> Sparse:
    """All the graph's genes × all its phenotypes, as of the selection's release."""
    stored = snapshot.associations()
    if selection.current:
        held = stored["current"]
    else:
        releases = set(snapshot.catalog.associations_as_of(selection.release))
        held = np.array([not releases.isdisjoint(holders) for holders in stored["releases"]], dtype=bool)
    kept = held & (stored["weight"] > 0) & (all_kinds | ~np.isin(stored["kind"], UNSCORED_KINDS))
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


def mixed_network(snapshot: Snapshot, kind: str, weights: Mapping[str, float], label: str) -> tuple[Sparse, Array]:
    """The weighted sum over all the label's nodes, and which of them the networks name."""
    size = snapshot.count(label)
    total, named = sparse([], [], [], (size, size)), np.zeros(size, bool)
    for name, weight in weights.items():
        edges = snapshot.network(kind, name)
        total = sp.csr_array(total + undirected(edges["a"], edges["b"], weight * edges["weight"], size))
        named[edges["a"]] = named[edges["b"]] = True
    return total, named


def restricted(matrix: Sparse, rows: Array, columns: Array) -> Sparse:
    part = matrix[rows][:, columns]
    part.sort_indices()
    return sp.csr_array((part.data, part.indices.astype(np.int32), part.indptr.astype(np.int32)), shape=part.shape)


def knowledge(snapshot: Snapshot, selection: Selection, wide: bool = False) -> Knowledge:
    """The genes and phenotypes that the chosen networks name or that have an association.

    `wide` adds the genes of all other evidence, and that evidence itself.
    """

    def assemble() -> Arrays:
        assert selection.similarity
        links = associations(snapshot, selection, selection.all_kinds)
        if not links.nnz:
            raise KgError("The graph has no associations to score with in this release: run `kg load associations`.")
        network, genes = mixed_network(snapshot, "interactions", dict(selection.networks), "Gene")
        similarity, phenotypes = mixed_network(snapshot, "similarity", {selection.similarity: 1}, "Phenotype")
        genes = np.flatnonzero(genes | (np.diff(links.indptr) > 0) | (wide and evidence.named_genes(snapshot)))
        phenotypes = np.flatnonzero(phenotypes | (links.sum(axis=0) > 0))
        return {
            "genes": genes,
            "phenotypes": phenotypes,
            "network": restricted(network, genes, genes),
            "similarity": restricted(similarity, phenotypes, phenotypes),
            "associations": restricted(links, genes, phenotypes),
        }

    def make() -> Knowledge:
        arrays = snapshot.part(("knowledge", selection, wide), assemble)
        genes, phenotypes = arrays["genes"].tolist(), arrays["phenotypes"].tolist()
        gene_ids, table = snapshot.nodes("Gene")["id"], snapshot.nodes("Phenotype")
        derived = snapshot.catalog.network("similarity", selection.similarity or "").release is not None
        return Knowledge(
            [gene_ids[at] for at in genes],
            [table["id"][at] for at in phenotypes],
            Network(arrays["network"]),
            Network(arrays["similarity"]),
            arrays["associations"],
            diseases([table["mondo"][at] for at in phenotypes]),
            similarity_cut=0 if derived else 0.5,
            memo=snapshot.cache.get,
            evidence=evidence.gather(snapshot, selection, arrays["genes"], arrays["phenotypes"]) if wide else None,
        )

    from kg.store import evidence

    return snapshot.keep(("knowledge", selection, wide), make)


def ready(
    snapshot: Snapshot, selection: Selection, method: type[M], parameters: Mapping[str, Any], accuracy: Accuracy = EXACT
) -> M:
    """The method on the selection, kept with its set-up for the next query."""
    settings = method.checked(parameters)
    key = (method.name, selection, accuracy, *sorted(settings.items()))
    return snapshot.keep(
        key, lambda: method(knowledge(snapshot, selection, method.uses_all_evidence), accuracy, **settings)
    )


def described(method: Method, selection: Selection) -> dict[str, Any]:
    """What a result was made with."""
    inputs = {"network": selection.network, "similarity": selection.similarity, "release": selection.release}
    return {"method": method.name, "parameters": method.settings, **inputs}


def places(snapshot: Snapshot) -> dict[str, tuple[str, int, int]]:
    """The chromosome, start and end of the genes that have them."""
    genes = snapshot.nodes("Gene")
    rows = zip(genes["id"], genes["chromosome"], genes["start"], genes["end"], strict=True)
    return snapshot.keep(
        "places", lambda: {gene: (name, start, end or start) for gene, name, start, end in rows if name and start}
    )


def term_closure(snapshot: Snapshot, version: str) -> Sparse:
    """The ancestors in one version of HPO. A later term hangs under its parents in the newest."""

    def export() -> Arrays:
        parents, newest = (snapshot.links(TERM_PARENT, name) for name in (version, snapshot.catalog.hpo_versions()[-1]))
        lacking = (np.diff(parents.indptr) == 0) & (parents.sum(axis=0) == 0)
        return {"closure": ancestors(sp.csr_array(parents + sp.diags_array(lacking.astype(float)) @ newest))}

    closure: Sparse = snapshot.part(("closure", version), export)["closure"]
    return closure


def annotations(snapshot: Snapshot, selection: Selection, phenotypes: list[str]) -> Annotations:
    """The terms of these phenotypes as of the selection's release."""
    release = snapshot.catalog.annotations_as_of(selection.release)
    if release is None or release.ontology is None:
        raise KgError(
            "This needs HPO's annotations for the release: run `kg load ontology`, then `kg load annotations`."
        )
    direct = snapshot.annotations(release.name)[[snapshot.phenotypes.position[phenotype] for phenotype in phenotypes]]
    return Annotations(direct, term_closure(snapshot, release.ontology))


def annotations_of(snapshot: Snapshot, selection: Selection, method: Method) -> Annotations:
    """The terms of the method's phenotypes, kept for the next query."""
    return snapshot.keep(("terms", selection), lambda: annotations(snapshot, selection, method.knowledge.phenotypes))
