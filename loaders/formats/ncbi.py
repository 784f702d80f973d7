"""NCBI's gene_info, gene2go and gene2pubmed."""

from kg.loaders.reading.layout import Layout

GENE_INFO = Layout(
    "NCBI's gene_info",
    ("genes", "mappings"),
    "NCBI",
    {
        "taxon": "taxid",
        "entrez": "geneid",
        "symbol": "symbol",
        "official": "symbolfromnomenclatureauthority",
        "aliases": "synonyms",
        "xrefs": "dbxrefs",
        "location": "chromosome",
        "name": "description",
        "type": "typeofgene",
        "modified": "modificationdate",
    },
    ("taxon", "entrez", "symbol", "xrefs"),
)
GENE2GO = Layout(
    "NCBI's gene2go",
    ("functions",),
    "GO",
    {
        "taxon": "taxid",
        "entrez": "geneid",
        "function": "goid",
        "evidence": "evidence",
        "qualifier": "qualifier",
        "name": "goterm",
    },
    ("entrez", "function", "evidence"),
)
GENE2PUBMED = Layout(
    "NCBI's gene2pubmed",
    ("literature",),
    "NCBI",
    {"taxon": "taxid", "entrez": "geneid", "paper": "pubmedid"},
    ("taxon", "entrez", "paper"),
)
