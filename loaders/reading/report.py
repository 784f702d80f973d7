"""What became of each row of a file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


class InputError(ValueError):
    """A file or an id that cannot be used. The message says where and why."""


def title_note(line: int, text: str) -> str:
    """What the user is told of a line that is passed over, though no mark makes it a comment."""
    return f"line {line} is read as a title or a remark: {text[:60]!r}"


@dataclass
class Report:
    """Every row is kept, or counted under a reason.

    *Skipped* rows are not wanted (another species, a repeat). *Lost* rows were wanted and could not be used.
    """

    file: str
    format: str
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def kept(self) -> int:
        """The number of rows that are neither skipped nor lost."""
        return self.rows - self.skipped.total() - self.lost.total()

    def skip(self, frame: pd.DataFrame, unwanted: Any, reason: str) -> pd.DataFrame:
        """Drop rows that are not wanted, and count them."""
        unwanted = np.asarray(unwanted, dtype=bool)
        if not unwanted.any():
            return frame
        self.skipped[reason] += int(unwanted.sum())
        return frame.iloc[np.flatnonzero(~unwanted)]

    def lose(self, frame: pd.DataFrame, unusable: Any, reason: str, shown: "pd.Series[Any]") -> pd.DataFrame:
        """Drop rows, and remember the first by its line (the index) and its value in `shown`."""
        unusable = np.asarray(unusable, dtype=bool)
        if not unusable.any():
            return frame
        first = int(unusable.argmax())
        self.lost[reason] += int(unusable.sum())
        self.examples.setdefault(reason, f"line {frame.index[first]}: {str(shown.iloc[first])[:60]!r}")
        return frame.iloc[np.flatnonzero(~unusable)]

    def without_repeats(self, frame: pd.DataFrame, key: list[str]) -> pd.DataFrame:
        """Keep the first row for each value of `key`."""
        return self.skip(frame, frame.duplicated(key), REPEAT)

    def note(self, text: str) -> None:
        """Tell the user something, once."""
        if text not in self.notes:
            self.notes.append(text)

    def note_title(self, line: int, text: str) -> None:
        """Tell the user of a line that is passed over."""
        self.note(title_note(line, text))

    def excuse_unknown_genes(self) -> None:
        """For a file that covers the genome, of which the graph may hold a small part."""
        self._excuse_unknown("gene")

    def excuse_unknown_phenotypes(self) -> None:
        """The same for a file that covers all diseases."""
        self._excuse_unknown("phenotype")

    def _excuse_unknown(self, what: str) -> None:
        if absent := self.lost.pop(f"unknown {what}", 0):
            self.skipped[f"the {what} is not in the graph"] = absent
            del self.examples[f"unknown {what}"]

    def check(self) -> None:
        """Refuse a file that gives nothing, or that would lose most of its wanted rows."""
        if not self.rows:
            raise InputError(f"{self.file} has no data rows.")
        if self.lost.total() > self.kept + self.skipped[REPEAT]:
            reason = self.lost.most_common(1)[0][0]
            hint = "; check the file, or load the genes or mappings that it needs first" if "unknown" in reason else ""
            raise InputError(
                f"{self.file}: {self.lost.total():,} of {self.rows:,} rows are unusable, "
                f"most of them for: {reason} ({self.examples[reason]}){hint}."
            )
        if not self.kept:
            raise InputError(f"{self.file} has no row to keep ({self.skipped.most_common(1)[0][0]}).")


REPEAT = "repeats an earlier row"


@dataclass
class Parsed:
    """A file's content in the one shape of its kind."""

    frame: pd.DataFrame
    report: Report
    source: str = "table"  # who publishes this format
    date: str | None = None  # the date that the file states, as YYYY-MM-DD
    version: str | None = None
    papers: list[str] = field(default_factory=list)  # the PubMed ids that it cites

    def __post_init__(self) -> None:
        self.report.check()
