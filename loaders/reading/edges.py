"""What all undirected networks share: weights, and one edge per pair."""

import numpy as np
import pandas as pd

from kg.loaders.reading.cells import Cells, by_value, looks_numeric, numbers
from kg.loaders.reading.report import REPEAT, InputError, Report
from kg.loaders.reading.table import Table

MAX_EDGES = 20_000_000


def with_weights(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Make `weight` a positive number: 1 where the file has none. Rows with any other weight are dropped."""
    if "weight" not in frame or (frame["weight"].to_numpy() == "").all():
        return frame.assign(weight=1.0)
    weights = numbers(frame["weight"], report.file)
    frame = report.lose(
        frame.assign(weight=weights), ~(weights >= 0), "the weight is no number, or negative", frame["weight"]
    )
    return report.skip(frame, frame["weight"] == 0, "a weight of 0")


def share_numeric(cells: Cells) -> float:
    """Without a header, only its cells tell a column of weights from one of remarks."""
    return float(by_value(cells, looks_numeric, bool).mean())


def sif_pairs(table: Table, column: str) -> pd.DataFrame:
    """SIF rows read `source type target…`. A number in the type's place is the weight; a lone node has a self-loop."""
    rows = [
        (line, cells[0], target, "".join(cells[1:2]))
        for line, cells in table.rows()
        for target in cells[2:] or [cells[0] if len(cells) == 1 else ""]
    ]
    table.report.rows = len(rows)
    frame = pd.DataFrame(rows, columns=["line", f"{column}_a", f"{column}_b", "weight"], dtype=object).set_index("line")
    return frame.drop(columns="weight") if numbers(frame["weight"], table.source.name).isna().any() else frame


class EdgeCollector:
    """Holds the ends of a large network as small numbers while it is read."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._codes: dict[str, int] = {}
        self._count = 0

    def compact(self, frame: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
        """A chunk of edges, with numbers in place of the ids in its columns `first` and `second`."""
        self._count += len(frame)
        if self._count > 2 * MAX_EDGES:  # a file may list each pair in both directions
            raise self._too_many()
        ends = {}
        for name, column in (("a", first), ("b", second)):
            codes, ids = pd.factorize(frame[column].to_numpy(dtype=object))
            ends[name] = np.array([self._codes.setdefault(id_, len(self._codes)) for id_ in ids], dtype=np.int32)[codes]
        return pd.DataFrame({**ends, "weight": frame["weight"].to_numpy(dtype=float)})

    def edges(self, compacted: pd.DataFrame) -> pd.DataFrame:
        """Categorical `a` ≤ `b`, sorted, with each pair's highest `weight`: the same whatever the rows' order."""
        ids = sorted(self._codes)
        rank = np.argsort(np.array([self._codes[identifier] for identifier in ids], dtype=np.int64))
        a, b = rank[compacted["a"].to_numpy(dtype=np.int32)], rank[compacted["b"].to_numpy(dtype=np.int32)]
        pairs = np.minimum(a, b) * len(ids) + np.maximum(a, b)
        order = np.argsort(pairs)
        starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        if len(starts) > MAX_EDGES:
            raise self._too_many()
        if len(starts) < len(pairs):
            self._report.skipped[REPEAT] += len(pairs) - len(starts)
        self._report.check()
        if (compacted["weight"] == 1).all():
            self._report.note("the file gives no weights that differ, so every edge has the weight 1")
        low, high = np.divmod(pairs[order[starts]], len(ids))
        categories = pd.Index(ids, dtype=object)
        return pd.DataFrame(
            {
                "a": pd.Categorical.from_codes(low, categories),
                "b": pd.Categorical.from_codes(high, categories),
                "weight": np.maximum.reduceat(compacted["weight"].to_numpy()[order], starts),
            }
        )

    def _too_many(self) -> InputError:
        return InputError(f"{self._report.file} has more than {MAX_EDGES:,} edges: keep fewer with --min-score.")
