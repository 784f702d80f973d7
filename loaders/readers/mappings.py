"""Other names for what the graph holds: Mondo's ids of diseases, and STRING's, OMIM's and HPRD's of genes."""

import pandas as pd

from kg.loaders.formats.mondo import SSSOM, equivalents
from kg.loaders.formats.omim import MIM2GENE, MIM2GENE_MEDGEN
from kg.loaders.formats.registry import is_obo, open_table
from kg.loaders.ids.forms import gene_id, phenotype_id
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.readers.ontology import read_ontology
from kg.loaders.reading.cells import by_value, matches
from kg.loaders.reading.report import InputError, Parsed, Report
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table


def read_mappings(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `id` and `mondo` for diseases, or `id` and `xref` for genes."""
    if is_obo(source):
        return _from_mondo_ontology(source)
    table = open_table(source, "mappings")
    frame = _diseases(table) if table.layout is SSSOM else _genes(table, genes)
    return Parsed(frame, table.report, table.publisher)


def _from_mondo_ontology(source: Source) -> Parsed:
    ontology = read_ontology(source)
    if ontology.source != "MONDO":
        raise InputError(f"{source.name} is an ontology that maps no diseases: give it to `kg load ontology`.")
    pairs = equivalents(ontology.frame)
    report = Report(source.name, "Mondo's OBO file", len(pairs))
    return Parsed(report.without_repeats(pairs, ["id"]), report, "Mondo", ontology.date)


def _diseases(table: Table) -> pd.DataFrame:
    report, cells = table.report, table.read()
    inexact = ~matches(cells["predicate"], "exactMatch$") | (cells["negated"] != "" if "negated" in cells else False)
    cells = report.skip(cells, inexact, "not an exact match")
    wanted = matches(cells["phenotype"], r"^(OMIM|ORPHA|Orphanet|DECIPHER):\d+$") & matches(cells["mondo"], "^MONDO:")
    cells = report.skip(cells, ~wanted, "not from Mondo to OMIM or Orphanet")
    cells = cells.assign(id=by_value(cells["phenotype"], phenotype_id), mondo=by_value(cells["mondo"], str.upper))
    cells = report.lose(cells, cells["id"].isna(), "a malformed id", cells["phenotype"])
    return report.without_repeats(cells.sort_values("mondo", kind="stable"), ["id"])[["id", "mondo"]]


def _genes(table: Table, genes: GeneIndex) -> pd.DataFrame:
    report = table.report
    if not genes.position:
        raise InputError(f"{table.source.name} names genes, and the graph has none yet: load a gene table first.")

    def gene_rows(chunk: pd.DataFrame) -> pd.DataFrame:
        if "origin" in chunk:
            return report.skip(chunk, ~matches(chunk["origin"], r"Ensembl_HGNC_entrez_id"), "not an Entrez id")
        if table.layout in (MIM2GENE, MIM2GENE_MEDGEN):
            return report.skip(chunk, ~matches(chunk["type"], "^gene"), "not a gene")
        return chunk

    cells = table.read(gene_rows)
    key = next((column for column in ("key", "hprd", "omim", "xrefs") if column in cells), None)
    if key is None:
        raise InputError(f"{table.source.name} has no column of MIM numbers (omim_id) to map.")
    namespace = "HPRD" if key == "hprd" else "OMIM"
    cells = cells.assign(xref=by_value(cells[key], lambda cell: gene_id(cell.split("|")[0], namespace)))
    cells = report.skip(cells, cells["xref"].isna(), "no id to map")
    cells = genes.attach(cells.drop(columns=[key, "omim"], errors="ignore"), report, may_add=False)
    report.excuse_unknown_genes()
    return report.without_repeats(cells, ["id", "xref"])[["id", "xref"]]
