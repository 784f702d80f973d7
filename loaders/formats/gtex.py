"""GTEx's median expression of each gene in each tissue."""

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import numbers
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.opening import split
from kg.loaders.reading.profile_rows import ProfileRows
from kg.loaders.reading.table import Table


def _expression(table: Table, genes: GeneIndex) -> ProfileRows:
    """Each column of numbers is a tissue."""
    header, rows = split(table.preamble.rstrip("\n").rpartition("\n")[2], table.separator), dict(table.rows())
    table.report.rows = len(rows)
    cells = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    cells = cells.reindex(columns=range(len(header))).fillna("")
    names = {name: table.positions[name] for name in ("ensembl", "symbol")}
    others = [at for at, name in enumerate(header) if name and at not in names.values()]
    values = pd.DataFrame({header[at]: numbers(cells[at], table.source.name) for at in others})
    tissues = values.loc[:, values.notna().mean() > 0.5].clip(lower=0)
    gene_columns = pd.DataFrame({name: cells[at] for name, at in names.items()})
    return ProfileRows("expression", gene_columns, tissues, size=tissues.sum(axis=1))


GTEX = Layout(
    "GTEx's median expression by tissue",
    ("profiles",),
    "GTEx",
    {"ensembl": "name geneid", "symbol": "description genename", "tissue": "adiposesubcutaneous"},
    ("ensembl", "symbol", "tissue"),
    converters={"profiles": _expression},
)
