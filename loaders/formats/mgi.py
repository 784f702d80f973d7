"""MGI's tables of mouse orthologues, and of the phenotypes of mice."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from kg.loaders.ids.gene_index import MOUSE_SYMBOL, GeneIndex
from kg.loaders.reading.cells import by_value, matches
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


def _models(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """A row for each phenotype of a mouse, with the human orthologue of its one mutated gene."""
    if not genes.has_orthologues:
        raise InputError(f"{table.source.name} names mouse genes: run `kg load profiles HMD_HumanPhenotype.rpt` first.")
    rows, report = table.read(), table.report
    rows = report.skip(rows, matches(rows["marker"], "[,|]"), "a mouse with several mutated genes")
    rows = report.skip(rows, rows["function"].isin(NORMAL), "no abnormal phenotype")
    orthologues = by_value(rows["marker"], lambda marker: genes.resolve_mouse(marker).id or "")
    rows = pd.DataFrame({"gene": orthologues, "function": rows["function"]})
    return report.skip(rows, rows["gene"] == "", "the gene has no one human orthologue")


NORMAL = ("MP:0002169", "MP:0002873", "MP:0003012")  # none detected, normal, not analysed
MOUSE_MODELS = Layout(
    "MGI's MGI_GenePheno",
    ("functions",),
    "MGI",
    row=rf"{CELL}(\t{CELL}){{3}}\tMP:\d{{7}}\t{CELL}\tMGI:\d+[^\t]*{REST}",
    positions={"function": 4, "marker": 6},
    converters={"functions": _models},
)
MOUSE_PHENOTYPES = Layout(
    "MGI's HMD_HumanPhenotype",
    ("profiles",),
    "MGI",
    row=rf"{ID}\t\d+(\t{CELL}){{1,3}}\tMGI:\d+{REST}",
    converters={"profiles": _mouse},
)
