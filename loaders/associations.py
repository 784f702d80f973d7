"""Gene-phenotype associations, from any of their publishers or a plain table."""

import re

import pandas as pd

from loaders import grades, layouts, omim
from loaders.cells import by_value, date_in, text_or_none
from loaders.cipher import numbered_pairs
from loaders.edges import share_numeric, with_weights
from loaders.gene_index import GeneIndex
from loaders.kinds import KINDS
from loaders.orphanet import is_xml, read_orphanet
from loaders.phenotype_index import PhenotypeIndex
from loaders.report import REPEAT, InputError, Parsed
from loaders.source import Source
from loaders.table import Table

HPO_KINDS = {"MENDELIAN": "established", "POLYGENIC": "susceptibility"}


def read_associations(source: Source, genes: GeneIndex, phenotypes: PhenotypeIndex) -> Parsed:
    """The columns `gene`, `symbol`, `phenotype`, `name`, `weight`, `kind` and `grade`, a row per pair."""
    if is_xml(source):
        rows, report, stated = read_orphanet(source)
        publisher, date = "Orphanet", date_in(stated)
    else:
        table = Table.open(source, "associations")
        rows, report, date = _rows(table, genes), table.report, table.stated_date()
        publisher = _publisher(table, rows)
    rows = grades.with_kinds(rows) if "grade" in rows else rows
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
    return Parsed(pairs.drop(columns="strength"), report, publisher or "table", date)


def _rows(table: Table, genes: GeneIndex) -> pd.DataFrame:
    layout, report = table.layout, table.report
    if layout is layouts.CIPHER_ASSOCIATIONS:
        return numbered_pairs(table, "phenotypes", ["phenotype", "hprd"])
    if layout is layouts.HPO_GENES:
        # These files repeat a pair for each of the disease's terms.
        cells = table.read(lambda chunk: report.skip(chunk, chunk.duplicated(), REPEAT), without=["term"])
        if "type" not in cells:
            return cells
        return cells.assign(kind=by_value(cells["type"], lambda kind: HPO_KINDS.get(kind.upper(), "")))
    cells = table.read()
    if "entries" in cells:
        return omim.from_entries(cells, report, genes)
    if layout is layouts.MIM2GENE_MEDGEN:
        return omim.from_medgen(cells, report)
    if layout is layouts.PANELAPP:
        return grades.from_panelapp(cells, report)
    if layout.publisher:
        return grades.from_curations(cells, report)
    return _plain_rows(cells, table)


def _plain_rows(cells: pd.DataFrame, table: Table) -> pd.DataFrame:
    """A column of grades decides the kinds, also if it is headed like a weight, as `confidence` is."""
    if "grade" in cells and re.search("(?i)gel.?status|confidence.?level", table.preamble):
        cells = grades.with_colours(cells)
    for column in ("grade", "weight", "kind"):
        if column in cells and grades.are_grades(cells[column]):
            return cells.drop(columns=column).assign(grade=cells[column])
    cells = cells.drop(columns="grade", errors="ignore")
    if table.layout in layouts.ASSOCIATION_LISTS and share_numeric(cells["weight"]) < 0.5:
        return cells.drop(columns="weight")
    return cells


def _publisher(table: Table, rows: pd.DataFrame) -> str:
    """The default source. Two files are one source only if each could be the other's next release."""
    if table.layout is layouts.HPO_GENES and "type" in table.columns:
        return "HPO genes_to_disease"  # HPO's other gene files lack the diseases that have no annotations
    if table.layout is layouts.PANELAPP and "panel" in rows and len(rows):
        return f"PanelApp {rows['panel'].iloc[0]}"[:100].strip()
    return table.layout.publisher if table.layout.publisher not in (None, "CIPHER") else "table"


def _refuse_genes_as_phenotypes(rows: pd.DataFrame, genes: GeneIndex, file: str) -> None:
    """OMIM numbers its genes as it does its phenotypes."""
    is_own = by_value(rows["phenotype"], lambda text: genes.resolve(text, "OMIM").id or "") == rows["id"]
    own = rows["phenotype"][is_own]
    if len(own) > max(len(rows) / 2, 1):
        raise InputError(
            f"{file}, line {own.index[0]}: {own.iloc[0]!r} is the gene's own number; "
            "the table needs a column of phenotypes, such as disease_id."
        )
