"""Which papers are about which genes, from NCBI's gene2pubmed."""

import pandas as pd

from kg.loaders.formats.registry import open_table
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import is_human, matches
from kg.loaders.reading.report import InputError, Parsed
from kg.loaders.reading.source import Source

MAX_LINKS = 20_000_000


def read_literature(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `gene` and `paper`, a PubMed id as a number."""
    table = open_table(source, "literature")
    report = table.report

    def of_humans(chunk: pd.DataFrame) -> pd.DataFrame:
        if "taxon" in chunk:
            chunk = report.skip(chunk, ~is_human(chunk["taxon"]), "another species")
        chunk = report.lose(chunk, ~matches(chunk["paper"], r"^[0-9]{1,9}$"), "no PubMed id", chunk["paper"])
        chunk = genes.attach(chunk, report, may_add=False)
        if report.kept > MAX_LINKS:
            raise InputError(f"{source.name} has more than the limit of {MAX_LINKS:,} links of human genes.")
        return pd.DataFrame({"gene": chunk["id"], "paper": chunk["paper"].astype(int)})

    links = table.read(of_humans)
    report.excuse_unknown_genes()
    return Parsed(report.without_repeats(links, ["gene", "paper"]), report, "NCBI")
