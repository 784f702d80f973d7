"""CIPHER's files name genes and phenotypes by their row in two lists that lie beside them."""

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import CELL, WORDS
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table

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
    table = Table.recognise(Source(path), kind, (CIPHER_GENES, CIPHER_PHENOTYPES))
    if table is None:
        raise InputError(f"{path.name}, line 1: this is not CIPHER's numbered list of {kind}.")
    cells = table.read()
    return dict(zip(cells["number"], cells[column], strict=True))


def _associations(table: Table, genes: GeneIndex) -> pd.DataFrame:
    table.publisher = "table"
    return numbered_pairs(table, "phenotypes", ["phenotype", "hprd"])


CIPHER_GENES = Layout(
    "CIPHER's gene list",
    ("genes",),
    row=rf"\d+\t\d{{5}}\t{CELL}\t(-|[A-Z]{{2,3}}_?\d+(\.\d+)?)\t{CELL}",
    positions={"number": 0, "hprd": 1, "uniprot": 2, "refseq": 3, "symbol": 4},
    is_telling=True,
)
CIPHER_PHENOTYPES = Layout(
    "CIPHER's phenotype list",
    ("phenotypes",),
    row=rf"\d{{1,4}}\t\d{{6}}\t{WORDS}",
    positions={"number": 0, "phenotype": 1, "name": 2},
    is_telling=True,
)
CIPHER_INTERACTIONS = Layout(
    "CIPHER's interactions", ("interactions",), "CIPHER", row=r"\d+\t\d+", file_name="inner_ppi"
)
CIPHER_ASSOCIATIONS = Layout(
    "CIPHER's associations",
    ("associations",),
    "CIPHER",
    row=r"\d+(\t\d+)+",
    file_name="inner_phenotype_gene",
    converters={"associations": _associations},
)
