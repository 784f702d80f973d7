"""HPRD's files, which have no headers."""

from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import CELL, REST

HPRD_MAPPINGS = Layout(
    "HPRD's id mappings",
    ("mappings", "genes"),
    "HPRD",
    row=rf"\d{{1,5}}\t{CELL}\t(-|[A-Z]{{1,2}}_?\d+(\.\d+)?)\t{CELL}\t(-|\d+)\t(-|\d{{6}}.*)\t{CELL}\t.*",
    positions={"hprd": 0, "symbol": 1, "refseq": 3, "entrez": 4, "omim": 5, "uniprot": 6, "name": 7},
)
HPRD = Layout(
    "HPRD's binary interactions",
    ("interactions",),
    "HPRD",
    row=rf"{CELL}\t\d{{1,5}}\t{CELL}\t{CELL}\t\d{{1,5}}\t({CELL}\t(in vi|yeast)|[NX]P_\d){CELL}{REST}",
    positions={"symbol_a": 0, "hprd_a": 1, "symbol_b": 3, "hprd_b": 4},
)
