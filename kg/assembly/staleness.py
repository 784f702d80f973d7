"""Whether a stored run still is what its method would give."""

import json
from collections.abc import Mapping
from typing import Any

from kg.analytics.methods import METHODS
from kg.assembly.knowledge import ASSEMBLIES, ready
from kg.assembly.provenance import provenance_of, sources_used
from kg.assembly.weights import fair_weights
from kg.errors import KgError
from kg.store.catalog import Catalog, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store


def stored_runs(snapshot: Snapshot) -> list[dict[str, Any]]:
    """The properties of each Run node, oldest first."""
    return [row["run"] for row in snapshot.read("predictions.runs")]


def is_stale(snapshot: Snapshot, run: Mapping[str, Any]) -> bool:
    """By the content of its inputs, so that an edit by Cypher counts too."""
    if run["status"] == "replaced":
        return False
    try:
        selection = _selection_now(snapshot.catalog, run)
        method = ready(snapshot, selection, METHODS[run["method"]], json.loads(run["parameters"]))
        return bool(provenance_of(snapshot, selection, method).content != run["inputs"])
    except (KgError, KeyError):  # an input is gone
        return True


def mark_stale_runs(store: Store) -> None:
    """Set `Run.stale`, which Cypher can read, where a load, a deletion or a training has changed a run's inputs."""
    snapshot = store.snapshot()
    runs = [run for run in stored_runs(snapshot) if run["status"] != "replaced" and "provenance" in run]
    marks = {run["id"]: mark for run in runs if (mark := _has_other_inputs(snapshot.catalog, run)) != run.get("stale")}
    if marks:
        store.database.run_aside("predictions.mark_stale", marks=[*marks.items()])


def _has_other_inputs(catalog: Catalog, run: Mapping[str, Any]) -> bool:
    try:
        then, selection = json.loads(run["provenance"]), _selection_now(catalog, run)
        sources = sources_used(catalog, selection, set(ASSEMBLIES[METHODS[run["method"]].knowledge_type].loads))
        origins = {one["origin"] for one in then["weights"]}
        has_other_weights = bool(origins) and str(fair_weights(catalog, selection.release)) not in origins
        return has_other_weights or {one["checksum"] for one in sources} != {one["sha256"] for one in then["inputs"]}
    except (KgError, KeyError):  # an input is gone
        return True


def _selection_now(catalog: Catalog, run: Mapping[str, Any]) -> Selection:
    """A live run stands for the current release, and a kept one for its own."""
    then = json.loads(run["selection"])
    similarity = None if catalog.network("similarity", then["similarity"]).release else then["similarity"]
    return catalog.select(
        dict(then["networks"]), similarity, None if run["live"] else then["release"], then["all_kinds"]
    )
