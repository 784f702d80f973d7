"""What tells one state of the graph from another.

Neo4j numbers its transactions, and any of them counts as a change but those that genekg makes *aside*, where no ranking
looks. Each of these also adds 1 to a counter, which is taken off the number.
"""

import base64
import re
from dataclasses import dataclass

import neo4j

from kg.analytics.arrays import digest
from kg.cypher import statement
from kg.errors import KgError
from kg.store.database import Database
from kg.store.schema import FORMAT_VERSION

MOST_READS = 50
# In PackStream: a list of one database's id, of 16 bytes, and then the number of its last transaction.
BOOKMARK = re.compile(rb"\x91\xcc\x10(.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))\x90?", re.DOTALL)


@dataclass(frozen=True)
class State:
    """Any write by anyone changes `key`, unless it is made aside. Only publishing changes `revision`."""

    key: str
    revision: str | None
    format: int | None
    pending: bool
    bookmarks: neo4j.Bookmarks
    transaction: int | None  # the number of the last, if it is known

    @classmethod
    def read(cls, database: Database, last: "State | None" = None) -> "State":
        """The graph's. The `last` one saves a second look if nothing has been written since."""
        bookmarks = last.bookmarks if last else None
        row, after = _look(database, None)
        # The counter belongs to a bookmark only if it was read after that one, and before the next.
        for _ in range(MOST_READS):
            if is_settled := bookmarks is not None and bookmarks.raw_values == after.raw_values:
                break
            bookmarks = after
            row, after = _look(database, bookmarks)
        if row["format"] is not None and row["format"] > FORMAT_VERSION:
            raise KgError(f"This graph has format {row['format']}, from a newer genekg: upgrade genekg to open it.")
        database_id, transaction = _decoded(after) if is_settled else (None, None)
        changes = sorted(after.raw_values) if transaction is None else (database_id, transaction - row["aside"])
        key = digest(changes, row["format"], row["revision"], row["inputs"])
        return cls(key, row["revision"], row["format"], row["pending"] > 0, after, transaction)


def _look(database: Database, bookmarks: neo4j.Bookmarks | None) -> tuple[neo4j.Record, neo4j.Bookmarks]:
    with database.session(bookmarks=bookmarks) as session:
        return session.run(statement("graph.state")).single(strict=True), session.last_bookmarks()


def _decoded(bookmarks: neo4j.Bookmarks) -> tuple[bytes, int] | tuple[None, None]:
    """The database's id and its last transaction. A bookmark of another form tells neither."""
    encoded = [value[3:] for value in bookmarks.raw_values if re.fullmatch(r"FB:[\w+/]+=*", value)]
    if len(encoded) != 1 or not (found := BOOKMARK.fullmatch(base64.b64decode(encoded[0] + "=="))):
        return None, None
    return found[1], int.from_bytes(next(filter(None, found.groups()[1:])))
