"""MGI's table of mouse orthologues and their phenotypes."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from kg.loaders.ids.gene_index import MOUSE_SYMBOL, GeneIndex
from kg.loaders.reading.cells import by_value
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import (
    CELL,
    ID,
    REST,
)
from kg.loaders.reading.profile_rows import ProfileRows
from kg.loaders.reading.report import InputError
from kg.loaders.reading.table import Table


def _mouse(table: Table, genes: GeneIndex) -> ProfileRows:
    """MGI has changed the columns between the human gene's Entrez id and the phenotypes, so they are found by form."""
    rows = dict(table.rows())
    table.report.rows = len(rows)
    terms = pd.Series([" ".join(cells) for cells in rows.values()], index=list(rows), dtype=object)
    marks = by_value(terms, lambda text: "|".join(re.findall(r"MP:\d+", text))).str.get_dummies()
    if marks.empty:
        raise InputError(f"{table.source.name} lists no mouse phenotypes.")
    names = {"entrez": ["".join(cells[1:2]) for cells in rows.values()], "xref": list(map(_orthologue, rows.values()))}
    return ProfileRows("mouse", pd.DataFrame(names, index=list(rows), dtype=object), marks.astype(np.float64))


def _orthologue(cells: list[str]) -> list[str]:
    """The mouse gene's symbol stands before its MGI id."""
    pairs = ([MOUSE_SYMBOL + symbol, mgi_id] for symbol, mgi_id in pairwise(cells) if mgi_id.startswith("MGI:"))
    return next(pairs, [])


MOUSE_PHENOTYPES = Layout(
    "MGI's HMD_HumanPhenotype",
    ("profiles",),
    "MGI",
    row=rf"{ID}\t\d+(\t{CELL}){{1,3}}\tMGI:\d+{REST}",
    converters={"profiles": _mouse},
)
