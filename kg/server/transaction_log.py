"""Which nodes and relationships the local server's latest transactions touched. Community tells that nowhere else.

The layout is that of the Neo4j version that genekg runs. Whatever departs from it gives no answer, never a wrong one.
"""

import os
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LONGEST_STRETCH = 4 * 2**20  # bytes; more would take longer to read than an export does
FILE_HEADER = 128
VERSION = b"\x14"
START, COMMAND, COMMIT = VERSION + b"\x01", VERSION + b"\x03", VERSION + b"\x05"
COMMIT_LENGTH = 22
# Each has a command that changes, one that creates and one that deletes. Only the first has a record before and after.
NODE, PROPERTY, RELATIONSHIP = (1, 22, 23), (2, 24, 25), (3, 26, 27)
CHANGES, CREATES = 0, 1
# The other commands change nothing that a ranking reads: groups of relationships, counts, degrees, and new words.
LENGTHS = {9: 100, 16: 20, 17: 12, 20: 16}
NAME_OFFSETS = {4: 5, 5: 9, 8: 5}
IN_USE, OF_NODE, OF_RELATIONSHIP = 1, 64, 128


@dataclass
class Touched:
    """Neo4j's ids of the nodes, or of the relationships, that were created or changed."""

    created: set[int] = field(default_factory=set)
    changed: set[int] = field(default_factory=set)


def touched_between(data: Path, after: int, through: int) -> tuple[Touched, Touched] | None:
    """The nodes and the relationships, for the transactions `after` one number and `through` another."""
    try:
        stretch = _Stretch(_since(data, after))
        for number in range(after + 1, through + 1):
            stretch.read_transaction(number)
    except (OSError, ValueError, struct.error):
        return None
    return stretch.nodes, stretch.relationships


def ends_with(data: Path, transaction: int) -> bool:
    """Whether no later transaction has been committed: Neo4j logs each one before it confirms it."""
    try:
        header, tail = _newest_file(data, COMMIT_LENGTH)
        if not tail:  # a new file, whose header names the last transaction of the one before
            return struct.unpack_from(">8xq", header) == (transaction,)
    except (OSError, ValueError, struct.error):
        return False
    return tail.startswith(COMMIT + struct.pack("<q", transaction))


def _newest_file(data: Path, length: int) -> tuple[bytes, bytes]:
    """Its header, and at most this much of its end."""
    files = (file for file in (data / "transactions/neo4j").iterdir() if file.stem == "neostore.transaction.db")
    with max(files, key=lambda file: int(file.suffix[1:])).open("rb") as stream:
        header = stream.read(FILE_HEADER)
        stream.seek(max(FILE_HEADER, stream.seek(0, os.SEEK_END) - length))
        return header, stream.read()


def _since(data: Path, transaction: int) -> bytes:
    """What follows that transaction's commit, or else all that is read."""
    _, tail = _newest_file(data, LONGEST_STRETCH)
    _, found, rest = tail.rpartition(COMMIT + struct.pack("<q", transaction))
    return rest[struct.calcsize("<qi") :] if found else tail


class _Stretch:
    """Entries of the log, read in turn."""

    def __init__(self, content: bytes) -> None:
        self._content, self._at = content, 0
        self.nodes, self.relationships = Touched(), Touched()

    def read_transaction(self, number: int) -> None:
        entry, header = self._take("2s28xI")
        if entry != START:
            raise ValueError
        self._at += header
        while (entry := self._take("2s")[0]) == COMMAND:
            self._read_command(*self._take("B"))
        if entry != COMMIT or self._take("q12x") != (number,):
            raise ValueError

    def _read_command(self, kind: int) -> None:
        if kind in NODE:
            self._read_entity(self.nodes, NODE.index(kind), self._node_labels)
        elif kind in RELATIONSHIP:
            self._read_entity(self.relationships, RELATIONSHIP.index(kind), self._relationship_type)
        elif kind in PROPERTY:
            self._take("8x")
            for _ in range(2 if PROPERTY.index(kind) == CHANGES else 1):
                self._read_properties()
        elif kind in NAME_OFFSETS:
            self._take("4x")
            for _ in ("before", "after"):
                self._at += NAME_OFFSETS[kind]
                self._overflow()
        elif kind in LENGTHS:
            self._at += LENGTHS[kind]
        else:
            raise ValueError

    def _read_entity(self, touched: Touched, action: int, read_record: Callable[[], object]) -> None:
        """A record is also written when only its pointers to its neighbours change, which does not count."""
        identifier, first = self._take("q")[0], read_record()
        if action == CREATES:
            touched.created.add(identifier)
        elif action == CHANGES and read_record() != first:
            (touched.changed if first else touched.created).add(identifier)

    def _node_labels(self) -> object:
        is_in_use = self._take("B")[0] & IN_USE
        inline = self._take("17xq") if is_in_use else None
        overflow = self._overflow()
        return inline and (inline, overflow)

    def _relationship_type(self) -> object:
        if self._take("B")[0] & IN_USE:
            return self._take("16xi41x")
        self._take("4x")
        return None

    def _read_properties(self) -> None:
        flags, owner, count = self._take("B16xqB")
        if flags & (OF_NODE | OF_RELATIONSHIP):
            (self.nodes if flags & OF_NODE else self.relationships).changed.add(owner)
        for _ in range(count):
            length = self._take("B")[0]
            self._at += length
            self._overflow()
        self._overflow()

    def _overflow(self) -> bytes:
        """The records that hold what is too long for its own record."""
        start = self._at
        for _ in range(self._take("I")[0]):
            if self._take("12xB")[0] & IN_USE:
                length = self._take("I8x")[0]
                self._at += length
        return self._content[start : self._at]

    def _take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f"<{layout}", self._content, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return values
