"""Exports and factorisations on disk. Deleting them loses nothing, so any file that is not whole is made anew."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from kg import analytics, cypher
from kg.analytics.arrays import follow_blocks
from kg.analytics.memo import Arrays
from kg.home import replacing
from kg.progress import step, track

DEFAULT_LIMIT_GB = 3.0
SECONDS_TO_ABANDON = 3600


@cache
def code_checksum() -> str:
    """Of all the code that shapes a cached file, constants included. It is part of every key."""
    here = Path(__file__).parent
    folders = (here, here.with_name("assembly"), *(Path(package.__path__[0]) for package in (analytics, cypher)))
    files = (file for folder in folders for file in sorted(folder.rglob("*")) if file.suffix in (".py", ".cypher"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


class Cache:
    """A folder of files, each named by a key that stands for its content."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        """The arrays under this key, which are computed and stored if they are not there."""
        file = self.folder / f"{key}.{code_checksum()}.npz"
        with suppress(Exception):  # zipfile and NumPy have an error for each way in which a file can be damaged
            with file.open("rb") as stream, np.load(stream) as stored:  # the archive's checksums catch any damage
                arrays: Arrays = _Decoded(dict(stored))
            os.utime(file)
            return arrays
        arrays = compute() if key.startswith("graph-") else _with_progress(key.rpartition("-")[0], compute)
        with suppress(OSError):  # a full disk costs time, not the answer
            self.folder.mkdir(exist_ok=True)
            with replacing(file) as temporary, temporary.open("wb") as target:
                np.savez(target, **_encoded(arrays))
            self._shrink()
        return arrays

    def forget(self, prefix: str, unless: str | None = None) -> None:
        """Remove the files of one prefix, but for those of a longer one."""
        for file in self.folder.glob(f"{prefix}*"):
            if unless is None or not file.name.startswith(unless):
                with suppress(OSError):
                    file.unlink()

    def _shrink(self) -> None:
        """Drop the files used longest ago, and those that a killed command left unfinished."""
        room = float(os.environ.get("KG_CACHE_GB", DEFAULT_LIMIT_GB)) * 2**30
        files = sorted(((file.stat(), file) for file in self.folder.iterdir()), key=lambda entry: -entry[0].st_mtime)
        for status, file in files:
            if file.suffix == ".part":
                if status.st_mtime < time.time() - SECONDS_TO_ABANDON:
                    file.unlink()
            elif status.st_size > room:
                file.unlink()
            else:
                room -= status.st_size


def _with_progress(name: str, compute: Callable[[], Arrays]) -> Arrays:
    earlier = follow_blocks.set(partial(track, title=name))
    try:
        with step(f"Preparing {name} for this graph, once"):
            return compute()
    finally:
        follow_blocks.reset(earlier)


def _encoded(arrays: Arrays) -> dict[str, Any]:
    encoded: dict[str, Any] = {}
    for name, value in arrays.items():
        if isinstance(value, sp.csr_array):
            encoded |= {f"{name}:{part}": getattr(value, part) for part in ("shape", "data", "indices", "indptr")}
        elif isinstance(value, np.ndarray):
            encoded[f"{name}:dense"] = value
        else:
            encoded[f"{name}:json"] = np.frombuffer(json.dumps(value, default=str).encode(), np.uint8)
    return encoded


class _Decoded(dict[str, Any]):
    """Lists are parsed when they are first asked for: a short command needs few of a table's columns."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self._stored = stored
        for key, value in stored.items():
            name, _, form = key.rpartition(":")
            if form == "shape":
                parts = stored[f"{name}:data"], stored[f"{name}:indices"], stored[f"{name}:indptr"]
                self[name] = sp.csr_array(parts, shape=tuple(value))
            elif form == "dense":
                self[name] = value

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, json.loads(self._stored[f"{name}:json"].tobytes()))
