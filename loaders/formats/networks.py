"""The formats in which databases and Cytoscape exchange interactions."""

from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import CELL, CURIES, DECIMAL, DISEASE, ID, REST

BIOGRID = Layout(
    "BioGRID tab3",
    ("interactions",),
    "BioGRID",
    {
        "entrez_a": "entrezgeneinteractora",
        "entrez_b": "entrezgeneinteractorb",
        "taxon_a": "organism(id)?interactora",
        "taxon_b": "organism(id)?interactorb",
        "system": "experimentalsystemtype",
    },
    ("entrez_a", "entrez_b", "taxon_a", "taxon_b", "system"),
    marks=("biogridinteractionid",),
)
MITAB = Layout(
    "PSI-MITAB",
    ("interactions",),
    "PSI-MITAB",
    row=rf"{CURIES}\t{CURIES}(\t{CELL}){{7}}\t(taxid:{CELL}|-)\t(taxid:{CELL}|-){REST}",
    positions={"id_a": 0, "id_b": 1, "ids_a": 2, "ids_b": 3, "taxon_a": 9, "taxon_b": 10, "score": 14, "negative": 35},
)
SIF = Layout(
    "SIF", ("interactions", "similarity"), row=rf"{ID}\t[^\t]+(\t{ID})+", file_name=r"\.sif\b", is_telling=True
)
NAMED_SIF = Layout(
    "SIF", ("interactions",), row=rf"{ID}\t(?-i:pp|pd|[a-z]+[-_ ](with|of|to))(\t{ID})+", is_telling=True
)
SIMILARITY_SIF = Layout(
    "SIF",
    ("similarity",),
    row=rf"{DISEASE}\t{DECIMAL}\t{DISEASE}",
    positions={"phenotype_a": 0, "weight": 1, "phenotype_b": 2},
    is_telling=True,
)
