"""What all loads share: names, the record of the file, and the report for the user."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from kg.analytics.arrays import digest
from kg.api.succession import Succession
from kg.errors import KgError
from kg.home import sha256
from kg.loaders.inputs.cohorts import phenopacket_files
from kg.loaders.reading.cells import exact_date
from kg.loaders.reading.report import Parsed
from kg.loaders.reading.source import Source
from kg.progress import log
from kg.store import contributions, recovery
from kg.store.database import Transaction
from kg.store.members import Turnover, link_diseases
from kg.store.snapshot import Snapshot
from kg.store.store import Store

T = TypeVar("T")
KINDS_WITH_PAIRS = ("associations", "annotations", "functions", "interactions", "similarity", "loci", "cases")
MAX_NAME_LENGTH = 100
# Raised when the same file comes to give other content, so that loading it again brings the graph up to date.
READER_VERSIONS = {"annotations": 3, "associations": 2, "profiles": 2, "ontology": 2}


def is_up_to_date(source: Mapping[str, Any]) -> bool:
    """Whether today's reader would make the same of a file that the catalog lists."""
    return bool(source.get("reader", 1) >= READER_VERSIONS.get(source["kind"], 1))


def checksum_of(path: Path) -> str:
    """A file's SHA-256, or one over those of a folder's phenopackets. A pipe has none."""
    if path.is_dir():
        return hashlib.sha256("".join(sha256(one.path) for one in phenopacket_files(Source(path))).encode()).hexdigest()
    return sha256(path) if path.is_file() else ""


def checked_name(name: str, what: str) -> str:
    """A name that the user chose, if it can be stored and typed again."""
    name = str(name).strip()
    forbidden = ",=" if what in ("network", "release") else ""
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or any(mark in name for mark in forbidden):
        rule = ", without commas or =" if forbidden else ""
        raise KgError(f"The name of a {what} must have 1 to {MAX_NAME_LENGTH} printable characters{rule}.")
    return name


def checked_date(date: Any) -> str | None:
    """A date that the user gave, as YYYY-MM-DD."""
    if date is None:
        return None
    if (found := exact_date(str(date))) is None:
        raise KgError(f"{str(date)!r} is no date: write it as YYYY-MM-DD.")
    return found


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
    adds_to_name: bool = False  # so the records of the name's earlier files stay

    @cached_property
    def checksum(self) -> str:
        """The file's SHA-256."""
        if self.source.content is not None:
            return hashlib.sha256(self.source.content).hexdigest()
        return checksum_of(self.source.path)

    @property
    def _earlier(self) -> dict[str, Any] | None:
        fingerprint = digest(self.kind, self.name, self.checksum, self.options)
        return next((row for row in self.snapshot.catalog.sources if row["fingerprint"] == fingerprint), None)

    @property
    def was_done(self) -> bool:
        """Whether this very file was loaded with these options, and is still in the graph."""
        return self._earlier is not None

    def is_repeat(self, stored: str | None, content: str, replace: bool, what: str) -> bool:
        """A name that is loaded again must bring the same content, unless the user asks to replace it."""
        if stored is None or replace or (self._earlier and not is_up_to_date(self._earlier)):
            return False
        if stored != content and not self.was_done:
            rename = "" if what in ("profile", "ontology") else "choose another name, or "
            raise KgError(f"The {what} {self.name} already holds other data: {rename}add --replace.")
        return True

    def record(self, transaction: Transaction, parsed: Parsed) -> None:
        """The last step of the transaction that publishes the load."""
        if self.name and not self.adds_to_name:
            transaction.rows("graph.delete_sources", name=self.name, kinds=[self.kind])
        properties = {
            "kind": self.kind,
            "name": self.name,
            "file": self.source.name,
            "checksum": self.checksum,
            "format": parsed.report.format,
            "publisher": parsed.source,
            "date": parsed.date,
            "papers": " ".join(parsed.papers) or None,
            "reader": READER_VERSIONS.get(self.kind, 1),
            "fingerprint": digest(self.kind, self.name, self.checksum, self.options),
        }
        link_diseases(transaction)
        transaction.rows("graph.save_source", properties=properties)
        transaction.rows("graph.publish", settings={})

    def publish(self, parsed: Parsed, write: Callable[[Transaction], T]) -> T:
        """Run `write`, and record the file, in one transaction."""

        def whole(transaction: Transaction) -> T:
            written = write(transaction)
            self.record(transaction, parsed)
            return written

        return self.snapshot.database.write(whole)

    def withdraw_replaced(self, store: Store) -> None:
        """After a replacement, take back the names and nodes that only the earlier content had brought."""
        snapshot, loads = store.snapshot(), [(self.kind, self.name)]

        def write(transaction: Transaction) -> None:
            contributions.withdraw(transaction, snapshot, loads, keep_latest=True)
            transaction.rows("graph.publish", settings={})

        store.database.write(write)
        recovery.recover(store.database)

    def report(self, parsed: Parsed, changed: bool, turnover: Turnover | Succession | None = None) -> pd.DataFrame:
        """A row per outcome and reason. `attrs` has the numbers of pairs `added` and `retired`."""
        report = parsed.report
        rows = [
            ("kept", "", report.kept, ""),
            *(("skipped", reason, count, "") for reason, count in report.skipped.most_common()),
            *(("lost", reason, count, report.examples[reason]) for reason, count in report.lost.most_common()),
        ]
        for note in report.notes:
            log.warning("%s: %s", report.file, note)
        outcome = "loaded" if changed else "already in the graph, which is unchanged"
        turnover = turnover or Turnover(0, 0)
        is_alarming = turnover.retired > turnover.added
        counts = f"; {turnover}" if changed and self.kind in KINDS_WITH_PAIRS else ""
        (log.warning if is_alarming else log.info)("%s, read as %s: %s%s", report.file, report.format, outcome, counts)
        frame = pd.DataFrame(rows, columns=["outcome", "reason", "rows", "example"])
        frame.attrs = {"format": report.format, "changed": changed, "notes": report.notes}
        frame.attrs |= {"added": turnover.added, "retired": turnover.retired}
        return frame
