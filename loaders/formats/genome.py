"""The formats of genome annotation: BED, GTF and GFF3."""

import re

import numpy as np
import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import (
    CELL,
    ID,
    REST,
)
from kg.loaders.reading.report import Report
from kg.loaders.reading.table import Table

GENE_ATTRIBUTES = {
    "ensembl": re.compile(r"ENSG\d{11}"),
    "entrez": re.compile(r"(?<=GeneID:)\d+"),
    "symbol": re.compile(r'(?:(?<=gene_name[ =])|(?<=\bName=)|(?<=\bgene ))"?([^";]+)'),
}


def _gene_features(table: Table, genes: GeneIndex) -> pd.DataFrame:
    return table.read(lambda chunk: _genes_of_gtf(chunk, table.report))


def _genes_of_gtf(features: pd.DataFrame, report: Report) -> pd.DataFrame:
    genes = report.skip(features, ~features["feature"].isin(["gene", "ncRNA_gene", "pseudogene"]), "not a gene")

    def attribute(pattern: re.Pattern[str]) -> list[str]:
        return [found[found.lastindex or 0] if (found := pattern.search(text)) else "" for text in genes["attributes"]]

    ids = {name: np.array(attribute(pattern), dtype=object) for name, pattern in GENE_ATTRIBUTES.items()}
    return genes.drop(columns="attributes").assign(**ids)


BED = Layout(
    "BED",
    ("positions",),
    row=rf"chr\w+(\t\d[\d,. E+]*){{2}}\t{ID}{REST}",
    positions={"chromosome": 0, "start": 1, "end": 2, "gene": 3},
    is_telling=True,
)
GTF = Layout(
    "GTF or GFF3",
    ("positions",),
    "GTF",
    row=rf"{ID}\t[^\t]+\t\w+\t\d+\t\d+\t{CELL}\t[-+.?]\t[.012]\t.*(gene_id|ID=|Parent=).*",
    positions={"chromosome": 0, "feature": 2, "start": 3, "end": 4, "attributes": 8},
    converters={"positions": _gene_features},
)
