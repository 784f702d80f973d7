"""Gene lists without a header that we know, as people type or paste them."""

import re

import pandas as pd

from loaders.cells import BLANKS, is_comment, looks_numeric, whole_digits
from loaders.gene_index import GeneIndex
from loaders.recognition import HEADER_WORDS, MAX_TITLE_LINES, split
from loaders.report import InputError, Report
from loaders.source import Source

Row = tuple[int, list[str]]
SAMPLED_ROWS = 200
MAX_LIST_BYTES = 8 * 2**20
MARKUP = re.compile(r'\s*(<[?!]?\w|(\[\s*)?\{\s*["\\]|(format|data)-version:|%PDF)')


def read_gene_list(source: Source, genes: GeneIndex) -> tuple[pd.DataFrame, Report]:
    """Rows of `gene` and perhaps `weight`. Only the graph's genes can tell a title or a description from ids."""
    report = Report(source.name, "a list of genes")
    text = source.text()
    if len(text) > MAX_LIST_BYTES:
        raise InputError(f"{source.name}, line 1: no header names a gene column, and a plain list's limit is 8 MB.")
    if MARKUP.match(text):
        raise InputError(f"{source.name}, line 1: this is XML, JSON, OBO, RTF or PDF, not a list of genes.")
    numbered = enumerate((line.strip() for line in text.split("\n")), start=1)
    lines = [(number, line) for number, line in numbered if line.strip(',;|"') and not is_comment(line)]
    for _ in range(MAX_TITLE_LINES):
        for end in (0, -1):
            if len(lines) > 1 and _is_prose(lines[end][1], genes):
                report.note_title(*lines.pop(end))
    _refuse_grouped_digits(lines, source.name)
    body = "\n".join(line for _, line in lines)
    # `TP53 1,5` is a gene and a weight.
    marks = "\t; ,|" if re.search(r"\w \d+,\d+$", body, re.MULTILINE) else "\t;,| "
    separator = next((mark for mark in marks if mark in body), "\t")
    rows = [(number, [cell for cell in split(line, separator) if cell]) for number, line in lines]
    entries = _entries([row for row in rows if row[1]], genes, report)
    sample = entries[:: len(entries) // SAMPLED_ROWS + 1]
    if len(sample) >= 100 and 20 * sum(_is_gene(gene, genes) for _, gene, _ in sample) < len(sample):
        raise InputError(f"{source.name}, line {sample[0][0]}: hardly any of its entries is a gene of the graph.")
    return pd.DataFrame(entries, columns=["line", "gene", "weight"], dtype=object).set_index("line"), report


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


def _is_edge(cells: list[str], genes: GeneIndex) -> bool:
    if len(cells) != 3 or not looks_numeric(cells[2]):
        return False
    return len({genes.resolve(cell).id for cell in cells[:2]} - {None}) == 2


def _entries(rows: list[Row], genes: GeneIndex, report: Report) -> list[tuple[int, str, str]]:
    def is_weight(cell: str) -> bool:
        return looks_numeric(cell) or cell in BLANKS or cell.lower().lstrip("-") in ("inf", "nan")

    if len(rows) > 2 and [cells[0].rstrip(".)") for _, cells in rows] == [str(n + 1) for n in range(len(rows))]:
        rows = [(line, cells[1:] or cells) for line, cells in rows]  # a numbered list
    wide = [(line, cells) for line, cells in rows if len(cells) > 1]
    after_first = [cell for _, cells in wide for cell in cells[1:]]
    is_column = len(wide) > 1 and 2 * len(wide) > len(rows)
    if wide and all(map(is_weight, after_first)) and (is_column or not all(map(whole_digits, after_first))):
        line, cells = max(wide, key=lambda row: len(row[1]))
        only_ids = all(cell.isdigit() for _, row in wide for cell in row)
        if len(cells) == 2 and not only_ids:
            return [(line, cells[0], "".join(cells[1:])) for line, cells in rows]
        if len(cells) == 2 or not only_ids:
            raise InputError(
                f"{report.file}, line {line}: the numbers after {cells[0]!r} may be weights or Entrez ids; "
                "add a header such as gene,weight (with decimal points), or put one gene on each line."
            )
    if is_column:
        if 2 * sum(_is_edge(cells, genes) for _, cells in wide[:SAMPLED_ROWS]) > len(wide[:SAMPLED_ROWS]):
            raise InputError(f"{report.file}, line {wide[0][0]}: two genes and a score are an interaction, not a list.")
        sample = [cell for _, cells in wide[:SAMPLED_ROWS] for cell in cells[1:]]
        if 2 * sum(_is_gene(cell, genes) for cell in sample) <= len(sample):
            report.note("only the first column is read as genes")
            return [(line, cells[0], "") for line, cells in rows]
        report.note("every column is read as genes")
    return [(line, token, "") for line, cells in rows for cell in cells for token in _tokens(cell)]
