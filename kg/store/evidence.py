"""From a snapshot to the evidence that `learned` takes."""

from collections.abc import Mapping

import numpy as np

from analytics.arrays import Array, Sparse
from analytics.evidence import MODES, Evidence
from analytics.knowledge import Arrays
from kg.store import functions, terms
from kg.store.catalog import Selection
from kg.store.models import model_as_of
from kg.store.snapshot import Snapshot


def are_coding(snapshot: Snapshot) -> Array:
    return np.array([kind == "protein-coding" for kind in snapshot.nodes("Gene")["type"]], bool)


def gather(snapshot: Snapshot, selection: Selection, genes: Array, phenotypes: Array) -> Evidence:
    """For the genes and phenotypes at these positions."""
    catalog = snapshot.catalog
    release = catalog.annotations_as_of(selection.release)

    def export() -> Arrays:
        arrays: Arrays = {kind: values[genes] for kind, values in _profiles(snapshot).items()}
        arrays |= {kind: members[genes] for kind, members in _members(snapshot).items()}
        if release and release.ontology:
            wanted = [snapshot.terms.position.get(mode, -1) for mode in MODES]
            mode_of_term = terms.closure(snapshot, release.ontology)[:, wanted].multiply(np.array(wanted) >= 0).tocsr()
            modes = (snapshot.annotations(release.name, "I")[phenotypes].astype(bool) @ mode_of_term).toarray() > 0
            arrays |= {"mode_of_term": mode_of_term, "modes": modes}
        return arrays

    arrays = snapshot.part(("evidence", selection), export)
    ids = snapshot.nodes("Phenotype")["id"]
    return Evidence(
        model_as_of(catalog, selection.release),
        are_coding(snapshot)[genes],
        np.array([chromosome == "X" for chromosome in snapshot.nodes("Gene")["chromosome"]], bool)[genes],
        {kind: arrays[kind] for kind in ("functions", "groups") if kind in arrays},
        {kind: arrays[kind] for kind in catalog.profiles},
        terms.annotations(snapshot, selection, [ids[at] for at in phenotypes]) if "modes" in arrays else None,
        arrays.get("mode_of_term"),
        arrays.get("modes"),
        compares_terms=catalog.network("similarity", selection.similarity or "").release is not None,
    )


def _members(snapshot: Snapshot) -> Mapping[str, Sparse]:
    """GO and pathways count as one kind of evidence."""
    names: dict[str, list[str]] = {}
    for name, collection in snapshot.catalog.collections.items():
        names.setdefault("groups" if collection["kind"] == "groups" else "functions", []).append(name)
    return {kind: functions.members(snapshot, tuple(listed)) for kind, listed in names.items()}


def _profiles(snapshot: Snapshot) -> dict[str, Array]:
    found, position = {}, snapshot.genes.position
    for kind, profile in snapshot.catalog.profiles.items():
        ids, rows = snapshot.read("nodes.export_profiles", {"kind": kind}, size=len(profile["columns"]))[0]
        found[kind] = np.full((len(position), len(profile["columns"])), np.nan, np.float32)
        found[kind][[position[gene] for gene in ids]] = np.array(rows, float).reshape(-1, len(profile["columns"]))
    return found
