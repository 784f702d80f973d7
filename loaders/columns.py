"""The names that people give their columns, and how a layout finds its own among them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Layout:
    """`columns` maps our name for a column to patterns of its header in lower-case letters and digits, best first.

    Each of `required` lists columns of which one must be there. A layout without a header has `row` instead, a
    pattern for its rows with tabs between the cells, and `positions`.
    """

    name: str
    kinds: tuple[str, ...]
    publisher: str | None = None  # set where the layout identifies the file, whatever the user asked for
    columns: Mapping[str, str] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    row: str = ""
    positions: Mapping[str, int] = field(default_factory=dict)
    file_name: str = ""  # a pattern, for files whose rows alone say too little
    marks: tuple[str, ...] = ()  # headers that give a publisher's file away, even if it lacks a required column

    def locate(self, header: list[str]) -> dict[str, int] | None:
        """The position of each of our columns in a normalised header, or None if it is not this layout's."""
        found = self._find(header)
        return None if self._missing(found) else found

    def lacks(self, header: list[str]) -> str | None:
        """The required column that a header is without, though it bears this layout's marks."""
        is_marked = bool(self.marks) and set(self.marks) <= set(header)
        return self._missing(self._find(header)) if is_marked else None

    def _missing(self, found: Mapping[str, int]) -> str | None:
        choices = (choice.split(" ") for choice in self.required)
        return next((columns[0] for columns in choices if not any(column in found for column in columns)), None)

    def _find(self, header: list[str]) -> dict[str, int]:
        found: dict[str, int] = {}
        for column, patterns in self.columns.items():
            hits = (
                position
                for pattern in patterns.split(" ")
                for position, name in enumerate(header)
                if position not in found.values() and re.fullmatch(pattern, name)
            )
            if (position := next(hits, None)) is not None:
                found[column] = position
        return found


def with_ends(columns: Mapping[str, str], side: str, endings: str) -> dict[str, str]:
    return {
        f"{column}_{side}": " ".join(f"(?:{pattern})(?:{endings})" for pattern in patterns.split(" "))
        for column, patterns in columns.items()
    }


# In the order in which a row's gene is looked up.
GENE = {
    "entrez": "(entrez|ncbi)(gene)?(id)?(ncbi)? ncbigeneformerlyentrezgeneid",
    "hprd": "hprd(id)?",
    "hgnc": "hgnc(id)?",
    "ensembl": "ensembl(gene)?(id)?(ensembl)? ensgene genestableid(version)?",
    "gene": "gene(s|id|ids|curie|identifier)? protein(id)?",
    "symbol": "(approved|official|hgnc|entrez)?(gene)?symbols?(hgnc)? (external)?genenames?",
    "uniprot": "uniprot(kb)?(id|ids|accession)?",
}
ANY_GENE = " ".join(GENE)
# A bare `mim` or `omim_id` beside a column that names the disease is the gene's number.
PHENOTYPE = "(disease|phenotype|disorder)(o?mim(id|number|no)?|id|curie) o?mim(id|number|no)? orpha(code|id)?"
PHENOTYPE_OR_NAME = f"{PHENOTYPE} disease|phenotype|disorder"
WEIGHT = "weights? (combined)?score confidence similarity|sim lls value"
TAXON = "tax(on)?id"
NODE = "(node|interactor|partner|id|name)"
GENE_PAIR = {
    **with_ends(GENE, "a", "a|1"),
    **with_ends(GENE, "b", "b|2"),
    "gene_a": f"(gene|protein|{NODE})(id)?(a|1) source|from|bait|a",
    "gene_b": f"(gene|protein|{NODE})(id)?(b|2) target|to|prey|b",
}
STRING_CHANNELS = {
    name + suffix: pattern + suffix.strip("_")
    for name, pattern in {
        "neighborhood": "neighborhood(onchromosome)?",
        "fusion": "(gene)?fusion",
        "cooccurrence": "(phylogenetic)?cooccurr?ence",
        "coexpression": "coexpression",
        "experiments": "experiment(s|al|allydeterminedinteraction)",
        "database": "database(annotated)?",
        "textmining": "(automated)?textmining",
    }.items()
    for suffix in ("", "_transferred")
}
