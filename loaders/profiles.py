"""Numbers that describe each gene: its expression by tissue, its constraint, and its mouse phenotypes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from loaders import layouts
from loaders.cells import Cells, by_value, matches, numbers
from loaders.gene_index import MOUSE_SYMBOL, GeneIndex
from loaders.recognition import split
from loaders.report import InputError, Parsed, Report
from loaders.source import Source
from loaders.table import Table

CONSTRAINT = ("loeuf", "pli", "missense_z", "expected_missense")
MAX_COLUMNS = 500


@dataclass
class Profiles(Parsed):
    """MGI's table also gives `orthologues`: each gene's `id`, with a mouse symbol or MGI id as its `xref`."""

    orthologues: pd.DataFrame | None = None


def read_profiles(source: Source, genes: GeneIndex) -> Profiles:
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
    if "symbol" in names:
        names = names.assign(symbol=_unshared_symbols(names["symbol"], genes))
    names = genes.attach(names, report, may_add=False)
    report.excuse_unknown_genes()
    if kind == "mouse":
        # A gene with two orthologues has the phenotypes of both.
        frame = values.loc[names.index].groupby(names["id"]).max()
    else:
        # Of a gene's rows, the one that names it most directly, and then the longest or most expressed.
        rows = values.loc[names.index]
        size = rows["expected_missense"] if kind == "constraint" else rows.sum(axis=1)
        order = names.assign(how=genes.directness(names), size=-size).sort_values(["how", "size"], kind="stable")
        best = order.drop_duplicates("id")
        frame = values.loc[best.index].set_axis(pd.Index(best["id"])).sort_index()
    report.without_repeats(names, ["id"])
    if kind == "constraint":
        _note_missing_x(frame.index, genes, report)
    orthologues = names[["id", "xref"]].explode("xref").dropna() if kind == "mouse" else None
    return Profiles(frame, report, kind, table.stated_date(), orthologues=orthologues)


def _unshared_symbols(symbols: Cells, genes: GeneIndex) -> Cells:
    """QARS was once the symbol of QARS1 and of EPRS1. In a file that also has EPRS, it can only be the first."""
    found = {symbol: genes.resolve(symbol) for symbol in symbols.unique()}
    taken = {resolution.id for resolution in found.values()}

    def unshared(symbol: str) -> str:
        if found[symbol].status != "ambiguous":
            return symbol
        free = [gene for gene in genes.candidates(symbol) if gene not in taken]
        return genes.label(genes.position[free[0]]) if len(free) == 1 else symbol

    return by_value(symbols, unshared)


def _note_missing_x(measured: Iterable[str], genes: GeneIndex, report: Report) -> None:
    chromosomes = genes.genes["chromosome"]
    if "X" in chromosomes and not any(chromosomes[genes.position[gene]] == "X" for gene in measured):
        report.note("it has no gene of chromosome X, as gnomAD 4.0 and 4.1 have none, so those count as average")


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
    names = {"entrez": ["".join(cells[1:2]) for cells in rows.values()], "xref": list(map(_orthologue, rows.values()))}
    return pd.DataFrame(names, index=list(rows), dtype=object), marks.astype(np.float64)


def _orthologue(cells: list[str]) -> list[str]:
    """The mouse gene's symbol stands before its MGI id."""
    pairs = ([MOUSE_SYMBOL + symbol, mgi_id] for symbol, mgi_id in pairwise(cells) if mgi_id.startswith("MGI:"))
    return next(pairs, [])
