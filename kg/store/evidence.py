"""From a snapshot to the evidence that `learned` takes."""

from collections.abc import Mapping

import numpy as np

from analytics.arrays import Array, Sparse, digest
from analytics.evidence import MODES, Evidence
from analytics.knowledge import Arrays
from analytics.learning.gene_data import gene_data
from kg.store import functions, terms
from kg.store.catalog import Selection, derived_network_name
from kg.store.models import model_as_of
from kg.store.snapshot import Snapshot


def are_coding(snapshot: Snapshot) -> Array:
    return np.array([kind == "protein-coding" for kind in snapshot.nodes("Gene")["type"]], bool)


def gather(snapshot: Snapshot, selection: Selection, genes: Array, phenotypes: Array) -> Evidence:
    """For the genes and phenotypes at these positions."""
    catalog = snapshot.catalog
    release = catalog.annotations_as_of(selection.release)

    def export_genes() -> Arrays:
        on_x = np.array([chromosome == "X" for chromosome in snapshot.nodes("Gene")["chromosome"]], bool)
        members = {kind: rows[genes] for kind, rows in _members(snapshot).items()}
        profiles = {kind: rows[genes] for kind, rows in _profiles(snapshot).items()}
        return gene_data(are_coding(snapshot)[genes], on_x[genes], members, profiles)

    def export_modes() -> Arrays:
        if release is None or release.ontology is None:
            return {}
        wanted = [snapshot.terms.position.get(mode, -1) for mode in MODES]
        mode_of_term = terms.closure(snapshot, release.ontology)[:, wanted].multiply(np.array(wanted) >= 0).tocsr()
        modes = (snapshot.annotations(release.name, "I")[phenotypes].astype(bool) @ mode_of_term).toarray() > 0
        return {"mode_of_term": mode_of_term, "modes": modes}

    modes, ids = snapshot.part(("modes", selection), export_modes), snapshot.nodes("Phenotype")["id"]
    return Evidence(
        model_as_of(catalog, selection.release),
        snapshot.part(("gene data", digest(genes)), export_genes),
        terms.annotations(snapshot, selection, [ids[at] for at in phenotypes.tolist()]) if modes else None,
        **modes,
        compares_terms=release is not None and selection.similarity == derived_network_name(release.name),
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
