"""Numbers that describe each gene: its expression by tissue, its constraint, and its mouse phenotypes."""

import re

import numpy as np
import pandas as pd

from loaders import layouts
from loaders.cells import by_value, matches, numbers
from loaders.gene_index import GeneIndex
from loaders.recognition import split
from loaders.report import InputError, Parsed
from loaders.source import Source
from loaders.table import Table

CONSTRAINT = ("loeuf", "pli", "missense_z", "expected_missense")
MAX_COLUMNS = 500


def read_profiles(source: Source, genes: GeneIndex) -> Parsed:
    """A row of numbers per gene, indexed by its id. `source` is the kind: expression, constraint or mouse."""
    table = Table.open(source, "profiles")
    kind, read = {
        layouts.GTEX: ("expression", _expression),
        layouts.GNOMAD: ("constraint", _constraint),
        layouts.MOUSE_PHENOTYPES: ("mouse", _mouse),
    }[table.layout]
    report, (names, values) = table.report, read(table)
    if not 0 < values.shape[1] <= MAX_COLUMNS:
        raise InputError(f"{source.name} has {values.shape[1]:,} columns of numbers: a profile has 1 to {MAX_COLUMNS}.")
    names = report.lose(names, values.isna().any(axis=1), "a value is missing or no number", names.iloc[:, 0])
    names = genes.attach(names, report, may_add=False)
    report.excuse_unknown_genes()
    # A gene with several rows, such as two mouse orthologues, gets the same values whatever their order.
    frame = values.loc[names.index].groupby(names["id"]).max()
    report.without_repeats(names, ["id"])
    return Parsed(frame, report, kind, table.stated_date())


def _expression(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each column of numbers is a tissue."""
    header, rows = split(table.preamble.rstrip("\n").rpartition("\n")[2], table.separator), dict(table.rows())
    table.report.rows = len(rows)
    cells = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    cells = cells.reindex(columns=range(len(header))).fillna("")
    names = {name: table.positions[name] for name in ("ensembl", "symbol")}
    others = [at for at, name in enumerate(header) if name and at not in names.values()]
    values = pd.DataFrame({header[at]: numbers(cells[at], table.source.name) for at in others})
    tissues = values.loc[:, values.notna().mean() > 0.5].clip(lower=0)
    return pd.DataFrame({name: cells[at] for name, at in names.items()}), tissues


def _constraint(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    cells = table.read()
    if "canonical" in cells:
        cells = table.report.skip(cells, ~matches(cells["canonical"], "^(true|1)$"), "not the canonical transcript")
    return cells, pd.DataFrame({name: numbers(cells[name], table.source.name) for name in CONSTRAINT})


def _mouse(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """MGI has changed the columns between the human gene's Entrez id and the phenotypes, so they are found by form."""
    rows = dict(table.rows())
    table.report.rows = len(rows)
    terms = pd.Series([" ".join(cells) for cells in rows.values()], index=list(rows), dtype=object)
    marks = by_value(terms, lambda text: "|".join(re.findall(r"MP:\d+", text))).str.get_dummies()
    if marks.empty:
        raise InputError(f"{table.source.name} lists no mouse phenotypes.")
    entrez = ["".join(cells[1:2]) for cells in rows.values()]
    return pd.DataFrame({"entrez": entrez}, index=list(rows), dtype=object), marks.astype(np.float64)
