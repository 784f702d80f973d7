"""Dump the local server's whole database to a file, and load one back."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.errors import KgError
from kg.home import replacing
from kg.progress import step
from kg.server.local import LocalServer


def backup(server: LocalServer, target: Path) -> None:
    if not server.data.exists():
        raise KgError(f"There is no graph in {server.home} to back up.")
    with server.locked():
        server.start()  # a dump needs a clean shutdown, and only a running server can recover from a crash
        server.stop()
        with step("Writing the backup"), _scratch(server) as scratch:
            server.admin("database", "dump", "neo4j", f"--to-path={scratch}", failure="The backup failed")
            with replacing(target) as temporary:
                shutil.copyfile(scratch / "neo4j.dump", temporary)
        server.start()


def restore(server: LocalServer, source: Path) -> None:
    """Unpack beside the live data, so that a bad or interrupted restore leaves the graph as it was."""
    with server.locked():
        if not (server.folder / "conf/neo4j.conf").exists():
            server.prepare()
        with step("Unpacking the backup"), _scratch(server) as scratch:
            shutil.copyfile(source, scratch / "neo4j.dump")
            (scratch / "neo4j.conf").write_text(f"server.directories.data={scratch.name}/data\n")
            (scratch / "data/databases").mkdir(parents=True)
            server.admin(
                *("database", "load", "neo4j", f"--from-path={scratch}"),
                f"--additional-config={scratch / 'neo4j.conf'}",
                failure=f"{source} could not be read as a whole backup, so the graph is unchanged",
            )
            server.stop()
            server.adopt_restored_data()
            (scratch / "data").rename(server.restored_data)
        server.start()


@contextmanager
def _scratch(server: LocalServer) -> Iterator[Path]:
    server.clear_scratch()
    server.scratch.mkdir()
    try:
        yield server.scratch
    finally:
        server.clear_scratch()
