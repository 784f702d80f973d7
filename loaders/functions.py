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

SAMPLED_SETS = 200


def read_functions(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `gene`, `function` and `name`. `source` names the collection where the file shows which it is."""
    table = Table.open(source, "functions")
    report = table.report
    if table.layout is layouts.HGNC:
        rows = _gene_groups(table.read(), report)
    elif not table.columns:
        rows = gmt_members(table, genes)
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


def gmt_members(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """A row per member. A set's second cell is its id if it looks like one, and its name if the first is empty."""
    rows = list(table.rows())
    first_member = 1 if _lacks_descriptions([cells for _, cells in rows[:SAMPLED_SETS]], genes) else 2
    members = []
    for line, cells in rows:
        description = "".join(cells[1:first_member])
        name = cells[0] or description
        is_id = re.fullmatch(r"R-[A-Z]{3}-\d+|GO:\d+|WP\d+|hsa\d+", description)
        members += [(line, description if is_id else name, name, gene) for gene in cells[first_member:] if gene]
    table.report.rows = len(members)
    if first_member == 1:
        table.report.note("its sets have no descriptions, so each line's second cell is read as a gene")
    return pd.DataFrame(members, columns=["line", "function", "name", "gene"], dtype=object).set_index("line")


def _lacks_descriptions(rows: list[list[str]], genes: GeneIndex) -> bool:
    """A description may be a count, or repeat the name of a set that is called after a gene."""

    def is_member(name: str, second: str, third: str) -> bool:
        is_like_the_next = second.isdigit() == third.isdigit()
        found = genes.resolve(second)
        is_gene = found.status == "used" or (found.usable and second.isupper()) or genes.resolve_mouse(second).usable
        return bool(name) and second != name and is_like_the_next and is_gene

    return 2 * sum(is_member(cells[0], cells[1], cells[-1]) for cells in rows if len(cells) > 1) >= len(rows)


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
