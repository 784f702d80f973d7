"""Every table layout that genekg recognises, by its header or, where it has none, by its rows."""

from loaders.columns import ANY_GENE as ANY_GENE
from loaders.columns import GENE as GENE
from loaders.columns import (
    GENE_PAIR,
    NODE,
    PHENOTYPE,
    PHENOTYPE_OR_NAME,
    STRING_CHANNELS,
    TAXON,
    WEIGHT,
    with_ends,
)
from loaders.columns import Layout as Layout

_CELL, _ID, _REST = r"[^\t]*", r"[\w.:@/-]+", r"(\t.*)?"
_WORDS = r"(?=[^\t]*[^\W\d])[^\t]*"  # a lookahead is never retried, which keeps long cells linear
_CURIES = r"((?=[^\t]+:)[^\t]+|-)"
_MIM = r"((O?MIM[: ]?)?\d{3}[, ]?\d{3}(\.00?)?|\d\.\d{5,}E\+05)"
_DISEASE = rf"({_MIM}|ORPHA(NET)?[:_]\d+)"
_DECIMAL = r"(\d*[.,]\d+|\d)(E[-+]?\d+)?"

# Genes and their other ids
HGNC = Layout(
    "HGNC's complete set",
    ("genes", "functions", "mappings"),
    "HGNC",
    {
        **{column: GENE[column] for column in ("hgnc", "entrez", "ensembl", "symbol", "uniprot")},
        "name": "(approved)?name",
        "type": "locusgroup",
        "status": "status",
        "location": "location chromosome",
        "aliases": "aliassymbols?",
        "previous": "prev(ious)?symbols?",
        "omim": "omimid",
        "modified": "datemodified",
        "groups": "gene(group|family)",
        "group_ids": "gene(group|family)id",
    },
    ("hgnc", "symbol", "status", "previous"),
)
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
CIPHER_GENES = Layout(
    "CIPHER's gene list",
    ("genes",),
    row=rf"\d+\t\d{{5}}\t{_CELL}\t(-|[A-Z]{{2,3}}_?\d+(\.\d+)?)\t{_CELL}",
    positions={"number": 0, "hprd": 1, "uniprot": 2, "refseq": 3, "symbol": 4},
)
HPRD_MAPPINGS = Layout(
    "HPRD's id mappings",
    ("mappings", "genes"),
    "HPRD",
    row=rf"\d{{1,5}}\t{_CELL}\t(-|[A-Z]{{1,2}}_?\d+(\.\d+)?)\t{_CELL}\t(-|\d+)\t(-|\d{{6}}.*)\t{_CELL}\t.*",
    positions={"hprd": 0, "symbol": 1, "refseq": 3, "entrez": 4, "omim": 5, "uniprot": 6, "name": 7},
)
MIM2GENE = Layout(
    "OMIM's mim2gene",
    ("mappings", "genes"),
    "OMIM",
    {"key": "mimnumber", "type": "mimentrytype.* type", **{column: GENE[column] for column in ("entrez", "symbol")}},
    ("key", "type", "entrez", "symbol"),
)
STRING_INFO = Layout(
    "STRING's protein.info",
    ("mappings",),
    "STRING",
    {"key": "stringproteinid proteinexternalid", "symbol": "preferredname"},
    ("key", "symbol"),
)
STRING_ALIASES = Layout(
    "STRING's protein.aliases",
    ("mappings",),
    "STRING",
    {"key": "stringproteinid", "gene": "alias", "origin": "source"},
    ("key", "gene", "origin"),
)
SSSOM = Layout(
    "Mondo's SSSOM mapping",
    ("mappings",),
    "Mondo",
    {"mondo": "subjectid", "predicate": "predicateid", "phenotype": "objectid", "negated": "predicatemodifier"},
    ("mondo", "predicate", "phenotype"),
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
BED = Layout(
    "BED",
    ("positions",),
    row=rf"chr\w+(\t\d[\d,. E+]*){{2}}\t{_ID}{_REST}",
    positions={"chromosome": 0, "start": 1, "end": 2, "gene": 3},
)
GTF = Layout(
    "GTF or GFF3",
    ("positions",),
    "GTF",
    row=rf"{_ID}\t[^\t]+\t\w+\t\d+\t\d+\t{_CELL}\t[-+.?]\t[.012]\t.*(gene_id|ID=|Parent=).*",
    positions={"chromosome": 0, "feature": 2, "start": 3, "end": 4, "attributes": 8},
)

# Phenotypes
PHENOTYPE_TABLE = Layout(
    "a table of phenotypes",
    ("phenotypes",),
    columns={
        "phenotype": f"{PHENOTYPE} id",
        "name": "(disease|phenotype|disorder)?(name|title|label) disease|phenotype",
    },
    required=("phenotype", "name"),
)
MIM_TITLES = Layout(
    "OMIM's mimTitles",
    ("phenotypes",),
    "OMIM",
    row=r"(Asterisk|Plus|Number Sign|Percent|NULL|Caret)\t\d{6}\t.+",
    positions={"prefix": 0, "phenotype": 1, "name": 2},
)
CIPHER_PHENOTYPES = Layout(
    "CIPHER's phenotype list",
    ("phenotypes",),
    row=rf"\d{{1,4}}\t\d{{6}}\t{_WORDS}",
    positions={"number": 0, "phenotype": 1, "name": 2},
)
PHENOTYPE_LIST = Layout(
    "a list of phenotypes",
    ("phenotypes",),
    row=rf"{_DISEASE}\t(?!{_DISEASE}$){_WORDS}",
    positions={"phenotype": 0, "name": 1},
)
HPO_ANNOTATIONS = Layout(
    "HPO's phenotype.hpoa",
    ("annotations", "phenotypes"),
    "HPO",
    {
        "phenotype": "databaseid",
        "name": "diseasename",
        "qualifier": "qualifier",
        "term": "hpoid",
        "frequency": "frequency",
        "aspect": "aspect",
    },
    ("phenotype", "term", "qualifier", "aspect"),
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

# Networks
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
    row=rf"{_CURIES}\t{_CURIES}(\t{_CELL}){{7}}\t(taxid:{_CELL}|-)\t(taxid:{_CELL}|-){_REST}",
    positions={"id_a": 0, "id_b": 1, "ids_a": 2, "ids_b": 3, "taxon_a": 9, "taxon_b": 10, "score": 14, "negative": 35},
)
HPRD = Layout(
    "HPRD's binary interactions",
    ("interactions",),
    "HPRD",
    row=rf"{_CELL}\t\d{{1,5}}\t{_CELL}\t{_CELL}\t\d{{1,5}}\t({_CELL}\t(in vi|yeast)|[NX]P_\d){_CELL}{_REST}",
    positions={"symbol_a": 0, "hprd_a": 1, "symbol_b": 3, "hprd_b": 4},
)
EDGE_TABLE = Layout(
    "a table of gene pairs",
    ("interactions",),
    columns={**GENE_PAIR, "weight": f"combinedscore {WEIGHT}", **STRING_CHANNELS},
    required=tuple(" ".join(f"{column}_{side}" for column in GENE) for side in "ab"),
)
CIPHER_INTERACTIONS = Layout(
    "CIPHER's interactions", ("interactions",), "CIPHER", row=r"\d+\t\d+", file_name="inner_ppi"
)
SIF = Layout("SIF", ("interactions", "similarity"), row=rf"{_ID}\t[^\t]+(\t{_ID})+", file_name=r"\.sif\b")
NAMED_SIF = Layout("SIF", ("interactions",), row=rf"{_ID}\t(?-i:pp|pd|[a-z]+[-_ ](with|of|to))(\t{_ID})+")
EDGE_LIST = Layout(
    "a list of gene pairs",
    ("interactions",),
    row=rf"(?!{_DISEASE}\t{_DISEASE}\t){_ID}\t(?!\d*\.\d+(\t|$)){_ID}{_REST}",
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
    row=rf"{_DISEASE}\t{_DISEASE}(\t{_CELL})?",
    positions={"phenotype_a": 0, "phenotype_b": 1, "weight": 2},
)
SIMILARITY_SIF = Layout(
    "SIF",
    ("similarity",),
    row=rf"{_DISEASE}\t{_DECIMAL}\t{_DISEASE}",
    positions={"phenotype_a": 0, "weight": 1, "phenotype_b": 2},
)
MIMMINER = Layout("MimMiner's matrix", ("similarity",), row=rf"{_MIM}(\t{_DECIMAL}){{2,}}")

# Associations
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
)
# By its header, it would otherwise pass for a plain table whose phenotypes are the genes' MIM numbers.
MORBIDMAP = Layout(
    "OMIM's morbidmap",
    ("associations",),
    "OMIM",
    {"entries": "phenotype", "symbols": "gene.*symbols", "omim": "mimnumber", "band": "cytolocation"},
    ("entries", "symbols", "omim", "band"),
)
HEADLESS_MORBIDMAP = Layout(
    "OMIM's morbidmap",
    ("associations",),
    "OMIM",
    row=rf"(?=[^\t]+\([1-4]\)){_CELL}\t[^\t]+\t{_MIM}{_REST}",
    positions={"entries": 0, "symbols": 1, "omim": 2},
)
GENEMAP2 = Layout(
    "OMIM's genemap2",
    ("associations", "positions"),
    "OMIM",
    {
        **{column: POSITIONS.columns[column] for column in ("entrez", "ensembl", "chromosome", "start", "end")},
        "omim": "mimnumber",
        "symbol": "approved(gene)?symbol",
        "entries": "phenotypes",
    },
    ("omim", "entries", "entrez symbol"),
    marks=("mimnumber", "cytolocation"),
)
MIM2GENE_MEDGEN = Layout(
    "NCBI's mim2gene_medgen",
    ("associations", "mappings"),
    "OMIM",
    {"key": "mimnumber", "entrez": "geneid", "type": "type", "medgen": "medgencui", "comment": "comment"},
    ("key", "entrez", "type", "medgen"),
    marks=("mimnumber", "medgencui"),
)
GENCC = Layout(
    "GenCC's submissions",
    ("associations",),
    "GenCC",
    {
        "hgnc": "genecurie",
        "symbol": "genesymbol",
        "mondo": "diseasecurie",
        "phenotype": "diseaseoriginalcurie",
        "name": "diseasetitle",
        "grade": "classificationtitle",
    },
    ("hgnc", "mondo", "phenotype", "grade"),
    marks=("diseaseoriginalcurie",),
)
CLINGEN = Layout(
    "ClinGen's gene-disease validity",
    ("associations",),
    "ClinGen",
    {
        "hgnc": "geneidhgnc",
        "symbol": "genesymbol",
        "phenotype": "diseaseidmondo",
        "name": "diseaselabel",
        "grade": "classification",
    },
    ("hgnc", "phenotype", "grade"),
    marks=("geneidhgnc", "diseaseidmondo"),
)
G2P = Layout(
    "a G2P panel",
    ("associations",),
    "G2P",
    {
        "hgnc": "hgncid",
        "symbol": "genesymbol",
        "phenotype": "diseasemim",
        "mondo": "diseasemondo diseaseontology",
        "name": "diseasename",
        "requirement": "allelicrequirement",
        "grade": "confidence(category)? dddcategory",
    },
    ("symbol", "phenotype mondo", "requirement", "grade"),
    marks=("diseasemim", "allelicrequirement"),
)
PANELAPP = Layout(
    "a PanelApp panel",
    ("associations",),
    "PanelApp",
    {
        "hgnc": "hgnc",
        "symbol": "genesymbol",
        "entity": "entitytype",
        "panel": "level4",
        "phenotypes": "phenotypes",
        "grade": "gelstatus",
    },
    ("symbol", "phenotypes", "grade"),
)
CIPHER_ASSOCIATIONS = Layout(
    "CIPHER's associations", ("associations",), "CIPHER", row=r"\d+(\t\d+)+", file_name="inner_phenotype_gene"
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
        row=rf"{first}\t{second}{_REST}",
        positions={"phenotype": position, "gene": 1 - position, "weight": 2},
    )
    for position, (first, second) in enumerate([(_DISEASE, _ID), (_ID, _DISEASE)])
)

# Functions
GAF = Layout(
    "GAF",
    ("functions",),
    "GO",
    row=rf"\w+\t[^\t]+\t{_CELL}\t{_CELL}\tGO:\d{{7}}(\t{_CELL}){{7}}\t[^\t]*taxon:.*",
    positions={"gene": 1, "symbol": 2, "qualifier": 3, "function": 4, "evidence": 6, "taxon": 12},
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

# Gene sets and patients
GMT = Layout("GMT", ("functions", "gene sets"), row=rf"[^\t]+\t{_CELL}(\t[^\t]*)+", file_name=r"\.gmt\b")
UNNAMED_GMT = Layout(
    "GMT",
    ("functions", "gene sets"),
    row=rf"(\t[^\t]+|[^\t]+\t(https?://{_CELL}|R-[A-Z]{{3}}-\d+|GO:\d+|na))(\t{_ID})+",
)
GWAS_CATALOG = Layout(
    "a GWAS Catalog export",
    ("gene sets",),
    "GWAS Catalog",
    {
        "trait": "diseasetrait traitname",
        "mapped_trait": "mappedtrait efotraits",
        "reported": "reportedgenes",
        "mapped": "mappedgenes?",
        "p_value": "pvalue",
    },
    ("trait", "mapped", "p_value"),
)
GISTIC = Layout("GISTIC's gene table", ("gene sets",), "GISTIC", row=r"(cytoband|q value|wide peak boundaries)\t.+")
GISTIC_LESIONS = Layout(
    "GISTIC's all_lesions, which names no genes (use amp_genes or del_genes)",
    (),
    "GISTIC",
    {"name": "uniquename", "limits": "widepeaklimits"},
    ("name", "limits"),
)
GTEX = Layout(
    "GTEx's median expression by tissue",
    ("profiles",),
    "GTEx",
    {"ensembl": "name geneid", "symbol": "description genename", "tissue": "adiposesubcutaneous"},
    ("ensembl", "symbol", "tissue"),
)
GNOMAD = Layout(
    "gnomAD's constraint",
    ("profiles",),
    "gnomAD",
    {
        "gene": "geneid",
        "symbol": "gene",
        "canonical": "canonical",
        "loeuf": "oelofupper lofoeciupper",
        "pli": "(lof)?pli",
        "missense_z": "misz(score)?",
        "expected_missense": "expmis misexp",
    },
    ("symbol", "loeuf", "pli", "missense_z", "expected_missense"),
)
MOUSE_PHENOTYPES = Layout(
    "MGI's HMD_HumanPhenotype", ("profiles",), "MGI", row=rf"{_ID}\t\d+(\t{_CELL}){{1,3}}\tMGI:\d+{_REST}"
)
CASES = Layout(
    "a table of patients",
    ("cases",),
    columns={
        "case": "case(id)? patient(id)? id",
        "gene": "causal(entrez|gene)?(id)? gene",
        "terms": "(hpo)?terms hpo(ids)?",
        "decoys": "decoy(s|entrez|genes)",
    },
    required=("gene", "terms"),
)

# Layouts without a header whose rows are telling enough to refuse the file as any other kind.
TELLING_ROWS = (CIPHER_GENES, CIPHER_PHENOTYPES, SIMILARITY_SIF, SIF, NAMED_SIF, BED, SIMILARITY_LIST, MIMMINER)

# The first that fits is taken, so a narrower layout stands before a wider one.
LAYOUTS = (
    *(HGNC, GENE_INFO, MIM2GENE_MEDGEN, MIM2GENE, STRING_INFO, STRING_ALIASES, SSSOM, HPO_ANNOTATIONS, BIOGRID),
    *(HPO_GENES, MORBIDMAP, GENEMAP2, GENCC, CLINGEN, G2P, PANELAPP, GENE2GO, GWAS_CATALOG, GISTIC_LESIONS, GISTIC),
    *(GTEX, GNOMAD, MOUSE_PHENOTYPES),
    *(HPRD_MAPPINGS, MIM_TITLES, MITAB, HPRD, HEADLESS_MORBIDMAP, GAF, GTF, CIPHER_INTERACTIONS, CIPHER_ASSOCIATIONS),
    *(EDGE_TABLE, SIMILARITY_TABLE, CASES, ASSOCIATION_TABLE, ANNOTATION_TABLE, POSITIONS),
    *(FUNCTION_TABLE, PHENOTYPE_TABLE, GENE_TABLE),
    *(CIPHER_GENES, CIPHER_PHENOTYPES, SIMILARITY_SIF, GMT, UNNAMED_GMT, SIF, NAMED_SIF, BED),
    *(SIMILARITY_LIST, MIMMINER, *ASSOCIATION_LISTS, PHENOTYPE_LIST, EDGE_LIST),
)
