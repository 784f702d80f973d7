"""Gene lists without a header that we know, as people type or paste them."""

import re
from collections.abc import Callable

import pandas as pd

from loaders.cells import BLANKS, is_comment, looks_numeric, whole_digits
from loaders.gene_index import GeneIndex
from loaders.recognition import HEADER_WORDS, MAX_TITLE_LINES, split
from loaders.report import InputError, Report
from loaders.source import Source

Row = tuple[int, list[str]]
SAMPLED_ROWS = 200
MAX_GENES_PER_QUERY = 100_000
MAX_LIST_BYTES = 8 * 2**20
NO_NUMBER = re.compile(r"(?i)[-+]?(inf(inity)?|nan|∞)|#[A-Z/0]+[!?]")  # the last is a spreadsheet's error
MARKUP = re.compile(r'\s*(<[?!]?\w|(\[\s*)?\{\s*["\\]|(format|data)-version:|%PDF|##fileformat=VCF)')


def read_gene_list(source: Source, genes: GeneIndex) -> tuple[pd.DataFrame, Report]:
    """Rows of `gene` and perhaps `weight`. Only the graph's genes can tell a title or a description from ids."""
    text = source.text()
    report = Report(source.name, "a list of genes", notes=sorted(source.notes))
    if len(text) > MAX_LIST_BYTES:
        raise InputError(f"{source.name}, line 1: no header names a gene column, and a plain list's limit is 8 MB.")
    if MARKUP.match(text):
        raise InputError(f"{source.name}, line 1: this is XML, JSON, OBO, VCF, RTF or PDF, not a list of genes.")
    if literal := re.fullmatch(r"(?:c\(|\[)([^][()]*)[])]\s*", text):  # as R or Python prints a list
        text = literal[1]
    numbered = enumerate((line.strip() for line in text.split("\n")), start=1)
    lines = [(number, line) for number, line in numbered if line.strip(',;|"') and not is_comment(line)]
    for _ in range(MAX_TITLE_LINES):
        for end in (0, -1):
            if len(lines) > 1 and _is_prose(lines[end][1], genes):
                report.note_title(*lines.pop(end))
    check_size(len(lines), source.name)
    _refuse_grouped_digits(lines, source.name)
    body = "\n".join(line for _, line in lines)
    # `TP53 1,5` is a gene and a weight.
    marks = "\t; ,|" if re.search(r"\w \d+,\d+$", body, re.MULTILINE) else "\t;,| "
    separator = next((mark for mark in marks if mark in body), "\t")
    rows = [(number, [cell for cell in split(line, separator) if cell]) for number, line in lines]
    entries = _entries(_without_row_numbers([row for row in rows if row[1]], genes), separator, genes, report)
    sample = entries[:: len(entries) // SAMPLED_ROWS + 1]
    if len(sample) >= 100 and 20 * sum(_is_gene(gene, genes) for _, gene, _ in sample) < len(sample):
        raise InputError(f"{source.name}, line {sample[0][0]}: hardly any of its entries is a gene of the graph.")
    return pd.DataFrame(entries, columns=["line", "gene", "weight"], dtype=object).set_index("line"), report


def check_size(genes: int, file: str) -> None:
    if genes > MAX_GENES_PER_QUERY:
        raise InputError(f"{file} has more than the limit of {MAX_GENES_PER_QUERY:,} genes in a set.")


def _refuse_grouped_digits(lines: list[tuple[int, str]], file: str) -> None:
    """A spreadsheet's column of Entrez ids may read `7,157`, and genes 7 and 157 exist too."""
    grouped = [(number, line) for number, line in lines if re.search(r"\d[, ]\d{3}", line)]
    if len(lines) > 1 and grouped and all(whole_digits(line.strip('"')) for _, line in lines):
        number, line = grouped[0]
        raise InputError(f"{file}, line {number}: {line!r} may be one Entrez id or two; write one a line, in digits.")


def _tokens(text: str) -> list[str]:
    return [token for token in re.split(r"[\s,;|]+", text) if token]


def _is_gene(text: str, genes: GeneIndex) -> bool:
    return genes.resolve(text).status != "unknown"


def _is_prose(line: str, genes: GeneIndex) -> bool:
    """`Table 1: genes near MET` must not add Entrez 1 and MET to the query."""
    tokens = _tokens(line)[:SAMPLED_ROWS]
    words = [token for token in tokens if re.fullmatch(r"[^\W\d]+[:.=]?", token.strip('"()')) and not token.isupper()]
    words = [word for word in words if word not in BLANKS and not _is_gene(word, genes)]
    if len(tokens) == 1:
        return bool(words and HEADER_WORDS.search(line)) or line.startswith("sep=")
    leads = bool(words) and tokens[0] == words[0]
    return leads and 2 * sum(_is_gene(token, genes) and not looks_numeric(token) for token in tokens) < len(tokens)


def _mostly(rows: list[Row], test: Callable[[list[str]], bool]) -> bool:
    sample = rows[:SAMPLED_ROWS]
    return 2 * sum(test(cells) for _, cells in sample) > len(sample)


def _genes_in(cells: list[str], genes: GeneIndex) -> list[str]:
    return [found for cell in cells if (found := genes.resolve(cell).id)]


def _without_row_numbers(rows: list[Row], genes: GeneIndex) -> list[Row]:
    """Numbered lists, and the row names of R and pandas, would add Entrez 1, 2, 3… to the query."""

    def has_number(cells: list[str]) -> bool:
        return len(cells) > 1 and cells[0].rstrip(".)").isdigit()

    def numbers_a_symbol(cells: list[str]) -> bool:
        if not has_number(cells) or looks_numeric(cells[1]):
            return False
        return genes.resolve(cells[1]).id not in (None, genes.resolve(cells[0]).id)

    numbers = [cells[0].rstrip(".)") for _, cells in rows if len(cells) > 1]
    counts = len(numbers) > 2 and any(numbers == [str(n + start) for n in range(len(numbers))] for start in (0, 1))
    if counts or (len(rows) > 1 and _mostly(rows, numbers_a_symbol)):
        return [(line, cells[has_number(cells) :]) for line, cells in rows]
    return rows


def _is_weight(cell: str) -> bool:
    return looks_numeric(cell) or cell in BLANKS or NO_NUMBER.fullmatch(cell) is not None


def _entries(rows: list[Row], separator: str, genes: GeneIndex, report: Report) -> list[tuple[int, str, str]]:
    def names_one_gene_twice(cells: list[str]) -> bool:
        return len(found := _genes_in(cells[:2], genes)) == 2 and found[0] == found[1]

    def is_edge(cells: list[str]) -> bool:
        return len(cells) == 3 and looks_numeric(cells[2]) and len(set(_genes_in(cells[:2], genes))) == 2

    wide = [(line, cells) for line, cells in rows if len(cells) > 1]
    after_first = [cell for _, cells in wide for cell in cells[1:]]
    is_column = len(wide) > 1 and 2 * len(wide) > len(rows)
    if is_column and _mostly(wide, names_one_gene_twice):
        return _first_column(rows, report)
    weighs = is_column or not all(map(whole_digits, after_first))
    only_ids = all(cell.isdigit() for _, cells in wide for cell in cells)
    if wide and all(map(_is_weight, after_first)) and (weighs or (separator == "\t" and not only_ids)):
        line, cells = max(wide, key=lambda row: len(row[1]))
        if len(cells) == 2 and weighs and not only_ids:
            return [(line, cells[0], "".join(cells[1:])) for line, cells in rows]
        if len(cells) == 2 or not only_ids:
            raise InputError(
                f"{report.file}, line {line}: the numbers after {cells[0]!r} may be weights or Entrez ids; "
                "add a header such as gene,weight (with decimal points), or put one gene on each line."
            )
    if is_column:
        if _mostly(wide, lambda cells: len(cells) == 2 and looks_numeric(cells[1]) and not whole_digits(cells[1])):
            return [(line, cells[0], " ".join(cells[1:])) for line, cells in rows]
        if _mostly(wide, is_edge):
            raise InputError(f"{report.file}, line {wide[0][0]}: two genes and a score are an interaction, not a list.")
        sample = [cell for _, cells in wide[:SAMPLED_ROWS] for cell in cells[1:]]
        if 2 * sum(_is_gene(cell, genes) for cell in sample) <= len(sample):
            return _first_column(rows, report)
        report.note("every column is read as genes")
    return [(line, token, "") for line, cells in rows for cell in cells for token in _tokens(cell)]


def _first_column(rows: list[Row], report: Report) -> list[tuple[int, str, str]]:
    report.note("only the first column is read as genes")
    return [(line, cells[0], "") for line, cells in rows]
