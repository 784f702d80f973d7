"""Build a whole graph from a DATASET.toml: a list of files, each with the options of its `kg load`."""

import inspect
import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from kg.analytics.arrays import digest
from kg.api import load_networks, load_nodes, load_releases, load_terms
from kg.api.load_record import checksum_of, is_up_to_date
from kg.api.operation import operation
from kg.api.patients import solved
from kg.errors import KgError
from kg.loaders.reading.source import Source
from kg.progress import log, step
from kg.store.store import Store

# In the order of loading: each may need those before it.
LOADS: dict[str, Callable[..., pd.DataFrame]] = {
    "genes": load_nodes.load_genes,
    "phenotypes": load_nodes.load_phenotypes,
    "mappings": load_nodes.load_mappings,
    "ontology": load_terms.load_ontology,
    "annotations": load_releases.load_annotations,
    "interactions": load_networks.load_interactions,
    "similarity": load_networks.load_similarity,
    "associations": load_releases.load_associations,
    "positions": load_nodes.load_positions,
    "profiles": load_nodes.load_profiles,
    "functions": load_terms.load_functions,
    "literature": load_nodes.load_literature,
    "loci": load_terms.load_loci,
    "cases": solved.load_cases,
}
FILE_KEYS = ("file", "sha256", "url", "fetched")
OPTION_TYPES: dict[str, Any] = {"min_score": int | float, "replace": bool, "keep_default": bool, "channels": str | list}


@operation
def build(store: Store, /, dataset: str | os.PathLike[str]) -> pd.DataFrame:
    """Load each file that the graph does not hold yet, and return the reports. Paths are relative to the list."""
    path = Path(dataset).expanduser()
    try:
        tables = tomllib.loads(Source(path).text())
    except tomllib.TOMLDecodeError as error:
        raise KgError(f"{path.name} is not valid TOML: {error}.") from None
    return build_from(store, tables, path)


def build_from(store: Store, tables: dict[str, Any], path: Path) -> pd.DataFrame:
    """Load the entries of a parsed list, whose files lie beside `path`."""
    if unknown := set(tables) - set(LOADS):
        raise KgError(f"{path.name} has a table [[{min(unknown)}]]: the kinds of file are {', '.join(LOADS)}.")
    # Check the whole list before the first load.
    entries = [_checked(kind, entry, path) for kind in LOADS for entry in _listed(tables.get(kind, []))]
    if not entries:
        raise KgError(f"{path.name} lists no files.")
    reports = []
    with store.writing() as snapshot:
        built = {row.get("entry") for row in snapshot.catalog.sources if is_up_to_date(row)}
        for kind, file, checksum, options in entries:
            if (entry := digest(kind, checksum, sorted(options.items()))) in built:
                reports.append(
                    pd.DataFrame(
                        [
                            {
                                "kind": kind,
                                "file": file.name,
                                "outcome": "already loaded",
                                "reason": "",
                                "rows": 0,
                                "example": "",
                            }
                        ]
                    )
                )
                continue
            with step(f"Loading {kind}: {file.name}"):
                report = LOADS[kind](store, file, **options)
            store.database.run("graph.mark_built", kind=kind, checksum=checksum, entry=entry)
            counts = zip(report["rows"], report["outcome"], report["reason"], strict=True)
            log.info(
                "  %s", "; ".join(f"{rows:,} {outcome}" + f" ({why})" * bool(why) for rows, outcome, why in counts)
            )
            reports.append(report.assign(kind=kind, file=file.name))
    columns = ["kind", "file", "outcome", "reason", "rows", "example"]
    return pd.concat(reports, ignore_index=True)[columns]


def _listed(entries: Any) -> list[Any]:
    return entries if isinstance(entries, list) else [entries]


def _checked(kind: str, entry: Any, path: Path) -> tuple[str, Path, str, dict[str, Any]]:
    entry = entry if isinstance(entry, dict) else {"file": entry}
    if not isinstance(entry.get("file"), str):
        raise KgError(f'{path.name}: each [[{kind}]] needs file = "its path".')
    file = path.parent / Path(entry["file"]).expanduser()
    # TOML reads `release = 2024` as a number and `2024-03-06` as a date.
    given = {key.replace("-", "_"): value for key, value in entry.items() if key not in FILE_KEYS}
    options = {key: value if key in OPTION_TYPES else str(value) for key, value in given.items()}
    try:
        inspect.signature(LOADS[kind]).bind(None, file, **options)
    except TypeError as error:
        raise KgError(f"{path.name}, [[{kind}]] {file.name}: {error}.") from None
    if wrong := [key for key, value in options.items() if not isinstance(value, OPTION_TYPES.get(key, str))]:
        raise KgError(f"{path.name}, [[{kind}]] {file.name}: {wrong[0]} cannot be {options[wrong[0]]!r}.")
    if not file.exists():
        raise KgError(f"{path.name} lists {file}, which does not exist.")
    checksum = checksum_of(file)
    if str(entry.get("sha256", checksum)).lower() != checksum:
        raise KgError(
            f"{file} does not have the checksum that {path.name} gives: get the file again, or correct the list."
        )
    return kind, file, checksum, options
