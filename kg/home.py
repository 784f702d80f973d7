"""Where genekg keeps things on disk."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def home_folder(path: str | os.PathLike[str] | None = None) -> Path:
    """The folder of one graph: its server, password and caches. Only its owner may enter a new one."""
    folder = Path(path or os.environ.get("KG_HOME") or platformdirs.user_data_dir("genekg")).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def downloads_folder() -> Path:
    """Neo4j, Java and source files, which all homes share."""
    folder = Path(os.environ.get("KG_DOWNLOADS") or platformdirs.user_cache_dir("genekg")).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a private temporary file that takes `target`'s place only if the block succeeds."""
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.", suffix=".part")
    os.close(handle)
    try:
        yield Path(name)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)


def sha256(path: Path) -> str:
    """A file's checksum."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
