"""Numbers that describe each gene: its expression by tissue, its constraint, and its mouse phenotypes."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from kg.loaders.formats.registry import open_table
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import Cells, by_value
from kg.loaders.reading.profile_rows import ProfileRows
from kg.loaders.reading.report import InputError, Parsed, Report
from kg.loaders.reading.source import Source

MAX_COLUMNS = 500


@dataclass
class Profiles(Parsed):
    """MGI's table also gives `orthologues`: each gene's `id`, with a mouse symbol or MGI id as its `xref`."""

    orthologues: pd.DataFrame | None = None


def read_profiles(source: Source, genes: GeneIndex) -> Profiles:
    """A row of numbers per gene, indexed by its id. `source` is the kind: expression, constraint or mouse."""
    table = open_table(source, "profiles")
    rows: ProfileRows = table.layout.converters["profiles"](table, genes)
    report, kind, names, values = table.report, rows.kind, rows.names, rows.values
    if not 0 < values.shape[1] <= MAX_COLUMNS:
        raise InputError(f"{source.name} has {values.shape[1]:,} columns of numbers: a profile has 1 to {MAX_COLUMNS}.")
    names = report.lose(names, values.isna().any(axis=1), "a value is missing or no number", names.iloc[:, 0])
    if "symbol" in names:
        names = names.assign(symbol=_unshared_symbols(names["symbol"], genes))
    names = genes.attach(names, report, may_add=False)
    report.excuse_unknown_genes()
    if rows.size is None:
        # A gene with two orthologues has the phenotypes of both.
        frame = values.loc[names.index].groupby(names["id"]).max()
    else:
        # Of a gene's rows, the one that names it most directly, and then the longest or most expressed.
        order = names.assign(how=genes.directness(names), size=-rows.size).sort_values(["how", "size"], kind="stable")
        best = order.drop_duplicates("id")
        frame = values.loc[best.index].set_axis(pd.Index(best["id"])).sort_index()
    report.without_repeats(names, ["id"])
    if kind == "constraint":
        _note_missing_x(frame.index, genes, report)
    orthologues = names[["id", "xref"]].explode("xref").dropna() if "xref" in names else None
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
