"""A result with all that belongs to it. It becomes a DataFrame only where it leaves the API."""

import os
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from kg.errors import KgError
from kg.feedback import Feedback
from kg.pages.templates import render
from kg.provenance import Provenance

Report: TypeAlias = Path | StringIO
ReportTarget: TypeAlias = str | os.PathLike[str] | StringIO | None


@dataclass(frozen=True)
class Result:
    """`question` says in words what was asked."""

    question: str
    rows: pd.DataFrame
    feedback: Feedback
    provenance: Provenance
    verdict: str | None = None  # what must be read before the rows

    def to_frame(self, **more: Any) -> pd.DataFrame:
        """The rows, with everything else in their `attrs`."""
        made_with, frame = self.provenance, self.rows.copy(deep=False)
        attrs: dict[Any, Any] = {
            "ids": Shared(map(vars, self.feedback.ids)),
            "notes": [*filter(None, [self.verdict]), *self.feedback.notes],
            "verdict": self.verdict,
            "reading": self.feedback.reading,
            "provenance": _SharedRecord(made_with.to_data()),
            **{name: getattr(made_with, name) for name in ("method", "parameters", "network", "similarity", "release")},
            **({"weights": made_with.weights[0].origin} if made_with.weights else {}),
            **more,
        }
        frame.attrs = attrs
        return frame

    def write_report(self, file: Report | None, template: str = "ranking.html", **more: Any) -> None:
        """One page that needs nothing else: the query, each id's status, the rows and the provenance."""
        if isinstance(file, Path):
            file.write_text(render(template, result=self, **more), encoding="utf-8")
        elif file is not None:
            file.write(render(template, result=self, **more))


def report_file(report: ReportTarget) -> Report | None:
    """The user's file for a report, checked before any work is done."""
    if report is None or isinstance(report, StringIO):
        return report
    file = Path(report).expanduser()
    if file.suffix.lower() not in (".html", ".htm"):
        raise KgError("The report's file name must end in .html.")
    if not file.parent.is_dir():
        raise KgError(f"There is no folder {file.parent} to write {file.name} in.")
    return file


class Shared(list[Any]):
    """pandas deep-copies `attrs` in every operation, which thousands of ids would make slow."""

    def __deepcopy__(self, memo: Any) -> "Shared":
        return self


class _SharedRecord(dict[str, Any]):
    def __deepcopy__(self, memo: Any) -> "_SharedRecord":
        return self
