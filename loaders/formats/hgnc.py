"""HGNC's complete set of genes, which also holds their groups."""

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import GENE
from kg.loaders.reading.table import Table


def _gene_groups(table: Table, genes: GeneIndex) -> pd.DataFrame:
    report = table.report
    cells = table.read().reindex(columns=["entrez", "hgnc", "groups", "group_ids"], fill_value="")
    cells = report.skip(cells, cells["group_ids"] == "", "a gene in no group")
    members = [
        (line, entrez, hgnc, f"HGNC.GROUP:{number.strip()}", name.strip())
        for line, entrez, hgnc, names, numbers in cells.itertuples()
        for name, number in zip([*names.split("|"), *[""] * numbers.count("|")], numbers.split("|"), strict=False)
    ]
    report.rows += len(members) - len(cells)
    return pd.DataFrame(members, columns=["line", "entrez", "hgnc", "function", "name"], dtype=object).set_index("line")


HGNC = Layout(
    "HGNC's complete set",
    ("genes", "functions", "mappings"),
    "HGNC",
    {
        **{column: GENE[column] for column in ("hgnc", "entrez", "ensembl", "symbol", "uniprot")},
        "name": "(approved)?name",
        "type": "locusgroup",
        "status": "status",
        "location": "location chromosome",
        "aliases": "aliassymbols?",
        "previous": "prev(ious)?symbols?",
        "omim": "omimid",
        "modified": "datemodified",
        "groups": "gene(group|family)",
        "group_ids": "gene(group|family)id",
    },
    ("hgnc", "symbol", "status", "previous"),
    converters={"functions": _gene_groups},
)
