"""Which of the loaded files a method's result rests on."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from kg.analytics.arrays import digest
from kg.analytics.methods import Method
from kg.analytics.methods.learned import Learned
from kg.assembly.knowledge import ASSEMBLIES
from kg.provenance import Input, Provenance, WeightsUsed
from kg.store.catalog import Catalog, Selection
from kg.store.snapshot import Snapshot
from kg.version import VERSION


def provenance_of(snapshot: Snapshot, selection: Selection, method: Method, also: Collection[str] = ()) -> Provenance:
    """For a method that is ready on the selection. `also` names more kinds of load that the query used."""
    loads = {*ASSEMBLIES[method.knowledge_type].loads, *also}
    return record(snapshot.catalog, selection, method, loads)


def patient_provenance(
    snapshot: Snapshot, selection: Selection, method: Method, learned: Learned, also: Collection[str]
) -> Provenance:
    """The same for patients, whose rows also rest on the diagnosis and on solved cases."""
    made_with, clinic = (
        provenance_of(snapshot, selection, method, ["annotations", "cases", *also]),
        learned.knowledge.clinic(),
    )
    weights = [*made_with.weights, WeightsUsed("diagnosis", str(clinic.weights), clinic.weights.checksum)]
    return replace(made_with, weights=weights, content=digest(made_with.content, clinic.digest))


def record(catalog: Catalog, selection: Selection, method: Method, loads: Collection[str]) -> Provenance:
    """With the files of these kinds of load that the selection uses."""
    return Provenance(
        genekg=VERSION,
        method=method.name,
        parameters=method.settings,
        weights=[WeightsUsed(model, str(weights), weights.checksum) for model, weights in method.weights.items()],
        network=selection.network,
        similarity=selection.similarity,
        release=selection.release,
        all_kinds=selection.all_kinds,
        inputs=[_input(catalog, source) for source in sources_used(catalog, selection, set(loads))],
        content=digest(method.knowledge.digest, ""),  # stored runs hold it in this form
    )


def sources_used(catalog: Catalog, selection: Selection, loads: set[str]) -> list[dict[str, Any]]:
    """The records of the files of these kinds of load that the selection uses."""
    annotated = catalog.annotations_as_of(selection.release)
    annotations = {annotated.name} if annotated and "annotations" in loads else set()
    if selection.similarity and (derived_from := catalog.network("similarity", selection.similarity).release):
        annotations.add(derived_from)
    ontologies = {f"HP {catalog.release(name).ontology}" for name in annotations}
    chosen: dict[str, Collection[str | None]] = {
        "interactions": dict(selection.networks),
        "similarity": [selection.similarity],
        "associations": catalog.associations_as_of(selection.release) if "associations" in loads else (),
        "annotations": annotations,
        "ontology": ontologies
        | ({"GO", "MP"} if "functions" in loads else set())
        | ({"MONDO"} if "mappings" in loads else set()),
    }
    return [
        source
        for source in catalog.sources
        if (source["name"] in chosen[source["kind"]] if source["kind"] in chosen else source["kind"] in loads)
    ]


def _input(catalog: Catalog, source: dict[str, Any]) -> Input:
    kind, name, date = source["kind"], source["name"], source.get("date")
    if kind in ("associations", "annotations"):
        date = catalog.release(name).date
    elif kind == "ontology":
        date = catalog.ontologies[name]["version"]
    return Input(kind, name, date, source["format"], source["file"], source["checksum"])
