"""The labels, types and properties of the graph."""

from dataclasses import dataclass

FORMAT_VERSION = 2

_TERM_LISTS = ("alt_ids", "replaced_by", "consider", "synonyms", "related_synonyms")
_TERM = ("id", "name", "namespace", "obsolete", *_TERM_LISTS)
GENOME_ASSEMBLIES = ("GRCh38", "GRCh37")
# Beside `start` and `end`, which are on the graph's default assembly.
POSITIONS = {name: (f"start_{name.lower()}", f"end_{name.lower()}") for name in GENOME_ASSEMBLIES}
PROPERTIES = {
    "Gene": (
        *("id", "symbol", "name", "hgnc", "ensembl", "hprd", "aliases", "previous", "xrefs"),
        *("as_of", "type", "chromosome", "start", "end", *POSITIONS["GRCh38"], *POSITIONS["GRCh37"]),
    ),
    "Phenotype": ("id", "name", "mondo"),
    "Term": _TERM,
    "Function": _TERM,
    "Disease": (*_TERM, "subtypes"),
}
LIST_PROPERTIES = frozenset({"aliases", "previous", "xrefs", *_TERM_LISTS})
NUMBER_PROPERTIES = frozenset({"start", "end", "obsolete", "subtypes", *POSITIONS["GRCh38"], *POSITIONS["GRCh37"]})
# All that the exports read.
INPUT_LABELS = (
    *(*PROPERTIES, "Case", "Release", "Network", "Genekg", "GenekgOntology", "GenekgCollection", "GenekgProfile"),
    *("GenekgLoci", "GenekgDiagnosisModel", "GenekgModel", "GenekgSource", "GenekgMapping"),
)
INPUT_TYPES = (
    *("INTERACTS_WITH", "SIMILAR_TO", "ASSOCIATED_WITH", "HAS_TERM", "IS_A", "HAS_FUNCTION", "IMPLICATED_IN"),
    *("SOLVED_BY", "DIAGNOSED_WITH"),
)
NETWORK_WORDS = {
    "interactions": {"label": "Gene", "type": "INTERACTS_WITH"},
    "similarity": {"label": "Phenotype", "type": "SIMILAR_TO"},
}


@dataclass(frozen=True)
class Link:
    """A relationship that lists its `holders`. A pair has a second one only where its `properties` differ."""

    source: str
    type: str
    target: str
    holders: str
    properties: tuple[str, ...] = ()

    @property
    def words(self) -> dict[str, str]:
        """Its labels and its type, for the statements."""
        return {"source": self.source, "type": self.type, "target": self.target, "holders": self.holders}


ASSOCIATION = Link("Gene", "ASSOCIATED_WITH", "Phenotype", "releases", ("weight", "kind", "grade"))
ANNOTATION = Link("Phenotype", "HAS_TERM", "Term", "releases", ("frequency", "aspect"))
TERM_PARENT = Link("Term", "IS_A", "Term", "versions")
FUNCTION_PARENT = Link("Function", "IS_A", "Function", "versions")
GENE_FUNCTION = Link("Gene", "HAS_FUNCTION", "Function", "collections")
DISEASE_PARENT = Link("Disease", "IS_A", "Disease", "versions")
LOCUS = Link("Gene", "IMPLICATED_IN", "Disease", "catalogs", ("source", "since", "p_value", "locus", "dates"))
