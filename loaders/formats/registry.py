"""Every format of table that genekg knows. A new one gets a line here."""

from kg.loaders.formats import (
    cipher,
    curations,
    genome,
    gistic,
    gmt,
    gnomad,
    go,
    gtex,
    gwas_catalog,
    hgnc,
    hpo,
    hprd,
    mgi,
    mimminer,
    mondo,
    ncbi,
    networks,
    omim,
    plain,
    string,
)
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table

# The first that fits is taken, so a narrower layout stands before a wider one.
LAYOUTS = (
    hgnc.HGNC,
    ncbi.GENE_INFO,
    omim.MIM2GENE_MEDGEN,
    omim.MIM2GENE,
    string.STRING_INFO,
    string.STRING_ALIASES,
    mondo.SSSOM,
    hpo.HPO_ANNOTATIONS,
    networks.BIOGRID,
    hpo.HPO_GENES,
    omim.MORBIDMAP,
    omim.GENEMAP2,
    curations.GENCC,
    curations.CLINGEN,
    curations.G2P,
    curations.PANELAPP,
    ncbi.GENE2GO,
    ncbi.GENE2PUBMED,
    gwas_catalog.GWAS_CATALOG,
    gistic.GISTIC_LESIONS,
    gistic.GISTIC,
    gtex.GTEX,
    gnomad.GNOMAD,
    mgi.MOUSE_MODELS,
    mgi.MOUSE_PHENOTYPES,
    hprd.HPRD_MAPPINGS,
    omim.MIM_TITLES,
    networks.MITAB,
    hprd.HPRD,
    omim.HEADLESS_MORBIDMAP,
    go.GAF,
    genome.GTF,
    cipher.CIPHER_INTERACTIONS,
    cipher.CIPHER_ASSOCIATIONS,
    plain.EDGE_TABLE,
    plain.SIMILARITY_TABLE,
    plain.CASES,
    plain.ASSOCIATION_TABLE,
    plain.ANNOTATION_TABLE,
    plain.POSITIONS,
    plain.FUNCTION_TABLE,
    plain.PHENOTYPE_TABLE,
    plain.GENE_TABLE,
    cipher.CIPHER_GENES,
    cipher.CIPHER_PHENOTYPES,
    networks.SIMILARITY_SIF,
    gmt.GMT,
    gmt.UNNAMED_GMT,
    networks.SIF,
    networks.NAMED_SIF,
    genome.BED,
    plain.SIMILARITY_LIST,
    mimminer.MIMMINER,
    *plain.ASSOCIATION_LISTS,
    plain.PHENOTYPE_LIST,
    plain.EDGE_LIST,
)
EXPECTED = {
    "genes": "an id column (entrez_id, hgnc_id, ensembl_id or hprd_id) and a symbol column",
    "phenotypes": "the columns mim and name",
    "mappings": "Mondo's SSSOM file, OMIM's mim2gene, STRING's protein.info or aliases, or HPRD's id mappings",
    "positions": "GTF, BED, or a gene column with chromosome, start and end",
    "interactions": "the columns gene_a, gene_b and optionally weight",
    "similarity": "the columns mim_a, mim_b and similarity",
    "associations": "a gene column (entrez_id, symbol…) and a phenotype column (mim, disease_id…)",
    "annotations": "HPO's phenotype.hpoa, or the columns disease_id and hpo_id",
    "functions": "GAF, gene2go, GMT, or the columns gene and function",
    "profiles": "GTEx's median expression, gnomAD's constraint, or MGI's HMD_HumanPhenotype",
    "literature": "NCBI's gene2pubmed, with the columns tax_id, GeneID and PubMed_ID",
    "loci": "the GWAS Catalog's table of associations",
    "cases": "a column hpo_terms, beside others such as case_id and gene",
}


def open_table(source: Source, kind: str) -> Table:
    """The file as a table of this kind. It is an error if it has none of that kind's layouts."""
    table = Table.recognise(source, kind, LAYOUTS)
    if table is None:
        raise InputError(f"{source.name}, line 1: this is no known layout of {kind}; it needs {EXPECTED[kind]}.")
    return table


def is_obo(source: Source) -> bool:
    """Whether a file opens as an ontology does."""
    return next(source.blocks(), "").lstrip().startswith(("format-version:", "data-version:", "[Term]"))
