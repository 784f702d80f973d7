"""Phenotype tables: OMIM's mimTitles, CIPHER's list and plain ones."""

from loaders.cells import by_value, matches, text_or_none
from loaders.ids import phenotype_id
from loaders.report import Parsed
from loaders.source import Source
from loaders.table import Table


def read_phenotypes(source: Source) -> Parsed:
    """The columns `id` and `name`."""
    table = Table.open(source, "phenotypes")
    report, cells = table.report, table.read()
    if "prefix" in cells:
        cells = report.skip(cells, matches(cells["prefix"], "Asterisk"), "a gene")
        cells = report.skip(cells, matches(cells["prefix"], "Caret"), "moved or removed")
    names = by_value(cells["name"], text_or_none) if "name" in cells else None
    cells = cells.assign(id=by_value(cells["phenotype"], phenotype_id), name=names)
    cells = report.lose(cells, cells["id"].isna(), "no OMIM or ORPHA id", cells["phenotype"])
    return Parsed(report.without_repeats(cells, ["id"])[["id", "name"]], report, table.layout.publisher or "table")
