"""What all loads share: names, the record of the file, and the report for the user."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from analytics.arrays import digest
from kg.errors import KgError
from kg.home import sha256
from kg.progress import log
from kg.store.database import Transaction
from kg.store.snapshot import Snapshot
from loaders.cells import date_in
from loaders.report import Parsed
from loaders.source import Source

MAX_NAME_LENGTH = 100


def checked_name(name: str, what: str) -> str:
    name = str(name).strip()
    forbidden = ",=" if what in ("network", "release") else ""
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or any(mark in name for mark in forbidden):
        rule = ", without commas or =" if forbidden else ""
        raise KgError(f"The name of a {what} must have 1 to {MAX_NAME_LENGTH} printable characters{rule}.")
    return name


def checked_date(date: Any) -> str | None:
    if date is not None and not (re.fullmatch(r"[\d./-]+", str(date)) and date_in(str(date))):
        raise KgError(f"{date!r} is no date: write it as YYYY-MM-DD.")
    return None if date is None else date_in(str(date))


def content_of(frame: pd.DataFrame) -> str:
    """A hash of rows that does not depend on their order."""
    hashes = pd.util.hash_pandas_object(frame, index=False).to_numpy(copy=True)
    hashes.sort()
    return digest(hashes)


@dataclass(frozen=True)
class Load:
    """One file on its way into the graph, as `name` if its kind has names."""

    snapshot: Snapshot
    kind: str
    source: Source
    name: str = ""
    options: tuple[Any, ...] = ()

    @cached_property
    def checksum(self) -> str:
        if self.source.content is not None:
            return hashlib.sha256(self.source.content).hexdigest()
        return sha256(self.source.path) if self.source.path.is_file() else ""

    @property
    def was_done(self) -> bool:
        """Whether this very file was loaded with these options, and is still in the graph."""
        fingerprint = digest(self.kind, self.name, self.checksum, self.options)
        return any(row["fingerprint"] == fingerprint for row in self.snapshot.catalog.sources)

    def is_repeat(self, stored: str | None, content: str, replace: bool, what: str) -> bool:
        """A name that is loaded again must bring the same content, unless the user asks to replace it."""
        if stored is None or replace:
            return False
        if stored != content and not self.was_done:
            rename = "" if what in ("profile", "ontology") else "choose another name, or "
            raise KgError(f"The {what} {self.name} already holds other data: {rename}add --replace.")
        return True

    def record(self, transaction: Transaction, parsed: Parsed) -> None:
        """The last step of the transaction that publishes the load."""
        if self.name:
            transaction.rows("graph.delete_sources", name=self.name, kinds=[self.kind])
        properties = {
            "kind": self.kind,
            "name": self.name,
            "file": self.source.name,
            "checksum": self.checksum,
            "format": parsed.report.format,
            "publisher": parsed.source,
            "fingerprint": digest(self.kind, self.name, self.checksum, self.options),
        }
        transaction.rows("graph.save_source", properties=properties)
        transaction.rows("graph.publish", settings={})

    def publish(self, parsed: Parsed, write: Callable[[Transaction], None]) -> None:
        def whole(transaction: Transaction) -> None:
            write(transaction)
            self.record(transaction, parsed)

        self.snapshot.database.write(whole)

    def report(self, parsed: Parsed, changed: bool) -> pd.DataFrame:
        """A row per outcome and reason."""
        report = parsed.report
        rows = [
            ("kept", "", report.kept, ""),
            *(("skipped", reason, count, "") for reason, count in report.skipped.most_common()),
            *(("lost", reason, count, report.examples[reason]) for reason, count in report.lost.most_common()),
        ]
        for note in report.notes:
            log.warning("%s: %s", report.file, note)
        outcome = "loaded" if changed else "already in the graph, which is unchanged"
        log.info("%s, read as %s: %s", report.file, report.format, outcome)
        frame = pd.DataFrame(rows, columns=["outcome", "reason", "rows", "example"])
        frame.attrs = {"format": report.format, "changed": changed}
        return frame
