"""Each reader over a small made-up graph, with its result as plain values."""

from pathlib import Path

from kg.loaders.ids.forms import term_id
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.cohorts import read_cohort
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.gene_sets import read_gene_sets
from kg.loaders.inputs.solved_cases import read_solved_cases
from kg.loaders.readers.annotations import read_annotations
from kg.loaders.readers.associations import read_associations
from kg.loaders.readers.functions import read_functions
from kg.loaders.readers.genes import read_genes
from kg.loaders.readers.interactions import read_interactions
from kg.loaders.readers.literature import read_literature
from kg.loaders.readers.mappings import read_mappings
from kg.loaders.readers.ontology import read_ontology
from kg.loaders.readers.phenotypes import read_phenotypes
from kg.loaders.readers.positions import read_positions
from kg.loaders.readers.similarity import read_similarity
from kg.loaders.reading.source import Source

GENE_TABLE = """\
hgnc_id,symbol,status,prev_symbol,alias_symbol,entrez_id,ensembl_gene_id,uniprot_ids,omim_id
HGNC:1,AAA1,Approved,OLDA|ONCE,,9001,ENSG00000900001,P90001,900101
HGNC:2,BBB2,Approved,ONCE,CCC3,9002,ENSG00000900002,P90002,900102
HGNC:3,CCC3,Approved,,NICK,9003,ENSG00000900003,P90003,900103
HGNC:4,DDD4,Approved,,,9004,ENSG00000900004,P90004,900104
HGNC:5,SEPTIN9,Approved,SEPT9,,9005,,,
HGNC:6,MARCHF1,Approved,MARCH1,,9006,,,
HGNC:7,MTARC1,Approved,MARC1,,9007,,,
HGNC:8,FIRST,Approved,,,1,,,
HGNC:9,SECOND,Approved,,,2,,,
HGNC:10,OTHER,Approved,,,999,,,
"""
A, B, C, D = (f"NCBIGene:{number}" for number in range(9001, 9005))
X, Y, Z = (f"OMIM:{number}" for number in range(900201, 900204))


def source(content, name="file.txt"):
    return Source(Path(name), content.encode() if isinstance(content, str) else content)


def columns_of(frame):
    """A frame as the graph hands it to an index."""
    return {name: ["|".join(cell) if isinstance(cell, list) else cell for cell in frame[name]] for name in frame}


def gene_index(file, closed=False):
    frame = read_genes(file).frame
    return GeneIndex({**columns_of(frame), "as_of": [None] * len(frame)}, closed)


GENES = gene_index(source(GENE_TABLE))
for at in range(4):
    GENES.genes["xrefs"][at] += f"|ENSEMBL:ENSP0000090000{at + 1}|HPRD:0900{at + 1}"
PHENOTYPES = PhenotypeIndex(
    {"id": [X, Y, Z], "name": ["Blue toe syndrome", "Blue ear 1", "Blue ear 2"], "mondo": [None] * 3}
)

PHENOTYPES_BY_ID = {one: one for one in (X, Y, Z)}


def term_index(text):
    return TermIndex(columns_of(read_ontology(source(text)).frame))


TERMS = term_index("".join(f"[Term]\nid: HP:900000{number}\n" for number in (1, 2, 3)))


def gene_sets(file, genes=GENES, **options):
    return read_gene_sets(file, genes, ReadingOptions(**options))


# Each kind's reader, and the columns that tests compare.
READERS = {
    "genes": (read_genes, "id symbol"),
    "phenotypes": (read_phenotypes, "id name"),
    "mappings": (lambda file: read_mappings(file, GENES), "id xref mondo"),
    "positions": (lambda file: read_positions(file, GENES), "id chromosome start end"),
    "interactions": (lambda file, **options: read_interactions(file, GENES, **options), "a b weight"),
    "similarity": (lambda file, **options: read_similarity(file, PHENOTYPES, **options), "a b weight"),
    "associations": (lambda file: read_associations(file, GENES, PHENOTYPES), "gene phenotype kind weight"),
    "annotations": (lambda file: read_annotations(file, lambda _: term_id), "phenotype term frequency"),
    "functions": (lambda file: read_functions(file, GENES), "gene function"),
    "literature": (lambda file: read_literature(file, GENES), "gene paper"),
    "ontology": (read_ontology, "id name parents"),
    "cases": (lambda file: read_solved_cases(file, GENES, PHENOTYPES_BY_ID.get, TERMS), "id gene present"),
}
KINDS = [*READERS, "gene sets", "phenopacket"]


def parse(kind, content, name="file.txt", **options):
    return READERS[kind][0](source(content, name), **options)


def values(kind, content, name="file.txt", **options):
    """Sorted rows; or the weights of each gene set; or a patient's present and excluded terms."""
    if kind == "gene sets":
        return [gene_set.weights for gene_set in gene_sets(source(content, name), **options).sets]
    if kind == "phenopacket":
        symptoms = read_cohort([source(content, name)], TERMS).patients[0].symptoms
        return [[term.id for term in terms] for terms in (symptoms.present, symptoms.excluded)]
    frame = parse(kind, content, name, **options).frame
    compared = frame[[column for column in READERS[kind][1].split() if column in frame]]
    return sorted(compared.itertuples(index=False, name=None), key=str)
