"""Cut a user's text into columns, and tell its header and titles from its rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs import headers
from kg.loaders.inputs.columns import Column, is_number
from kg.loaders.inputs.gene_cells import NO_GENE, looks_like_symbol
from kg.loaders.reading.cells import is_comment
from kg.loaders.reading.opening import MAX_HEADER_LENGTH, MAX_TITLE_LINES, SEPARATORS, split

LEADING_ROWS = 60
SPREAD_ROWS = 140
JUDGED_COLUMNS = 1000
TOTALS = re.compile(r'(?i)"?(grand )?totals?:?"?[\t,;]+"?-?\d')


class Line(NamedTuple):
    """A line of the file that is not empty."""

    number: int  # counted from 1
    text: str


@dataclass(frozen=True)
class Grid:
    """The shape of a table. A list is a table whose every column holds genes."""

    separator: str
    columns: list[Column]
    titles: list[Line]
    header: Line | None
    first_row: int  # the line's number


def filled_lines(text: str) -> list[Line]:
    """The lines that hold anything, comments included."""
    return [Line(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip(' \t,;|"')]


def is_remark(line: Line) -> bool:
    """A comment, a row of totals, or the line that tells a spreadsheet the separator."""
    return is_comment(line.text.lstrip('" ')) or line.text.startswith("sep=") or bool(TOTALS.match(line.text))


def is_prose(line: Line, genes: GeneIndex) -> bool:
    """`Table 1: genes near MET` must not add MET to the query."""
    tokens = re.findall(r'[^\s,;|"]+', line.text)[:LEADING_ROWS]
    is_gene = [not is_number(token) and genes.resolve(token).status != "unknown" for token in tokens]
    if len(tokens) < 2 or looks_like_symbol(tokens[0]) or is_number(tokens[0].rstrip(")")):
        return False
    opens_with_gene = genes.resolve(tokens[0]).status == "used"
    return not opens_with_gene and 2 * sum(is_gene) < len(tokens) and tokens[0][0].isalpha()


def has_rows(lines: list[Line], genes: GeneIndex) -> bool:
    """Whether there is more than remarks and a header."""
    rows = list(islice((line for line in lines if not is_remark(line)), 2))
    if len(rows) != 1:
        return bool(rows)
    words = re.findall(r'[^\s,;|/"]+', rows[0].text)[:LEADING_ROWS]
    headings = [word for word in words if headers.is_header_word(word) or headers.meaning_of(word)]
    return not headings or any(genes.resolve(word).usable for word in words if word.isupper() or word not in headings)


def find_grid(lines: list[Line], genes: GeneIndex) -> Grid:
    """The grid of a text, of whose `lines` at least one is no remark."""
    rows = [line for line in lines if not is_remark(line)]
    rows = rows[:LEADING_ROWS] + rows[LEADING_ROWS :: len(rows) // SPREAD_ROWS + 1]
    separator = _separator([line.text for line in rows if not is_prose(line, genes)] or [rows[-1].text], rows)
    cells = [split(line.text[:MAX_HEADER_LENGTH], separator)[:JUDGED_COLUMNS] for line in rows]
    # Whatever stands above the table, its later rows show what each column holds.
    body = _columns([], cells[min(len(cells) // 2, MAX_TITLE_LINES) :], genes)
    leading = range(min(len(rows), MAX_TITLE_LINES + 1))
    start = next((at for at in leading if _is_row(cells[at], body)), 0)
    # Genes that the graph lacks may stand between the header and the first row that shows itself as one.
    while start and _may_be_row(cells[start - 1], body):
        start -= 1
    titles, header = rows[:start], None
    if start > 1 and _holds_units(cells[start - 1], cells[start - 2]):
        header = titles.pop(-2)
    elif start and _is_header(rows[start - 1], cells[start - 1], body, genes):
        header = titles.pop()
    elif commented := [line for line in lines if line.number < rows[start].number and is_remark(line)]:
        names = split(commented[-1].text.lstrip("# "), separator)
        if len(names) == len(body) > 1 and not _is_row(names, body) and any(map(headers.is_header_word, names)):
            header = commented[-1]
    names = _names(header, separator, cells[start:]) if header else []
    return Grid(separator, _columns(names, cells[start:], genes), titles, header, rows[start].number)


def _separator(data: list[str], rows: list[Line]) -> str:
    """The mark that cuts the most lines into the same number of cells."""
    texts = [line.text[:MAX_HEADER_LENGTH] for line in rows]
    if any(2 * sum("\t" in text.strip(" ") for text in part) >= len(part) for part in (data, texts[:MAX_TITLE_LINES])):
        return "\t"
    if all(re.fullmatch(r"[^,;]*\w +[-+]?\d+(,\d+)?\s*", text) for text in data):
        return " "  # `TP53 1,5` is a gene and a weight

    def regularity(mark: str) -> int:
        widths = Counter(len(split(text + mark + "end", mark)) for text in texts if mark in text.strip(" "))
        return max(widths.values(), default=0)

    tried = [mark for mark in (";", *SEPARATORS[1:]) if 2 * sum(mark in text.strip(" ") for text in data) >= len(data)]
    return max(tried, key=lambda mark: regularity(mark) / (2 if mark == " " else 1), default="\t")


def _columns(names: list[str], rows: list[list[str]], genes: GeneIndex) -> list[Column]:
    width = len(names) or max(map(len, rows))
    return [
        Column(at, names[at] if names else "", [row[at] if at < len(row) else "" for row in rows], genes)
        for at in range(width)
    ]


def _is_row(cells: list[str], body: list[Column]) -> bool:
    """Text above a column of numbers is a header, whatever gene its first word may be."""
    pairs = [(cell, column) for cell, column in zip(cells, body, strict=False) if cell not in NO_GENE]
    over_numbers = [is_number(cell.rstrip(")")) for cell, column in pairs if column.is_numeric]
    if 2 * sum(over_numbers) < len(over_numbers):
        return False
    measured = [cell for cell, column in pairs if column.is_numeric and not column.numbers_the_rows]
    if measured and 2 * len(cells) > len(body):
        return True
    over_genes = [_is_like_its_genes(cell, column) for cell, column in pairs if column.gene_count]
    is_wordy = len(pairs) > 1 and sum(headers.is_header_word(cell) for cell, _ in pairs) > len(pairs) / 2
    return 2 * sum(over_genes) >= len(over_genes) > 0 and not is_wordy


def _is_like_its_genes(cell: str, column: Column) -> bool:
    """`Set` above `FBN1` is a header, though SET is a gene."""
    found = column.cells.read(cell)
    if is_number(cell) or all(one.status == "unknown" for one in found):
        return False
    is_plain_word = cell.isalpha() and not cell.isupper()
    if is_plain_word and all(other.isupper() for other in column.distinct if other != cell):
        return found[0].status == "used" and not headers.is_header_word(cell)
    return True


def _may_be_row(cells: list[str], body: list[Column]) -> bool:
    """A line that starts with something written like a gene, and has nothing of a header."""
    pairs = [(cell, column) for cell, column in zip(cells, body, strict=False) if cell not in NO_GENE]
    if any(headers.is_header_word(cell) or (column.is_numeric and not is_number(cell)) for cell, column in pairs):
        return False
    over_genes = [cell for cell, column in pairs if column.gene_count]
    if len(body) == 1:
        return len(cells) == 1 and " " not in "".join(cells)
    return len(over_genes) == 1 and looks_like_symbol(over_genes[0])


def _holds_units(cells: list[str], above: list[str]) -> bool:
    """Whether a line without a header's words stands below one that names genes and measures."""

    def headings(line: list[str]) -> int:
        return sum(headers.is_header_word(cell) or bool(headers.meaning_of(cell)) for cell in line)

    return len(cells) == len(above) and not headings(cells) and 2 * headings(above) > len(above) > 1


def _is_header(line: Line, cells: list[str], body: list[Column], genes: GeneIndex) -> bool:
    if len(body) == 1:
        return len(line.text.split()) <= 3 and not re.search(r"\b\d+\b", line.text)
    if len(cells) == 1:
        return len(line.text.split()) == 1
    is_short_title = len(cells) < len(body) - 1 or (len(cells) > len(body) + 1 and is_prose(line, genes))
    return not is_short_title or sum(map(headers.is_header_word, cells)) > 1 or "\t" in line.text.strip()


def _names(header: Line, separator: str, rows: list[list[str]]) -> list[str]:
    """The header's cells, of which none repeats. R leaves its column of row names out of the header."""
    text = header.text.lstrip("#") if is_remark(header) else header.text
    names = split(text + separator + "end", separator)[:-1][:JUDGED_COLUMNS]
    longer = [row for row in rows if len(row) == len(names) + 1]
    has_decimal_commas = bool(headers.GENE_WORD.search(headers.words_of(names[0]))) and all(
        is_number(row[1]) and not is_number(row[0]) for row in longer
    )
    if 2 * len(longer) > len(rows) and not has_decimal_commas:
        names = ["", *names]
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        if name and seen[name] > 1:
            names[at] = f"{name}.{seen[name]}"
    return names
