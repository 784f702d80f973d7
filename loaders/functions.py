"""Gene functions: GO annotations (GAF, gene2go), pathways (GMT) and HGNC's gene groups."""

import re

import pandas as pd

from loaders import layouts
from loaders.cells import by_value, is_human, matches, text_or_none
from loaders.gene_index import GeneIndex
from loaders.ids import term_id
from loaders.report import Parsed, Report
from loaders.source import Source
from loaders.table import Table


def read_functions(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `gene`, `function` and `name`. `source` names the collection where the file shows which it is."""
    table = Table.open(source, "functions")
    report = table.report
    if table.layout is layouts.HGNC:
        rows = _gene_groups(table.read(), report)
    elif not table.columns:
        rows = gmt_members(table)
    else:
        rows = table.read(lambda chunk: _positive_and_human(chunk, report))
    rows = report.lose(rows, rows["function"] == "", "no function", rows.iloc[:, 0])
    rows = genes.attach(rows, report, may_add=False)
    if genes.closed:
        report.excuse_unknown_genes()
    ids = by_value(rows["function"], lambda text: term_id(text) or text)
    names = by_value(rows["name"], text_or_none) if "name" in rows else None
    frame = report.without_repeats(
        pd.DataFrame({"gene": rows["id"], "function": ids, "name": names}), ["gene", "function"]
    )
    collections = {"GO": "^GO:", "Reactome": "^R-HSA-", "HGNC": "^HGNC.GROUP:"}
    found = (name for name, prefix in collections.items() if len(ids) and matches(ids, prefix).all())
    return Parsed(frame, report, next(found, source.name.split(".")[0]), table.stated_date())


def gmt_members(table: Table) -> pd.DataFrame:
    """A row per member. A set's second cell is its id if it looks like one, and its name if the first is empty."""
    members = []
    for line, (name, *rest) in table.rows():
        description = "".join(rest[:1])
        name = name or description
        is_id = re.fullmatch(r"R-[A-Z]{3}-\d+|GO:\d+|WP\d+|hsa\d+", description)
        members += [(line, description if is_id else name, name, gene) for gene in rest[1:] if gene]
    table.report.rows = len(members)
    return pd.DataFrame(members, columns=["line", "function", "name", "gene"], dtype=object).set_index("line")


def _positive_and_human(chunk: pd.DataFrame, report: Report) -> pd.DataFrame:
    if "taxon" in chunk:
        chunk = report.skip(chunk, ~is_human(chunk["taxon"]), "another species")
    if "qualifier" in chunk:
        chunk = report.skip(chunk, matches(chunk["qualifier"], r"^NOT\b"), "a NOT annotation")
    if "evidence" in chunk:
        chunk = report.skip(chunk, matches(chunk["evidence"], "^ND$"), "no biological data (ND)")
    return chunk


def _gene_groups(cells: pd.DataFrame, report: Report) -> pd.DataFrame:
    cells = cells.reindex(columns=["entrez", "hgnc", "groups", "group_ids"], fill_value="")
    cells = report.skip(cells, cells["group_ids"] == "", "a gene in no group")
    members = [
        (line, entrez, hgnc, f"HGNC.GROUP:{number.strip()}", name.strip())
        for line, entrez, hgnc, names, numbers in cells.itertuples()
        for name, number in zip([*names.split("|"), *[""] * numbers.count("|")], numbers.split("|"), strict=False)
    ]
    report.rows += len(members) - len(cells)
    return pd.DataFrame(members, columns=["line", "entrez", "hgnc", "function", "name"], dtype=object).set_index("line")
