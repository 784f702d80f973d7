"""Which of the graph's inputs have changed, so that an edit costs only the exports that it touched."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from kg.analytics.arrays import digest
from kg.cypher import statement
from kg.home import replacing
from kg.server.transaction_log import Touched, ends_with, touched_between
from kg.store.database import Database
from kg.store.schema import INPUT_LABELS, INPUT_TYPES
from kg.store.state import State

INPUTS = frozenset({*INPUT_LABELS, *INPUT_TYPES})


@dataclass(frozen=True)
class Versions:
    """Each is the key of the state since which something has stayed the same."""

    nodes: str  # all exports number the nodes, so a change to one outdates them all
    types: dict[str, str]  # those types of relationship that have changed later

    def of(self, types: Iterable[str]) -> str:
        """The version of what reads the nodes and these types."""
        return digest(self.nodes, [self.types.get(kind) for kind in types])


@dataclass(frozen=True)
class Entry:
    """The versions at one state, with what is needed to find the changes since."""

    key: str
    transaction: int | None
    server: float | None  # when it started: a restore gives the same numbers to other transactions
    counts: dict[str, int] | None  # by label and type, which tell of what is deleted
    versions: Versions

    def is_of(self, state: State, server: float | None) -> bool:
        """Whether it was made at this state of this server."""
        return (self.key, self.transaction, self.server) == (state.key, state.transaction, server)


class Ledger:
    """The last entry, in a file that all commands share."""

    def __init__(self, database: Database, file: Path) -> None:
        self._database, self._file = database, file

    def read(self, last: State | None) -> tuple[State, Versions]:
        """The graph's state now, and the versions at that state."""
        old = self._stored()  # before the state, so that it is never the later of the two
        server = None if self._database.remote else self._database.server.started_at()
        if old and last and server and old.is_of(last, server) and self._is_latest(last):
            return last, old.versions
        state = State.read(self._database, last)
        if old and old.is_of(state, server):
            return state, old.versions
        counts = self._counts(state) if server else None
        new = Entry(state.key, state.transaction, server, counts, Versions(state.key, {}))
        if old and (changed := self._changed_words(old, new)) <= set(INPUT_TYPES):
            types = old.versions.types | dict.fromkeys(changed, new.key)
            new = replace(new, versions=Versions(old.versions.nodes, types))
        with suppress(OSError):  # a full disk costs time, not the answer
            self._file.parent.mkdir(exist_ok=True)
            with replacing(self._file) as temporary:
                temporary.write_text(json.dumps(asdict(new)))
        return state, new.versions

    def _is_latest(self, state: State) -> bool:
        """The log tells this in a twentieth of the time that Neo4j takes."""
        return state.transaction is not None and ends_with(self._database.server.data, state.transaction)

    def _stored(self) -> Entry | None:
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(self._file.read_bytes())
            return Entry(**stored | {"versions": Versions(**stored["versions"])})
        return None

    def _counts(self, state: State) -> dict[str, int] | None:
        """None if they may be those of a later state."""
        with self._database.session(bookmarks=state.bookmarks) as session:
            pairs = session.run(statement("graph.counts_by_word")).value()[0]
            counts = {word: count for word, count in pairs if word in INPUTS}
            return counts if session.last_bookmarks().raw_values == state.bookmarks.raw_values else None

    def _changed_words(self, old: Entry, new: Entry) -> frozenset[str]:
        """The labels and types of the inputs that may differ."""
        if old.key == new.key:
            return frozenset()
        if not (old.counts and new.counts and old.transaction and new.transaction and old.server == new.server):
            return INPUTS
        if (touched := touched_between(self._database.server.data, old.transaction, new.transaction)) is None:
            return INPUTS
        recounted = {word for word in INPUTS if old.counts.get(word, 0) != new.counts.get(word, 0)}
        return INPUTS & recounted.union(*map(self._words_of, ("graph.labels_of", "graph.types_of"), touched))

    def _words_of(self, name: str, touched: Touched) -> set[str]:
        found = {row["id"]: row["words"] for row in self._database.read(name, ids=[*touched.created | touched.changed])}
        if touched.created - set(found):  # it came and went, and an export may have met it meanwhile
            return set(INPUT_LABELS)
        return {word for words in found.values() for word in words}
