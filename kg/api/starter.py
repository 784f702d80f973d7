"""The starter graph: public data that is to be had wherever pip works."""

import tomllib
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from kg.api.datasets import build_from
from kg.api.operation import operation
from kg.home import downloads_folder
from kg.progress import step
from kg.store.store import Store
from kg.wheels import fetch_members

MANIFEST = Path(__file__).parent.parent / "starter.toml"


@operation
def load_starter(store: Store, /, *, history: bool = False) -> pd.DataFrame:
    """Download and load the starter data, or what is missing of it. `history` adds HPO's releases of 2020 and 2022."""
    from filelock import FileLock

    manifest = tomllib.loads(MANIFEST.read_text(encoding="utf-8"))
    folder = downloads_folder() / "starter"
    tables: dict[str, list[dict[str, Any]]] = {}
    with FileLock(f"{folder}.lock"):
        for part in ("starter", "history")[: 1 + history]:
            for kind, entries in manifest[part].items():
                tables.setdefault(kind, []).extend(entries)
        missing: dict[str, dict[str, str]] = {}
        for entry in chain.from_iterable(tables.values()):
            package, _, member = entry["file"].partition("/")
            if not (folder / entry["file"]).exists():
                missing.setdefault(package, {})[member] = entry["sha256"]
        for package, checksums in missing.items():
            with step(f"Downloading the data files of {package}"):
                fetch_members(package, checksums, folder / package)
    return build_from(store, tables, folder / MANIFEST.name)
