"""Which genes are known for which phenotypes, as of a release."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, sparse
from kg.analytics.memo import Arrays
from kg.loaders.association_kinds import UNSCORED_KINDS, UNSUPPORTED
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot


def associations(snapshot: Snapshot, selection: Selection, all_kinds: bool, only_its_own: bool = False) -> Sparse:
    """All the graph's genes × all its phenotypes, as of the selection's release, or only those that it holds."""
    stored, held = snapshot.associations(), are_held(snapshot, selection, only_its_own)
    kept = held & (all_kinds | ~np.isin(stored["kind"], UNSCORED_KINDS))
    shape = snapshot.count("Gene"), snapshot.count("Phenotype")
    return sparse(stored["gene"][kept], stored["phenotype"][kept], stored["weight"][kept], shape)


def are_held(snapshot: Snapshot, selection: Selection, only_its_own: bool = False) -> Array:
    """For each of the snapshot's associations, whether it stands as of the selection's release."""
    stored = snapshot.associations()
    if selection.current:
        held = stored["current"]
    else:
        releases = {selection.release} if only_its_own else set(snapshot.catalog.associations_as_of(selection.release))
        held = np.array([not releases.isdisjoint(holders) for holders in stored["releases"]], dtype=bool)
    return np.asarray(held & (stored["weight"] > 0) & ~np.isin(stored["kind"], [UNSUPPORTED]))


def known_pairs(snapshot: Snapshot, selection: Selection) -> Sparse:
    """All phenotypes × all genes: 1 where the phenotype or its twin has an association of any kind."""

    def export() -> Arrays:
        size = snapshot.count("Phenotype")
        membership = sparse(np.arange(size), first_twins(snapshot.nodes("Phenotype")["mondo"]), 1, (size, size))
        return {"known": binary(sp.csr_array(membership @ (membership.T @ associations(snapshot, selection, True).T)))}

    known: Sparse = snapshot.part(("known", selection.release, selection.current), export)["known"]
    return known


def first_twins(mondo: list[str | None]) -> Array:
    """For each phenotype, the position of the first with its Mondo id."""
    first: dict[str | int, int] = {}
    return np.array([first.setdefault(key or at, at) for at, key in enumerate(mondo)], dtype=np.int32)
