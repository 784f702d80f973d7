"""HPO's annotations of diseases, and its files of their genes."""

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import by_value
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.report import REPEAT
from kg.loaders.reading.table import Table

HPO_KINDS = {"MENDELIAN": "established", "POLYGENIC": "susceptibility"}


def _gene_pairs(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """These files repeat a pair for each of the disease's terms."""
    cells = table.read(lambda chunk: table.report.skip(chunk, chunk.duplicated(), REPEAT), without=["term"])
    if "type" not in cells:
        return cells
    table.publisher = "HPO genes_to_disease"  # HPO's other gene files lack the diseases that have no annotations
    return cells.assign(kind=by_value(cells["type"], lambda kind: HPO_KINDS.get(kind.upper(), "")))


HPO_ANNOTATIONS = Layout(
    "HPO's phenotype.hpoa",
    ("annotations", "phenotypes"),
    "HPO",
    {
        "phenotype": "databaseid",
        "name": "diseasename",
        "qualifier": "qualifier",
        "term": "hpoid",
        "reference": "reference",
        "frequency": "frequency",
        "aspect": "aspect",
    },
    ("phenotype", "term", "qualifier", "aspect"),
)
HPO_GENES = Layout(
    "an HPO gene file",
    ("associations",),
    "HPO",
    {
        "entrez": "ncbigeneid (format)?entrezgeneid",
        "symbol": "(entrez)?genesymbol",
        "phenotype": "diseaseid(forlink)?",
        "term": "(format)?hpo(term)?id",
        "type": "associationtype",
    },
    ("entrez", "phenotype", "term type"),
    converters={"associations": _gene_pairs},
)
