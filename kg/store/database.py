"""The connection to Neo4j: the home's own server, or the one that NEO4J_URI names."""

import itertools
import os
import random
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import (
    AuthError,
    ClientError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
    TransactionError,
)

from kg.cypher import statement
from kg.errors import KgError, ServerError
from kg.progress import log
from kg.server.local import USERNAME, LocalServer

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")
WRITERS = 2
DEADLOCK_RETRIES = 30
READ_RETRIES = 10
_slots = itertools.cycle(range(WRITERS + 1))


@dataclass(frozen=True)
class Address:
    """A server that genekg does not run itself."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None

    @classmethod
    def from_environment(cls) -> "Address | None":
        """The one that NEO4J_URI names, if it is set."""
        if not (uri := os.environ.get("NEO4J_URI")):
            return None
        username, password = os.environ.get("NEO4J_USERNAME", USERNAME), os.environ.get("NEO4J_PASSWORD", "")
        return cls(uri, username, password, os.environ.get("NEO4J_DATABASE") or None)

    @property
    def public_uri(self) -> str:
        """Without any credentials that the user wrote into it."""
        parts = urlsplit(self.uri)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class Transaction:
    """Runs the statements of cypher/store by name. `words` fills in their labels and types."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def rows(self, name: str, words: dict[str, str] | None = None, /, **parameters: Any) -> list[neo4j.Record]:
        """The result of one of the store's statements."""
        return list(self._transaction.run(statement(name, **(words or {})), parameters))

    def create_links(self, name: str, words: dict[str, str], expected: int, /, **parameters: Any) -> None:
        """Run a statement that must create exactly so many relationships."""
        summary = self._transaction.run(statement(name, **words), parameters).consume()
        if summary.counters.relationships_created != expected:
            raise KgError("Nodes were deleted from the graph during the write: run the command again.")


def aside(work: Callable[Concatenate[Transaction, P], T]) -> Callable[Concatenate[Transaction, P], T]:
    """Work that also counts itself as a write aside. Transactions that run at once take different counters."""

    def counted(transaction: Transaction, /, *arguments: P.args, **options: P.kwargs) -> T:
        result = work(transaction, *arguments, **options)
        transaction.rows("graph.count_write_aside", slot=next(_slots))
        return result

    return counted


def _follows_an_interrupt(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, KeyboardInterrupt) or _follows_an_interrupt(error.__context__))


class Database:
    """The connection to Neo4j."""

    def __init__(self, server: LocalServer, remote: Address | None) -> None:
        self.server, self.remote = server, remote
        self._lock = threading.Lock()
        self._connected: tuple[Address, neo4j.Driver] | None = None
        self._one_writer = threading.Lock()
        self._write_lock: neo4j.Transaction | None = None
        self._confirming = threading.Lock()

    def connect(self) -> Address:
        """Make sure that there is a server to talk to. Each operation starts with this, as one may have stopped."""
        with self._lock:
            if self.remote is None:
                self.server.start()
            address = self.remote or Address(self.server.bolt, USERNAME, self.server.password(), "neo4j")
            if self._connected is None or self._connected[0] != address:
                self.close()
                driver = neo4j.GraphDatabase.driver(
                    address.uri,
                    auth=(address.username, address.password),
                    notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
                    telemetry_disabled=True,
                    connection_timeout=10,
                    liveness_check_timeout=0.2,
                )
                self._connected = address, driver
            return address

    def close(self) -> None:
        """Give up the connection."""
        if self._connected:
            self._connected[1].close()
            self._connected = None

    @contextmanager
    def session(self, writable: bool = False, bookmarks: neo4j.Bookmarks | None = None) -> Iterator[neo4j.Session]:
        """A session of the driver's, which only reads unless it is `writable`."""
        if self._connected is None:
            self.connect()
        assert self._connected
        address, driver = self._connected
        session = driver.session(
            database=address.database,
            default_access_mode=neo4j.WRITE_ACCESS if writable else neo4j.READ_ACCESS,
            bookmarks=bookmarks,
            # In a cluster, a read must wait for what this program has written.
            bookmark_manager=driver.execute_query_bookmark_manager if address.uri.startswith("neo4j") else None,
        )
        with self._interruptible(session):
            yield session

    @contextmanager
    def _interruptible(self, opened: neo4j.Session | neo4j.Transaction) -> Iterator[None]:
        """After Ctrl-C the driver would wait for the statement's end, or trip over an answer that it has half read."""
        try:
            with opened:
                try:
                    yield
                except KeyboardInterrupt:
                    self.close()
                    raise
        except BaseException as error:
            if not _follows_an_interrupt(error):
                raise
            self.close()
            raise KeyboardInterrupt from None

    def read(
        self, name: str, words: dict[str, str] | None = None, after: neo4j.Bookmarks | None = None, /, **parameters: Any
    ) -> list[neo4j.Record]:
        """The result of one of the store's statements that only reads."""
        return self.with_session(lambda session: list(session.run(statement(name, **(words or {})), parameters)), after)

    def with_session(
        self, work: Callable[[neo4j.Session], T], after: neo4j.Bookmarks | None = None, writable: bool = False
    ) -> T:
        """A read is repeated if a writer deleted what it was walking along."""
        for attempt in range(READ_RETRIES + 1):
            try:
                with self.session(writable, after) as session:
                    return work(session)
            except Neo4jError as error:
                if writable or "Outdated" not in str(error.code) or attempt == READ_RETRIES:
                    raise
        raise AssertionError

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """Be the only writer. The lock is an open transaction, so it holds across machines and dies with its owner."""
        if self.open_transactions("lock"):
            log.info("Waiting for another command to finish writing …")
        with self._one_writer, self.session(writable=True) as session:
            lock = session.begin_transaction({"genekg": "lock"}, timeout=0)
            try:
                if not lock.run(statement("graph.lock")).value()[0]:
                    raise KgError("The graph's GenekgLock node was deleted: run CREATE (:GenekgLock {name: 'write'}).")
                self._write_lock = lock
                yield
            finally:
                self._write_lock = None
                with suppress(Neo4jError, DriverError):
                    lock.close()

    def _confirm_write_lock(self) -> None:
        """The lock also dies with the server, and another command may since have undone this one's work."""
        with self._confirming:
            if self._write_lock:
                self._write_lock.run(statement("graph.lock")).consume()

    def write(self, work: Callable[[Transaction], T]) -> T:
        """All of `work` or none. Only a deadlock is retried: after a lost connection the write lock is gone."""
        for attempt in range(DEADLOCK_RETRIES + 1):
            try:
                with (
                    self.session(writable=True) as session,
                    self._interruptible(transaction := session.begin_transaction({"genekg": "write"})),
                ):
                    self._confirm_write_lock()  # whoever takes it later waits for this transaction
                    return work(Transaction(transaction))
            except Neo4jError as error:
                if "Deadlock" not in str(error.code) or attempt == DEADLOCK_RETRIES:
                    raise
                time.sleep(random.uniform(0, 0.05 * (attempt + 1)))
        raise AssertionError

    def write_aside(self, work: Callable[[Transaction], T]) -> T:
        """The same for results and unpublished edges, which no ranking sees. All exports stay valid: see `State`."""
        return self.write(aside(work))

    def run(self, name: str, words: dict[str, str] | None = None, /, **parameters: Any) -> None:
        """One statement as its own transaction."""
        self.write(lambda transaction: transaction.rows(name, words, **parameters))

    def run_aside(self, name: str, words: dict[str, str] | None = None, /, **parameters: Any) -> None:
        """The same as a write aside."""
        self.write_aside(lambda transaction: transaction.rows(name, words, **parameters))

    def write_batches(self, work: Callable[[Transaction, T], R], batches: Iterable[T]) -> Iterator[R]:
        """A transaction per batch, two at a time, while the next batch is prepared."""
        with ThreadPoolExecutor(WRITERS) as pool:
            pending: deque[Future[R]] = deque()
            try:
                for batch in batches:
                    pending.append(pool.submit(self._write_batch, work, batch))
                    if len(pending) > WRITERS:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                pool.shutdown(cancel_futures=True)

    def _write_batch(self, work: Callable[[Transaction, T], R], batch: T) -> R:
        return self.write(lambda transaction: work(transaction, batch))

    def open_transactions(self, role: str) -> int:
        """How many of genekg's transactions in this role the server is running, for any program."""
        with self.session(writable=True) as session:  # in a cluster, ask the member that takes the writes
            name = session.run(statement("graph.database")).value()[0]
            return int(session.run(statement("graph.transactions"), {"role": role, "database": name}).value()[0])

    def explain(self, error: Neo4jError | DriverError) -> KgError:
        """The driver's error as a sentence for the user. A local server that cannot go on is stopped."""
        if not self.remote and self._needs_restart(error):
            self.server.stop(at_once=True)
            return ServerError(f"Neo4j could not write to {self.server.home}: make room on its disk, and try again.")
        where = f"Neo4j at {self.remote.public_uri}" if self.remote else "The local Neo4j"
        if isinstance(error, AuthError) or "AuthenticationRateLimit" in str(getattr(error, "code", "")):
            fix = (
                "check NEO4J_USERNAME and NEO4J_PASSWORD"
                if self.remote
                else f"put the right one in {self.server.home / 'password'}"
            )
            return ServerError(f"{where} refused the password: {fix}.")
        if isinstance(error, ServiceUnavailable | SessionExpired | TransactionError):
            fix = "check that it runs, and NEO4J_URI" if self.remote else "run the command again, which restarts it"
            return ServerError(f"{where} does not answer: {fix}.")
        if isinstance(error, DriverError):
            return ServerError(f"{where} cannot be used ({error}).")
        code, message = str(error.code), " ".join(str(error.message).split())
        if "AccessMode" in code:
            return KgError("That statement would change the graph: add --write (in Python, write=True) if you mean it.")
        if "Memory" in code:
            fix = "server.memory.heap.max_size in its neo4j.conf" if self.remote else "KG_HEAP=4g, then `kg db stop`"
            return ServerError(f"{where} ran out of memory: give it a larger heap ({fix}).")
        if "ConstraintCreationFailed" in code:
            return KgError(f"{where} holds other nodes whose ids clash, so use another database: {message[:300]}")
        if "No space left" in message or code.startswith("Neo.DatabaseError") or "DatabaseUnavailable" in code:
            fix = "" if self.remote else ", run `kg db stop`,"
            return ServerError(
                f"{where} failed ({message[:200]}): make sure that its disk has room{fix} and try again."
            )
        return KgError(f"Neo4j says: {message}")

    def _needs_restart(self, error: Neo4jError | DriverError) -> bool:
        """After one failed write to its disk, Neo4j refuses all work, also once there is room again."""
        failed = "TransactionLogError" in str(getattr(error, "code", "")) or "needs to be restarted" in str(error)
        return not isinstance(error, ClientError) and (failed or self.server.is_disk_full())
