"""One graph: its snapshots for readers, and its lock for writers."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neo4j.exceptions import ClientError, DriverError, Neo4jError

from kg.cypher import statements
from kg.server.local import LocalServer
from kg.store.cache import Cache
from kg.store.database import Address, Database
from kg.store.recovery import recover
from kg.store.schema import FORMAT_VERSION
from kg.store.snapshot import Snapshot
from kg.store.state import State
from kg.store.versions import Ledger


class Store:
    """The graph in one home, or on one server."""

    def __init__(self, home: Path, remote: Address | None, after_publishing: Callable[["Store"], None]) -> None:
        """`after_publishing` is called, with the lock still held, when a write has changed what is published."""
        self.home, self._after_publishing = home, after_publishing
        self.database = Database(LocalServer(home), remote)
        self._cache = Cache(home / "cache")
        self._ledger = Ledger(self.database, self._cache.folder / "versions.json")
        self._latest: Snapshot | None = None
        self._latest_lock = threading.Lock()
        self._thread = threading.local()

    def snapshot(self) -> Snapshot:
        """What is published now. That leaves out what a write has only staged, so it never waits for one."""
        self.database.connect()
        state, versions = self._ledger.read(self._latest.state if self._latest else None)
        with self._latest_lock:
            if self._latest is None or self._latest.versions != versions:
                self._latest = Snapshot(self.database, self._cache, state, versions)
            self._latest.state = state
            return self._latest

    def tidy_snapshot(self) -> Snapshot:
        """The same, after finishing or undoing what a killed command left, which Cypher would see."""
        snapshot = self.snapshot()
        if snapshot.state.pending and not self._is_writing and not self.database.open_transactions("lock"):
            with self.writing() as snapshot:
                return snapshot
        return snapshot

    @contextmanager
    def writing(self) -> Iterator[Snapshot]:
        """Be the only writer, of a graph in which nothing is half-written."""
        if self._is_writing:
            yield self.snapshot()
            return
        self.database.connect()
        if State.read(self.database).format != FORMAT_VERSION:
            self._create_or_upgrade()
        with self.database.write_lock():
            self._thread.writing = True
            try:
                self._recover()
                snapshot = self.snapshot()
                revision = snapshot.state.revision
                yield snapshot
                if self.snapshot().state.revision != revision:
                    self._after_publishing(self)
            except BaseException:
                with suppress(Neo4jError, DriverError):  # the next command will do it otherwise
                    self._recover()
                raise
            finally:
                self._thread.writing = False

    @property
    def _is_writing(self) -> bool:
        return getattr(self._thread, "writing", False)

    def _recover(self) -> None:
        # The last batch of a killed command may still be committing.
        while self.database.open_transactions("write"):
            time.sleep(0.05)
        recover(self.database)

    def _create_or_upgrade(self) -> None:
        for name in statements("schema"):
            try:
                self.database.run(f"schema.{name}")
            except ClientError as error:
                if "AlreadyExists" not in str(error.code):  # another command got there first, or the user has the like
                    raise
        self.database.run("graph.upgrade_runs")
        self.database.run("graph.create", format=FORMAT_VERSION)
