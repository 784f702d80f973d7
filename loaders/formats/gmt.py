"""GMT, which has a gene set on each line."""

import re

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import (
    CELL,
    ID,
)
from kg.loaders.reading.table import Table

SAMPLED_SETS = 200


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


GMT = Layout(
    "GMT",
    ("functions", "gene sets"),
    row=rf"[^\t]+\t{CELL}(\t[^\t]*)+",
    file_name=r"\.gmt\b",
    converters={"functions": gmt_members},
)
UNNAMED_GMT = Layout(
    "GMT",
    ("functions", "gene sets"),
    row=rf"(\t[^\t]+|[^\t]+\t(https?://{CELL}|R-[A-Z]{{3}}-\d+|GO:\d+|na))(\t{ID})+",
    converters={"functions": gmt_members},
)
