"""Gene-phenotype associations, from any of their publishers or a plain table."""

import re

import pandas as pd

from kg.loaders.association_kinds import KINDS
from kg.loaders.formats import curations
from kg.loaders.formats.orphanet import is_xml, read_orphanet
from kg.loaders.formats.plain import ASSOCIATION_LISTS
from kg.loaders.formats.registry import open_table
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.reading.cells import by_value, date_in, text_or_none
from kg.loaders.reading.edges import share_numeric, with_weights
from kg.loaders.reading.report import InputError, Parsed
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table


def read_associations(source: Source, genes: GeneIndex, phenotypes: PhenotypeIndex) -> Parsed:
    """The columns `gene`, `symbol`, `phenotype`, `name`, `weight`, `kind` and `grade`, a row per pair."""
    if is_xml(source):
        rows, report, stated = read_orphanet(source)
        publisher, date = "Orphanet", date_in(stated)
    else:
        table = open_table(source, "associations")
        rows = table.layout.converters.get("associations", _plain_rows)(table, genes)
        report, publisher, date = table.report, table.publisher, table.stated_date()
    rows = curations.with_kinds(rows) if "grade" in rows else rows
    rows = with_weights(rows, report)
    rows = genes.attach(rows, report)
    if publisher == "table":
        _refuse_genes_as_phenotypes(rows, genes, source.name)
    rows = phenotypes.attach(rows, report)
    if publisher != "table" and genes.closed:
        report.excuse_unknown_genes()
    if publisher != "table" and phenotypes.closed:
        report.excuse_unknown_phenotypes()
    genes.check_mostly_known(set(rows["id"]), source.name)
    kinds = by_value(rows["kind"], lambda kind: kind.lower() or "unspecified") if "kind" in rows else "unspecified"
    rows = rows.assign(kind=kinds)
    rows = report.lose(rows, ~rows["kind"].isin(KINDS), f"a kind that is none of {', '.join(KINDS)}", rows["kind"])
    pairs = pd.DataFrame(
        {
            "gene": rows["id"],
            "phenotype": rows["phenotype"],
            "strength": by_value(rows["kind"], KINDS.index, int),
            **{column: rows[column] for column in ("weight", "kind")},
            **{
                column: by_value(rows[column], text_or_none) if column in rows else None
                for column in ("name", "symbol", "grade")
            },
        }
    )
    order = ["gene", "phenotype", "strength", "weight", "grade", "name"]
    pairs = report.without_repeats(pairs.sort_values(order, ascending=[key != "weight" for key in order]), order[:2])
    return Parsed(pairs.drop(columns="strength"), report, publisher, date)


def _plain_rows(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """A column of grades decides the kinds, also if it is headed like a weight, as `confidence` is."""
    cells = table.read()
    if "grade" in cells and re.search("(?i)gel.?status|confidence.?level", table.preamble):
        cells = curations.with_colours(cells)
    for column in ("grade", "weight", "kind"):
        if column in cells and curations.are_grades(cells[column]):
            return cells.drop(columns=column).assign(grade=cells[column])
    cells = cells.drop(columns="grade", errors="ignore")
    if table.layout in ASSOCIATION_LISTS and share_numeric(cells["weight"]) < 0.5:
        return cells.drop(columns="weight")
    return cells


def _refuse_genes_as_phenotypes(rows: pd.DataFrame, genes: GeneIndex, file: str) -> None:
    """OMIM numbers its genes as it does its phenotypes."""
    is_own = by_value(rows["phenotype"], lambda text: genes.resolve(text, "OMIM").id or "") == rows["id"]
    own = rows["phenotype"][is_own]
    if len(own) > max(len(rows) / 2, 1):
        raise InputError(
            f"{file}, line {own.index[0]}: {own.iloc[0]!r} is the gene's own number; "
            "the table needs a column of phenotypes, such as disease_id."
        )
