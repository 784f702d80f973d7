"""Patterns of the names that people give their columns, and of the cells in rows that have no header."""

from collections.abc import Mapping

CELL = r"[^\t]*"
ID = r"[\w.:@/-]+"
REST = r"(\t.*)?"
WORDS = r"(?=[^\t]*[^\W\d])[^\t]*"  # a lookahead is never retried, which keeps long cells linear
CURIES = r"((?=[^\t]+:)[^\t]+|-)"
MIM = r"((O?MIM[: ]?)?\d{3}[, ]?\d{3}(\.00?)?|\d\.\d{5,}E\+05)"
DISEASE = rf"({MIM}|ORPHA(NET)?[:_]\d+)"
DECIMAL = r"(\d*[.,]\d+|\d)(E[-+]?\d+)?"


def with_ends(columns: Mapping[str, str], side: str, endings: str) -> dict[str, str]:
    """The columns for one `side` of a pair, whose headers have one of the `endings`."""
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
