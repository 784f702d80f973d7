"""MimMiner's matrix of phenotype similarities."""

import re

import numpy as np
import pandas as pd

from kg.loaders.reading.cells import numbers
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import (
    DECIMAL,
    MIM,
)
from kg.loaders.reading.report import InputError
from kg.loaders.reading.table import Table

MATRIX_NEIGHBOURS = 50
MATRIX_ALWAYS_KEPT = 0.5  # Guo's cut, so that the method sees all that it would in the whole matrix


MIMMINER = Layout("MimMiner's matrix", ("similarity",), row=rf"{MIM}(\t{DECIMAL}){{2,}}", is_telling=True)


def matrix_pairs(table: Table, min_score: float | None) -> pd.DataFrame:
    """Each row is a MIM number, then its similarity to all rows in their order. A row's own cell names it."""
    file, ids, pieces, width = table.source.name, [], [], 0
    for row, (line, (identifier, *cells)) in enumerate(table.rows()):
        width = width or len(cells)
        try:
            values = np.array(cells, dtype=float)
        except ValueError:
            values = numbers(pd.Series(cells, index=[line] * len(cells)), file).to_numpy()
        if len(values) != width or row >= width or not (values >= 0).all():
            raise InputError(
                f"{file}, line {line}: a square matrix needs {width} similarities in each of {width} rows."
            )
        nearest = np.sort(np.delete(values, row))[-MATRIX_NEIGHBOURS:].min(initial=1)
        cut = min(nearest, MATRIX_ALWAYS_KEPT) if min_score is None else min_score
        kept = np.flatnonzero((values >= cut) & (values > 0) & (np.arange(width) != row))
        kept, weights = (kept, values[kept]) if len(kept) else (np.array([row]), np.ones(1))
        ids.append(identifier)
        pieces.append(pd.DataFrame({"a": row, "b": kept, "weight": weights}, index=[line] * len(kept)))
    if len(ids) != width:
        raise InputError(f"{file} has {len(ids)} rows of {width} similarities: it is cut short, or no square matrix.")
    header = re.findall(r"\d{6}", table.preamble.rstrip().rpartition("\n")[2])
    if len(header) == width and header != re.findall(r"\d{6}", " ".join(ids)):
        raise InputError(f"{file}: the matrix must have its columns in the order of its rows.")
    pairs, names = pd.concat(pieces), np.array(ids, dtype=object)
    table.report.rows = width * width
    table.report.skipped["a matrix cell of distant phenotypes, or of the diagonal"] = width * width - len(pairs)
    return pairs.assign(phenotype_a=names[pairs["a"]], phenotype_b=names[pairs["b"]])
