"""Gene functions: GO annotations (GAF, gene2go), pathways (GMT), HGNC's gene groups and MGI's mouse phenotypes."""

import pandas as pd

from kg.loaders.formats.registry import open_table
from kg.loaders.ids.forms import term_id
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import by_value, is_human, matches, text_or_none
from kg.loaders.reading.report import Parsed, Report
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table


def read_functions(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `gene`, `function` and `name`. `source` names the collection where the file shows which it is."""
    table = open_table(source, "functions")
    report = table.report
    rows = table.layout.converters.get("functions", _annotations)(table, genes)
    rows = report.lose(rows, rows["function"] == "", "no function", rows.iloc[:, 0])
    rows = genes.attach(rows, report, may_add=False)
    if genes.closed:
        report.excuse_unknown_genes()
    ids = by_value(rows["function"], lambda text: term_id(text) or text)
    names = by_value(rows["name"], text_or_none) if "name" in rows else None
    frame = report.without_repeats(
        pd.DataFrame({"gene": rows["id"], "function": ids, "name": names}), ["gene", "function"]
    )
    collections = {"GO": "^GO:", "Reactome": "^R-HSA-", "HGNC": "^HGNC.GROUP:", "MGI": "^MP:"}
    found = (name for name, prefix in collections.items() if len(ids) and matches(ids, prefix).all())
    return Parsed(frame, report, next(found, source.name.split(".")[0]), table.stated_date())


def _annotations(table: Table, genes: GeneIndex) -> pd.DataFrame:
    return table.read(lambda chunk: _positive_and_human(chunk, table.report))


def _positive_and_human(chunk: pd.DataFrame, report: Report) -> pd.DataFrame:
    if "taxon" in chunk:
        chunk = report.skip(chunk, ~is_human(chunk["taxon"]), "another species")
    if "qualifier" in chunk:
        chunk = report.skip(chunk, matches(chunk["qualifier"], r"^NOT\b"), "a NOT annotation")
    if "evidence" in chunk:
        chunk = report.skip(chunk, matches(chunk["evidence"], "^ND$"), "no biological data (ND)")
    return chunk
