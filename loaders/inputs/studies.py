"""Gene sets in formats whose columns are fixed: the GWAS Catalog's export, GISTIC's tables, and GMT."""

import pandas as pd

from kg.loaders.formats.gmt import gmt_members
from kg.loaders.formats.gwas_catalog import GENOME_WIDE_SIGNIFICANCE, gwas_genes
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs.comparisons import read_p_values
from kg.loaders.inputs.entries import Entries, ReadingOptions
from kg.loaders.inputs.gene_cells import GeneCells
from kg.loaders.reading.cells import Cells, by_value
from kg.loaders.reading.report import InputError
from kg.loaders.reading.table import Table

GISTIC_Q_VALUE = 0.25
SAMPLED_GENES = 200


def read_gmt(table: Table, genes: GeneIndex, options: ReadingOptions) -> Entries:
    """A set for each line."""
    options.refuse_others("a GMT file", "trait")
    rows = gmt_members(table, genes).rename(columns={"name": "set"})
    return _entries(rows, genes, ["GMT", "a set for each line"])


def read_gistic(table: Table, genes: GeneIndex, options: ReadingOptions) -> Entries:
    """A column per peak. A gene in brackets is only the nearest to a peak that holds none."""
    options.refuse_others("GISTIC's table", "cutoff")
    rows = list(table.rows())
    labels = [cells[0].lower() for _, cells in rows]
    if "q value" not in labels or "genes in wide peak" not in labels:
        raise InputError(f"{table.source.name}, line 1: GISTIC's rows 'q value' and 'genes in wide peak' are missing.")
    q_values = dict(enumerate(rows[labels.index("q value")][1][1:]))
    members = [
        (peak, q_values.get(peak, ""), cell.strip("[]").split("|")[0])
        for _, cells in rows[labels.index("genes in wide peak") :]
        for peak, cell in enumerate(cells[1:])
        if cell
    ]
    frame = pd.DataFrame(members, columns=["peak", "q_value", "gene"], dtype=object)
    cutoff = GISTIC_Q_VALUE if options.cutoff is None else options.cutoff
    frame["left_out"] = _unless_significant(frame["q_value"], cutoff, table.source.name)
    return _entries(frame, genes, [f"the genes of GISTIC's peaks with q ≤ {cutoff:g}", "no weights"])


def read_gwas_catalog(table: Table, genes: GeneIndex, options: ReadingOptions) -> Entries:
    """A set per trait, of the genes that the authors report or, where they name none, those that the Catalog maps."""
    options.refuse_others("a GWAS Catalog export", "trait", "cutoff", "gene_column")
    file, rows = table.source.name, table.read(without=("trait_uri", "date", "publication", "study", "region"))
    trait_columns = [column for column in ("trait", "mapped_trait") if column in rows]
    if options.trait:
        rows = pd.concat(rows_named(rows, trait, trait_columns, file).assign(trait=trait) for trait in options.trait)
    gene_columns = [column for column in ("reported", "mapped") if column in rows]
    if options.gene_column is not None:
        gene_columns = [column for column in gene_columns if options.gene_column.lower().startswith(column)]
        if not gene_columns:
            raise InputError(f"{file}: --gene-column takes MAPPED_GENE or REPORTED GENE(S) in a GWAS Catalog export.")
    first, last = (by_value(rows[gene_columns[at]], gwas_genes) for at in (0, -1))
    cutoff = GENOME_WIDE_SIGNIFICANCE if options.cutoff is None else options.cutoff
    listed = pd.DataFrame(
        {
            "set": rows["trait"],
            "gene": first.where(first.map(bool).astype(bool), last),
            "left_out": _unless_significant(rows["p_value"], cutoff, file),
        }
    )
    how = [f"the GWAS Catalog's {' or else '.join(gene_columns)} genes", f"p ≤ {cutoff:g}", "a set for each trait"]
    return _entries(listed.explode("gene").dropna(), genes, how)


def rows_named(rows: pd.DataFrame, trait: str, columns: list[str], file: str) -> pd.DataFrame:
    """The rows that have this trait or set in any of the columns."""
    wanted = trait.strip().casefold()
    names = [by_value(rows[column], str.casefold) for column in columns]
    found = rows[pd.concat([column == wanted for column in names], axis=1).any(axis=1).to_numpy()]
    if not len(found):
        similar = [name for name in rows[columns[0]].value_counts().index if wanted in str(name).casefold()]
        hint = f"; did you mean {' or '.join(map(repr, similar[:5]))}?" if similar else "."
        raise InputError(f"{file} has no trait or set named {trait!r}{hint}")
    return found


def _unless_significant(p_values: Cells, cutoff: float, file: str) -> Cells:
    is_significant = read_p_values(p_values, file) <= cutoff
    return is_significant.map({True: "", False: f"not significant at {cutoff:g}"})


def _entries(rows: pd.DataFrame, genes: GeneIndex, how: list[str]) -> Entries:
    sample = rows["gene"].iloc[:: len(rows) // SAMPLED_GENES + 1].tolist()
    are_ids = 2 * sum(cell.isdigit() for cell in sample) > len(sample)
    cells = GeneCells(genes, sample, "NCBIGene" if are_ids else None)
    return Entries(rows, cells.read_whole, how, is_mouse=cells.is_mouse)
