"""The gene sets that users query with, from any file or from arguments."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kg.loaders.formats.gistic import GISTIC
from kg.loaders.formats.gmt import GMT, UNNAMED_GMT
from kg.loaders.formats.gwas_catalog import GWAS_CATALOG
from kg.loaders.formats.registry import LAYOUTS
from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs import gene_lists, studies
from kg.loaders.inputs.backgrounds import TestedGenes, own_backgrounds, tested_genes
from kg.loaders.inputs.entries import Entries, ReadingOptions, check_size
from kg.loaders.inputs.gene_cells import BETWEEN_GENES, NO_GENE, is_stray_number
from kg.loaders.inputs.gene_tables import GeneTable, ReadColumns
from kg.loaders.inputs.grid import Grid, Line, filled_lines, find_grid, has_rows
from kg.loaders.reading.report import InputError, title_note
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table, read_cells

MAX_SETS = 50_000
MAX_LIST_BYTES = 8 * 2**20
NAMED_SETS = 5
MARKUP = re.compile(r'\s*(<[?!]?\w|(\[\s*)?\{\s*["\\]|(format|data)-version:|%PDF|##fileformat=VCF)')
FIXED_FORMATS = {
    GWAS_CATALOG: studies.read_gwas_catalog,
    GISTIC: studies.read_gistic,
    GMT: studies.read_gmt,
    UNNAMED_GMT: studies.read_gmt,
}


@dataclass
class GeneSet:
    """A set's `weights` by gene id, with what its file says of the study."""

    name: str
    weights: dict[str, float] = field(default_factory=dict)
    peaks: dict[str, int] = field(default_factory=dict)  # of the genes that lie in one
    tested: TestedGenes | None = None


@dataclass(frozen=True)
class GeneSets:
    """The sets of one input, what became of each gene in it, and a line that says how a file was read."""

    sets: list[GeneSet]
    resolutions: list[Resolution]
    reading: str | None
    notes: list[str]

    def only(self, name: str) -> "GeneSets":
        """With just the set that has exactly this name. `trait` also finds the sets that are mapped to a name."""
        if not (named := [one for one in self.sets if one.name == name]):
            raise InputError(f"No set is named {name!r}.")
        if len(self.sets) == 1:
            return self
        resolutions = [one for one in self.resolutions if one.id in named[0].weights]
        return GeneSets(named, resolutions, self.reading and f"{self.reading} Of these, {name} is used.", self.notes)


def read_gene_sets(source: Source, genes: GeneIndex, options: ReadingOptions) -> GeneSets:
    """The sets in a file of any kind."""
    table = Table.recognise(source, "gene sets", LAYOUTS)
    entries = _entries(source, table, genes, options)
    entries.notes[:0] = table.report.notes if table else sorted(source.notes)
    if options.trait and not (table and table.layout is GWAS_CATALOG):
        if "set" not in entries.rows:
            raise InputError(f"--trait picks among sets, and {source.name} holds one: name them with --set-column.")
        entries.rows = _rows_of_sets(entries.rows, options.trait, source.name)
    rows = _completed(entries, source.name.split(".")[0])
    sets, resolutions = _assemble(rows, entries, genes, source.name)
    return GeneSets(sets, resolutions, _reading(source.name, entries, rows, sets), entries.notes)


def read_background(source: Source, genes: GeneIndex) -> TestedGenes:
    """All the genes of a file of any kind, significant or not."""
    entries = _entries(source, Table.recognise(source, "gene sets", LAYOUTS), genes, ReadingOptions(uses_weights=False))
    return tested_genes(entries.rows, entries, f"of {source.name}")


def _entries(source: Source, table: Table | None, genes: GeneIndex, options: ReadingOptions) -> Entries:
    return FIXED_FORMATS[table.layout](table, genes, options) if table else _free_form(source, genes, options)


def typed_gene_sets(
    sets: Mapping[str, Iterable[tuple[object, object]]], genes: GeneIndex, options: ReadingOptions
) -> GeneSets:
    """Named sets of (genes, weight) that were given as arguments."""
    options.refuse_others("genes that are typed", *(["trait"] if len(sets) > 1 else []))
    entries = gene_lists.read_arguments(sets, genes)
    if not options.uses_weights:
        del entries.rows["weight"]
    if options.trait:
        entries.rows = _rows_of_sets(entries.rows, options.trait, "The query")
    found, resolutions = _assemble(_completed(entries, "query"), entries, genes, "The query")
    return GeneSets(found, resolutions, None, entries.notes)


def _rows_of_sets(rows: pd.DataFrame, names: Iterable[str], file: str) -> pd.DataFrame:
    return pd.concat(studies.rows_named(rows, name, ["set"], file) for name in names)


def open_free_form(source: Source, genes: GeneIndex) -> tuple[str, list[Line], Grid, ReadColumns]:
    """A user's own list or table: its first block of text and that block's lines, its shape, and its reader."""
    file, blocks = source.name, source.blocks()
    text = next(blocks, "")
    if MARKUP.match(text):
        raise InputError(f"{file}, line 1: this is XML, JSON, OBO, VCF, RTF or PDF, not a list of genes.")
    if literal := re.fullmatch(r"(?:c\(|\[)([^][()]*)[])]\s*", text):  # as R or Python prints a list
        text = literal[1].replace("\n", " ")
    lines = filled_lines(text)
    if not has_rows(lines, genes):
        raise InputError(f"{file} has no data rows.")
    gene_lists.refuse_grouped_digits(lines, file)
    grid = find_grid(lines, genes)

    def read_columns(positions: list[int]) -> pd.DataFrame:
        body = "".join(text.split("\n", grid.first_row - 1)[grid.first_row - 1 :])
        return pd.concat(read_cells(file, chain([body], blocks), grid.first_row, grid.separator, positions))

    return text, lines, grid, read_columns


def _free_form(source: Source, genes: GeneIndex, options: ReadingOptions) -> Entries:
    file = source.name
    text, lines, grid, read_columns = open_free_form(source, genes)
    if options.gene_column is None and gene_lists.is_list(grid):
        options.refuse_others(f"{file}, which is a plain list")
        if len(text) > MAX_LIST_BYTES:
            raise InputError(f"{file} is a plain list, whose limit is {MAX_LIST_BYTES // 2**20} MB.")
        entries = gene_lists.read_list(file, lines, grid, genes)
    elif options.gene_column is None and options.set_column is None and gene_lists.are_lists_side_by_side(grid.columns):
        options.refuse_others(f"{file}, whose columns are each a list", "trait")
        columns = gene_lists.list_columns(grid.columns)
        entries = gene_lists.read_side_by_side(columns, read_columns([column.position for column in columns]))
    else:
        entries = GeneTable(file, grid.columns, options).entries(read_columns)
    entries.notes[:0] = [title_note(*line) for line in grid.titles]
    return entries


def _completed(entries: Entries, default_name: str) -> pd.DataFrame:
    """The rows with all their columns, and with weights that are positive and finite."""
    rows = entries.rows.copy()
    for column, default in (("set", default_name), ("weight", 1.0), ("left_out", "")):
        if column not in rows:
            rows[column] = default
    weights, is_kept = rows["weight"].to_numpy(float), _are_kept(rows)
    if (is_infinite := np.isinf(weights) & is_kept).any():
        largest = weights[np.isfinite(weights) & is_kept].max(initial=0) or 1.0
        rows["weight"] = np.where(is_infinite, largest, weights)
        entries.notes.append(f"{is_infinite.sum():,} infinite weights count as the largest finite one, {largest:g}")
    if (is_unusable := ~(weights > 0) & is_kept).any():
        rows["left_out"] = np.where(is_unusable, "its weight is 0 or no number", rows["left_out"])
        entries.notes.append(f"{is_unusable.sum():,} rows are left out, as their weight is 0 or no number")
    if entries.is_mouse:
        entries.notes.append("the symbols are read as mouse genes, and each stands for its human orthologue")
    return rows


def _are_kept(rows: pd.DataFrame) -> NDArray[np.bool_]:
    return np.asarray(rows["left_out"].to_numpy(object) == "")


def _assemble(
    rows: pd.DataFrame, entries: Entries, genes: GeneIndex, file: str
) -> tuple[list[GeneSet], list[Resolution]]:
    """The sets, in which a gene given twice has its larger weight, and a resolution for each distinct gene."""
    is_kept = _are_kept(rows)
    kept = rows if is_kept.all() else rows[is_kept]
    if kept.empty:
        reasons = [f" ({count:,} rows: {why})" for why, count in Counter(rows["left_out"]).most_common(1)]
        raise InputError(f"{file} has no genes to query with{''.join(reasons)}.")
    names, cells = kept["set"].tolist(), kept["gene"].tolist()
    _check_sets(names, cells, file, entries.notes)
    found = {cell: entries.read(cell) for cell in dict.fromkeys(cells)}
    ids = {cell: [one.id for one in resolutions if one.id] for cell, resolutions in found.items()}
    sets = {name: GeneSet(name) for name in dict.fromkeys(names)}
    for name, cell, weight in zip(names, cells, kept["weight"].tolist(), strict=True):
        weights = sets[name].weights
        for gene in ids[cell]:
            weights[gene] = max(weight, weights.get(gene, 0))
    for cell, name, peak in zip(cells, names, kept["peak"], strict=True) if "peak" in kept else ():
        sets[name].peaks |= dict.fromkeys(ids[cell], peak)
    for name, tested in own_backgrounds(rows, entries, file).items():
        sets[name].tested = tested
    resolutions = _with_harmless_numbers(list(dict.fromkeys(chain.from_iterable(found.values()))), genes)
    if empty := sorted(set(rows["set"].tolist()) - set(sets)):
        entries.notes.append(f"sets that keep no row are not ranked ({len(empty):,}): {_some(empty)}")
    left_out = zip(*(rows[column].to_numpy()[~is_kept] for column in ("gene", "left_out")), strict=True)
    reasons_by_name = {name: reason for cell, reason in left_out if cell not in found for name in _as_given(cell)}
    given = {resolution.given for resolution in resolutions} | {""}
    resolutions += [
        Resolution(name, "left out", note=why) for name, why in reasons_by_name.items() if name not in given
    ]
    return list(sets.values()), resolutions


def _as_given(cell: str | tuple[str | None, ...]) -> list[str]:
    texts = [cell] if isinstance(cell, str) else [text for text in cell if text and text not in NO_GENE]
    return BETWEEN_GENES.split(texts[0]) if texts else []


def _with_harmless_numbers(resolutions: list[Resolution], genes: GeneIndex) -> list[Resolution]:
    """A bare number is in no doubt where the input names the same gene in another way too."""
    named = {resolution.id for resolution in resolutions if resolution.id}
    as_ids = {one: genes.resolve(one.given) for one in resolutions if is_stray_number(one)}
    return [as_ids[one] if one in as_ids and as_ids[one].id in named else one for one in resolutions]


def _check_sets(names: list[str], cells: list[object], file: str, notes: list[str]) -> None:
    sizes = Counter(names)
    [(largest, _)] = sizes.most_common(1)
    check_size(len({cell for name, cell in zip(names, cells, strict=True) if name == largest}), file)
    if len(sizes) > MAX_SETS:
        raise InputError(f"{file} has more than the limit of {MAX_SETS:,} sets in a call.")
    spellings = Counter(re.sub(r"[\s.]", "", str(name)).casefold() for name in sizes)
    if alike := [name for name, count in spellings.items() if count > 1]:
        notes.append(f"sets whose names differ only in case, spaces or points are kept apart, such as {alike[0]!r}")


def _reading(file: str, entries: Entries, rows: pd.DataFrame, sets: list[GeneSet]) -> str:
    kept_rows = rows.index[_are_kept(rows)].nunique()
    named = f"{len(sets):,} sets: {_some([one.name for one in sets])}" if len(sets) > 1 else "one set"
    return f"Read {file}: {'; '.join(entries.how)}; {kept_rows:,} of {rows.index.nunique():,} rows kept; {named}."


def _some(names: list[str]) -> str:
    return ", ".join(name if len(name) <= 40 else f"{name[:39]}…" for name in names[:NAMED_SETS]) + ", …" * (
        len(names) > NAMED_SETS
    )
