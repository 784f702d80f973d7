"""Genes as people type or paste them, and columns that are each a list."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs import headers
from kg.loaders.inputs.columns import Column, is_number
from kg.loaders.inputs.entries import Entries, check_size
from kg.loaders.inputs.gene_cells import NO_GENE, PUNCTUATION, GeneCells
from kg.loaders.inputs.gene_columns import are_mostly_entrez_ids
from kg.loaders.inputs.grid import Grid, Line, is_prose, is_remark
from kg.loaders.reading.cells import numbers, whole_digits
from kg.loaders.reading.report import InputError, title_note

SAMPLED_GENES = 200
# A remark in brackets stays with its gene.
WORD = re.compile(r"[^\s,;|()]+(?: ?\([^()]*\))?")
NUMBERING = re.compile(r"^\s*(\d+[.)]|[-*•])\s+")
FEWEST_DIGITS_OF_A_TYPED_ID = 3


def is_list(grid: Grid) -> bool:
    """Whether every cell is meant as a gene, so that rows and columns mean nothing."""
    columns = list_columns(grid.columns)
    named = [column for column in grid.columns if column.header]
    if len(named) > 1 or (named and len(columns) == 1):
        return False
    if len(columns) < 2:
        return len(columns) == len(grid.columns)
    if len(columns[0].sample) == 1:
        return len(columns) > 2 or not columns[1].is_numeric or columns[1].has_whole_numbers
    if all(column.has_whole_numbers for column in columns):
        return len(columns) > 2 and all(map(are_mostly_entrez_ids, columns))
    # A number on a few lines only is a stray one, and no column.
    full = [column for column in columns if 2 * column.sample.count("") < len(column.sample)]
    return len(columns) == len(grid.columns) and all(column.looks_like_genes for column in full) and not _are_ids(full)


def _are_ids(columns: list[Column]) -> bool:
    """Whether a column holds something else that is written like symbols, such as variants or samples."""
    return any(not column.gene_count and len(column.distinct) > 3 for column in columns[1:])


def read_list(file: str, lines: list[Line], grid: Grid, genes: GeneIndex) -> Entries:
    """Every word of a list, apart from its titles and numbering."""
    lines = [line for line in lines if line.number >= grid.first_row and not is_remark(line)]
    notes = []
    while len(lines) > 1 and is_prose(lines[-1], genes):
        notes.append(title_note(*lines.pop()))
    words = [word for line in lines for word in _words(NUMBERING.sub("", line.text), genes)]
    check_size(len(words), file)
    sample = words[:: len(words) // SAMPLED_GENES + 1]
    are_all_numbers = sum(bool(whole_digits(word)) for word in sample) >= 0.9 * len(sample)
    cells = GeneCells(genes, sample, "NCBIGene" if are_all_numbers else None)
    if len(sample) >= 100 and 20 * sum(one.usable for word in sample for one in cells.read(word)) < len(sample):
        raise InputError(f"{file}, line {lines[0].number}: hardly any of its entries is a gene of the graph.")
    how = [f"a list of {'Entrez ids' if are_all_numbers else 'genes'}"]
    return Entries(pd.DataFrame({"gene": words}, dtype=object), cells.read, how, notes, cells.is_mouse)


def _words(text: str, genes: GeneIndex) -> list[str]:
    """`HGNC 1100` and `9 Sep` are one gene each."""
    if " " in text.strip() and genes.resolve(text).status != "unknown":
        return [text.strip()]
    return [word for word in WORD.findall(text.replace('"', " ")) if word not in NO_GENE and word.strip(PUNCTUATION)]


def refuse_grouped_digits(lines: list[Line], file: str) -> None:
    """A spreadsheet's column of Entrez ids may read `7,157`, and genes 7 and 157 exist too."""
    if len(lines) < 2 or not all(whole_digits(line.text.strip('" ')) for line in lines):
        return
    for number, text in (line for line in lines if re.search(r"\d[, ]\d{3}", line.text)):
        raise InputError(f"{file}, line {number}: {text!r} may be one Entrez id or two; write one a line, in digits.")


def are_lists_side_by_side(columns: list[Column]) -> bool:
    """Whether each column is a set under its own name. Headers such as `gene` or `target` say otherwise."""
    lists = list_columns(columns)
    has_role = any(headers.GENE_WORD.fullmatch(one.words) or headers.ROLE_WORD.search(one.words) for one in lists)
    has_role |= any(headers.id_namespace(column.header) for column in lists)
    if len(lists) < 2 or has_role or not all(column.header and column.gene_count for column in lists):
        return False
    first, second = ([{one.id for one in column.cells.read(cell)} for cell in column.sample] for column in lists[:2])
    same = sum(bool((ours & theirs) - {None}) for ours, theirs in zip(first, second, strict=True))
    return all(column.looks_like_genes for column in lists) and 2 * same <= len(first)


def list_columns(columns: list[Column]) -> list[Column]:
    """All but row numbers and empty columns."""
    return [column for column in columns if column.filled and not column.numbers_the_rows]


def read_side_by_side(columns: list[Column], cells: pd.DataFrame) -> Entries:
    """A set for each column."""
    rows = pd.concat(pd.DataFrame({"set": column.header, "gene": cells[column.position]}) for column in columns)
    reader = GeneCells(columns[0].genes, [cell for column in columns for cell in column.distinct])
    rows = rows[~rows["gene"].isin(NO_GENE)]
    return Entries(rows, reader.read, ["a set for each column"], is_mouse=reader.is_mouse)


def read_arguments(sets: Mapping[str, Iterable[tuple[object, object]]], genes: GeneIndex) -> Entries:
    """Named sets of (genes, weight), as they are passed to a command or a function."""
    rows = []
    for name, members in sets.items():
        previous = ""
        for text, weight in members:
            for word in _words(str(text), genes):
                rows.append((name, (word, previous if isinstance(text, str) else None), str(weight)))
                previous = word
    sample = [word for _, (word, _), _ in rows[:: len(rows) // SAMPLED_GENES + 1]]
    names, ids = GeneCells(genes, sample), GeneCells(genes, sample, "NCBIGene")
    are_all_numbers = all(map(is_number, sample))

    def read(word_and_previous: tuple[str, str | None]) -> list[Resolution]:
        """`FBN1 7046` gives an Entrez id, but in `TGFBR 1` and `ZNF 469` a space has cut a symbol in two."""
        word, previous = word_and_previous
        if previous is None or are_all_numbers or not word.isdigit():
            return ids.read(word)
        follows_a_stem = previous[-1:].isalpha() and not genes.resolve(previous).usable
        is_cut_off = follows_a_stem or (previous[-1:].isalpha() and genes.resolve(previous + word).usable)
        return (names if is_cut_off or len(word) < FEWEST_DIGITS_OF_A_TYPED_ID else ids).read(word)

    frame = pd.DataFrame(rows, columns=["set", "gene", "weight"], dtype=object)
    is_infinite = [weight in ("inf", "-inf") for *_, weight in rows]
    frame["weight"] = np.where(is_infinite, np.inf, np.abs(numbers(frame["weight"], "the query").to_numpy()))
    return Entries(frame, read, [], is_mouse=names.is_mouse)
