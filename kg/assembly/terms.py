"""From a snapshot to the terms of phenotypes."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Sparse, digest
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays
from kg.analytics.terms import Annotations, ancestors
from kg.errors import KgError
from kg.store.catalog import Selection
from kg.store.schema import TERM_PARENT
from kg.store.snapshot import Snapshot


def closure(snapshot: Snapshot, version: str) -> Sparse:
    """The ancestors in one version of HPO. A later term hangs under its parents in the newest."""

    def export() -> Arrays:
        parents, newest = (snapshot.links(TERM_PARENT, name) for name in (version, snapshot.catalog.hpo_versions()[-1]))
        lacking = (np.diff(parents.indptr) == 0) & (parents.sum(axis=0) == 0)
        return {"closure": ancestors(sp.csr_array(parents + sp.diags_array(lacking.astype(float)) @ newest))}

    found: Sparse = snapshot.part(("closure", version), export, reads=["IS_A"])["closure"]
    return found


def annotations(snapshot: Snapshot, selection: Selection, phenotypes: list[str]) -> Annotations:
    """The terms of these phenotypes as of the selection's release, kept for the next query."""
    release = snapshot.catalog.annotations_as_of(selection.release)
    if release is None or release.ontology is None:
        raise KgError(
            "This needs HPO's annotations for the release: run `kg load ontology`, then `kg load annotations`."
        )
    name, version = release.name, release.ontology

    def make() -> Annotations:
        rows = [snapshot.phenotypes.position[phenotype] for phenotype in phenotypes]
        return Annotations(snapshot.annotations(name)[rows], closure(snapshot, version), snapshot.cache.get)

    return snapshot.keep(("terms", name, digest(phenotypes)), make)


def annotations_of(snapshot: Snapshot, selection: Selection, knowledge: Knowledge) -> Annotations:
    """The same, without hashing the ids for each query."""
    return snapshot.keep(("terms", selection), lambda: annotations(snapshot, selection, knowledge.phenotypes))
