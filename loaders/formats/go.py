"""The Gene Ontology's annotation file."""

from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import CELL

GAF = Layout(
    "GAF",
    ("functions",),
    "GO",
    row=rf"\w+\t[^\t]+\t{CELL}\t{CELL}\tGO:\d{{7}}(\t{CELL}){{7}}\t[^\t]*taxon:.*",
    positions={"gene": 1, "symbol": 2, "qualifier": 3, "function": 4, "evidence": 6, "taxon": 12},
)
