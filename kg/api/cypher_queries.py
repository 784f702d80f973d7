"""Run the user's own Cypher, or a query of the library."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import neo4j
import pandas as pd
from neo4j.graph import Graph, Node, Path, Relationship

from kg.api.operation import operation
from kg.api.queries import find_disease
from kg.assembly.staleness import is_stale, stored_runs
from kg.cypher.library import LibraryQuery, library
from kg.errors import KgError
from kg.feedback import Feedback
from kg.progress import log
from kg.store.snapshot import Snapshot
from kg.store.store import Store


@operation
def query(
    store: Store, text: str, parameters: Mapping[str, Any] | None = None, /, *, write: bool = False, **named: Any
) -> pd.DataFrame:
    """The rows of a library query (by name) or of Cypher. It may change the graph only with `write`.

    Nodes, relationships and paths come as dictionaries. `attrs["graph"]` holds all that the result contains.
    """
    given = {**(parameters or {}), **named}
    snapshot = store.tidy_snapshot()
    if is_of_library := re.fullmatch(r"[\w-]+", text.strip()):
        entry = _library_query(text.strip())
        text, given = entry.text, _completed(store, entry, given)

    def run(session: neo4j.Session) -> tuple[pd.DataFrame, Graph, neo4j.SummaryCounters]:
        result = session.run(text, given)
        rows = [[plain(value) for value in record] for record in result]
        return pd.DataFrame(rows, columns=result.keys(), dtype=object), result.graph(), result.consume().counters

    frame, graph, counters = store.database.with_session(run, writable=write)
    frame = frame.infer_objects() if not frame.isna().any(axis=None) else frame.convert_dtypes()
    if is_of_library and "stale" in frame and len(frame):
        frame["stale"] = _are_stale(snapshot, frame["run"].tolist())
    contents = {"nodes": list(map(plain, graph.nodes)), "relationships": list(map(plain, graph.relationships))}
    frame.attrs = {
        "graph": contents,
        "changes": {name: count for name, count in vars(counters).items() if name[0] != "_"},
    }
    return frame


def _are_stale(snapshot: Snapshot, runs: list[Any]) -> list[bool]:
    """For each row's run, or list of runs. Unlike `Run.stale`, this sees users' own edits too."""
    of_rows = [set(one) if isinstance(one, list) else {one} for one in runs]
    read = set().union(*of_rows)
    stale = {run["id"] for run in stored_runs(snapshot) if run["id"] in read and is_stale(snapshot, run)}
    if stale:
        log.warning(
            "These predictions are stale, as the graph has changed since: run `kg predict`, or save the set again."
        )
    return [bool(own & stale) for own in of_rows]


def library_table() -> pd.DataFrame:
    """A row for each query of the library."""
    rows = [(name, entry.title, " ".join(entry.usage())) for name, entry in library().items()]
    return pd.DataFrame(rows, columns=["name", "answers", "parameters"])


def parse_parameters(text: str, pairs: list[str]) -> dict[str, Any]:
    """KEY=VALUE from a command line. A value is JSON if it can be, unless the library's query takes text there."""
    entry, parameters = library().get(text.strip()), {}
    for pair in pairs:
        key, has_value, value = pair.partition("=")
        if not has_value:
            raise KgError(f"Write a parameter as KEY=VALUE, not {pair!r}.")
        declared = entry.parameters.get(key) if entry else None
        try:
            parameters[key] = value if declared and not isinstance(declared.value, int | float) else json.loads(value)
        except ValueError:
            parameters[key] = value
    return parameters


def _library_query(name: str) -> LibraryQuery:
    if name not in library():
        close = get_close_matches(name, list(library()), 1)
        raise KgError(
            f"The library has no query {name!r}: "
            + (f"did you mean {close[0]}?" if close else "`kg query` lists them.")
        )
    return library()[name]


def _completed(store: Store, entry: LibraryQuery, given: dict[str, Any]) -> dict[str, Any]:
    """With the defaults, and with genes, phenotypes and terms in the form that the graph stores."""
    required = {name for name, parameter in entry.parameters.items() if parameter.required}
    if given.keys() - entry.parameters.keys() or required - given.keys():
        raise KgError(f"The query {entry.name} takes {' '.join(entry.usage()) or 'no parameters'}.")
    values = {name: given.get(name, parameter.value) for name, parameter in entry.parameters.items()}
    for name, value in values.items():
        if isinstance(entry.parameters[name].value, int) and not (isinstance(value, int) and value >= 0):
            raise KgError(f"The parameter {name} must be a whole number, not {value!r}.")
        if name in ("phenotype", "gene", "term", "release", "old", "new"):
            values[name] = _stored_form(store, name, str(value))
        elif isinstance(entry.parameters[name].value, str):
            values[name] = str(value)
    return values


def _stored_form(store: Store, name: str, given: str) -> str:
    snapshot, feedback = store.snapshot(), Feedback()
    if name == "phenotype":
        return find_disease(snapshot, given, feedback)
    if name not in ("gene", "term"):
        return snapshot.catalog.release(given).name
    found = (snapshot.genes if name == "gene" else snapshot.terms).resolve(given)
    if found.id is None:
        raise KgError(f"The {name} cannot be used ({found}).")
    feedback.tell([found])
    return str(found.name if name == "gene" else found.id)


def plain(value: Any) -> Any:
    """A value of the driver's in Python's own types."""
    if isinstance(value, Node):
        return {**plain(dict(value)), "_id": value.element_id, "_labels": sorted(value.labels)}
    if isinstance(value, Relationship):
        ends = {
            key: node.element_id for key, node in zip(("_start", "_end"), value.nodes, strict=True) if node is not None
        }
        return {**plain(dict(value)), "_type": value.type, **ends}
    if isinstance(value, Path):
        return {"nodes": list(map(plain, value.nodes)), "relationships": list(map(plain, value.relationships))}
    if isinstance(value, list):
        return list(map(plain, value))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return (
        value.iso_format()
        if isinstance(value, neo4j.time.Date | neo4j.time.Time | neo4j.time.DateTime | neo4j.time.Duration)
        else value
    )
