"""The tables that users make themselves, with a header or without."""

from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import (
    ANY_GENE,
    CELL,
    DISEASE,
    GENE,
    GENE_PAIR,
    ID,
    NODE,
    PHENOTYPE,
    PHENOTYPE_OR_NAME,
    REST,
    STRING_CHANNELS,
    TAXON,
    WEIGHT,
    WORDS,
    with_ends,
)

GENE_TABLE = Layout(
    "a table of genes",
    ("genes",),
    columns={
        **GENE,
        "gene": f"{GENE['gene']} id",
        "name": "name description",
        "aliases": "alias(es)? synonyms?",
        "refseq": "refseq(id)?",
        "taxon": TAXON,
        "location": "chr(om|omosome)?",
    },
    required=("entrez hprd hgnc ensembl gene", "symbol name gene"),
)
POSITIONS = Layout(
    "a table of gene positions",
    ("positions",),
    columns={
        **GENE,
        "chromosome": "chr(om|omosome)?(name|scaffoldname)? seqnames?",
        "start": "(gene|chrom|genomicposition)?start(bp|position)?",
        "end": "(gene|chrom|genomicposition)?(end|stop)(bp|position)?",
    },
    required=(ANY_GENE, "chromosome", "start", "end"),
)
PHENOTYPE_TABLE = Layout(
    "a table of phenotypes",
    ("phenotypes",),
    columns={
        "phenotype": f"{PHENOTYPE} id",
        "name": "(disease|phenotype|disorder)?(name|title|label) disease|phenotype",
    },
    required=("phenotype", "name"),
)
PHENOTYPE_LIST = Layout(
    "a list of phenotypes",
    ("phenotypes",),
    row=rf"{DISEASE}\t(?!{DISEASE}$){WORDS}",
    positions={"phenotype": 0, "name": 1},
)
ANNOTATION_TABLE = Layout(
    "a table of annotations",
    ("annotations",),
    columns={
        "phenotype": PHENOTYPE_OR_NAME,
        "term": "hpo(term)?(id)? term(id)?",
        "frequency": "frequency",
        "qualifier": "qualifier",
    },
    required=("phenotype", "term"),
)
EDGE_TABLE = Layout(
    "a table of gene pairs",
    ("interactions",),
    columns={**GENE_PAIR, "weight": f"combinedscore {WEIGHT}", **STRING_CHANNELS},
    required=tuple(" ".join(f"{column}_{side}" for column in GENE) for side in "ab"),
)
EDGE_LIST = Layout(
    "a list of gene pairs",
    ("interactions",),
    row=rf"(?!{DISEASE}\t{DISEASE}\t){ID}\t(?!\d*\.\d+(\t|$)){ID}{REST}",
    positions={"gene_a": 0, "gene_b": 1, "weight": 2},
)
SIMILARITY_TABLE = Layout(
    "a table of phenotype pairs",
    ("similarity",),
    columns={
        **with_ends({"phenotype": f"{PHENOTYPE_OR_NAME} {NODE}"}, "a", "a|1"),
        **with_ends({"phenotype": f"{PHENOTYPE_OR_NAME} {NODE}"}, "b", "b|2"),
        "weight": WEIGHT,
    },
    required=("phenotype_a", "phenotype_b"),
)
SIMILARITY_LIST = Layout(
    "a list of phenotype pairs",
    ("similarity",),
    row=rf"{DISEASE}\t{DISEASE}(\t{CELL})?",
    positions={"phenotype_a": 0, "phenotype_b": 1, "weight": 2},
    is_telling=True,
)
ASSOCIATION_TABLE = Layout(
    "a table of associations",
    ("associations",),
    columns={
        **GENE,
        "phenotype": PHENOTYPE_OR_NAME,
        "name": "(disease|phenotype|disorder)(name|title|label)?",
        "weight": WEIGHT,
        "kind": "kind",
        "grade": "grade classification(title)? confidence(level|category) gelstatus rating validity evidence(level)?",
    },
    required=(ANY_GENE, "phenotype"),
)
ASSOCIATION_LISTS = tuple(
    Layout(
        "a list of associations",
        ("associations",),
        row=rf"{first}\t{second}{REST}",
        positions={"phenotype": position, "gene": 1 - position, "weight": 2},
    )
    for position, (first, second) in enumerate([(DISEASE, ID), (ID, DISEASE)])
)
FUNCTION_TABLE = Layout(
    "a table of functions",
    ("functions",),
    columns={
        **GENE,
        "function": "(go|function|pathway|term)(id)?",
        "name": "(go|function|pathway|term)?name",
        "qualifier": "qualifier",
        "taxon": TAXON,
    },
    required=(ANY_GENE, "function"),
)
CASES = Layout(
    "a table of patients",
    ("cases",),
    columns={
        "case": "(case|patient|proband)(id|name|number|no)? (sample|subject|individual)(id|name)? id",
        "gene": "(causal|causative)(entrez|gene)?(id|symbol)? gene(id|symbol)?",
        "disease": "(disease|diagnosis|omim)(id)?",
        "paper": "pmid pubmed(id)? paper",
        "terms": "(present|observed)?(hpo)?(terms?|termids?) hpo(ids?|codes?)?(present|observed)? "
        "(present)?(symptoms|signs|phenotypes?|(phenotypic|clinical)?features) present|observed",
        "excluded": "(is)?(excluded|absent|negated|negative|not)(hpo)?"
        "(terms?|ids?|signs|symptoms|features|phenotypes?)? hpo(terms?)?(excluded|absent)",
        "observed": "(is)?(observed|present) presence status",
        "sex": "sex gender",
        "onset": "(ageof|ageat)?onset(age)?",
        "inheritance": "(modeof)?inheritance moi",
        "candidates": "candidate(s|genes?)",
        "decoys": "decoy(s|entrez|genes)",
    },
    required=("terms",),
)
