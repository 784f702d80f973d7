"""Phenotype tables: OMIM's mimTitles, CIPHER's list and plain ones."""

from kg.loaders.formats.registry import open_table
from kg.loaders.ids.forms import phenotype_id
from kg.loaders.reading.cells import by_value, matches, text_or_none
from kg.loaders.reading.report import Parsed
from kg.loaders.reading.source import Source


def read_phenotypes(source: Source) -> Parsed:
    """The columns `id` and `name`."""
    table = open_table(source, "phenotypes")
    report, cells = table.report, table.read()
    if "prefix" in cells:
        cells = report.skip(cells, matches(cells["prefix"], "Asterisk"), "a gene")
        cells = report.skip(cells, matches(cells["prefix"], "Caret"), "moved or removed")
    names = by_value(cells["name"], text_or_none) if "name" in cells else None
    cells = cells.assign(id=by_value(cells["phenotype"], phenotype_id), name=names)
    cells = report.lose(cells, cells["id"].isna(), "no OMIM or ORPHA id", cells["phenotype"])
    return Parsed(report.without_repeats(cells, ["id"])[["id", "name"]], report, table.publisher)
