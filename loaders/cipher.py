"""CIPHER's files name genes and phenotypes by their row in two lists that lie beside them."""

import pandas as pd

from loaders.report import InputError
from loaders.source import Source
from loaders.table import Table

LISTS = {"genes": ("inter_gene", "hprd"), "phenotypes": ("inter_phenotype", "phenotype")}


def numbered_pairs(table: Table, first_kind: str, columns: list[str]) -> pd.DataFrame:
    """A row's first number paired with each gene number after it, both turned into ids."""
    first, genes = _ids_by_number(table.source, first_kind), _ids_by_number(table.source, "genes")
    pairs = [
        (line, first.get(cells[0], f"row {cells[0]}"), genes.get(cell, f"row {cell}"))
        for line, cells in table.rows()
        for cell in cells[1:]
    ]
    table.report.rows = len(pairs)
    return pd.DataFrame(pairs, columns=["line", *columns], dtype=object).set_index("line")


def _ids_by_number(source: Source, kind: str) -> dict[str, str]:
    stem, column = LISTS[kind]
    path = min(source.path.parent.glob(f"{stem}.*"), default=None)
    if path is None:
        raise InputError(f"{source.name} holds row numbers of CIPHER's {stem}.txt: put that file beside it.")
    cells = Table.open(Source(path), kind).read()
    if "number" not in cells:
        raise InputError(f"{path.name}, line 1: this is not CIPHER's numbered list of {kind}.")
    return dict(zip(cells["number"], cells[column], strict=True))
