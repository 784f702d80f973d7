"""The GWAS Catalog's table of associations."""

import re

from kg.loaders.reading.cells import BLANKS
from kg.loaders.reading.layout import Layout

NO_GENE = re.compile(r"(?i)intergenic|NR|no mapped genes?|pseudogene|genes?|unknown|desert|other genes")


GENOME_WIDE_SIGNIFICANCE = 5e-8
GWAS_CATALOG = Layout(
    "a GWAS Catalog export",
    ("gene sets", "loci"),
    "GWAS Catalog",
    {
        "trait": "diseasetrait traitname",
        "mapped_trait": "mappedtrait efotraits",
        "reported": "reportedgenes",
        "mapped": "mappedgenes?",
        "p_value": "pvalue",
        "trait_uri": "mappedtraituri",
        "date": "date",
        "publication": "pubmedid",
        "study": "studyaccession",
        "region": "region",
    },
    ("trait", "mapped", "p_value"),
)


def gwas_genes(cell: str) -> list[str]:
    """The genes in a cell of the Catalog, which joins flanking genes by ` - ` and interacting ones by ` x `."""
    names = (name.strip() for name in re.split(r"[,;]| - | x ", cell))
    return [name for name in names if name not in BLANKS and not NO_GENE.fullmatch(name)]
