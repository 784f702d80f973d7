"""The labels, types and properties of the graph."""

from dataclasses import dataclass

FORMAT_VERSION = 2

_TERM = ("id", "name", "namespace", "obsolete", "alt_ids", "replaced_by", "consider", "synonyms")
PROPERTIES = {
    "Gene": (
        *("id", "symbol", "name", "hgnc", "ensembl", "hprd", "aliases", "previous", "xrefs"),
        *("as_of", "type", "chromosome", "start", "end"),
    ),
    "Phenotype": ("id", "name", "mondo"),
    "Term": _TERM,
    "Function": _TERM,
}
LIST_PROPERTIES = frozenset({"aliases", "previous", "xrefs", "alt_ids", "replaced_by", "consider", "synonyms"})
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
