"""The first lines of a file, in which its header and its separator are looked for."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kg.loaders.reading.cells import is_comment, looks_numeric, trimmed
from kg.loaders.reading.layout import Layout

SEPARATORS = ("\t", ",", ";", "|", " ")
OPENING_LINES = 300
SAMPLED_ROWS = 30
MAX_TITLE_LINES = 12
MAX_HEADER_LENGTH = 200_000
MAX_HEADER_CELLS = 2000


@dataclass(frozen=True)
class Shape:
    """Where a layout's columns and rows lie in one file."""

    layout: Layout
    separator: str
    start: int  # how many lines stand before the data
    positions: dict[str, int]
    width: int | None = None  # the header's, if there is one


class Header(NamedTuple):
    """A line that could be the header, with its cells in lower-case letters and digits."""

    line: int
    separator: str
    names: list[str]


class Row(NamedTuple):
    """A line that could be data, as one separator cuts it."""

    line: int
    cells: list[str]


def split(line: str, separator: str) -> list[str]:
    """A line's cells, without empty ones at its end."""
    if separator == " ":
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=separator == "\t"), [])
    except csv.Error:  # a stray quote, or a cell too long for the csv module
        cells = line.split(separator)
    cells = [trimmed(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


class Opening:
    """The first lines of a file, cut up by each separator in turn. Lines are numbered from 0."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.lines = text.split("\n", OPENING_LINES)[:OPENING_LINES]
        filled = [number for number, line in enumerate(self.lines) if line.strip(' \t,;|"')]
        uncommented = [number for number in filled if not is_comment(self.lines[number].lstrip('" '))]
        self.row_lines = uncommented[: MAX_TITLE_LINES + SAMPLED_ROWS]
        # A header may itself be written as a comment.
        last_header_line = uncommented[:MAX_TITLE_LINES][-1] if uncommented else len(self.lines)
        self._header_lines = [number for number in filled if number <= last_header_line]

    @property
    def is_empty(self) -> bool:
        """Whether the file has nothing but separators and spaces."""
        return not self._header_lines

    def lacks_rows(self, shape: Shape) -> bool:
        """Whether the file ends before its data would start."""
        is_whole_file = len(self.lines) < OPENING_LINES
        return is_whole_file and all(number < shape.start for number in self.row_lines)

    def titles(self, shape: Shape) -> list[int]:
        """The lines above the table that are passed over, though no mark makes them comments."""
        table_start = shape.start if shape.width is None else shape.start - 1
        return [number for number in self.row_lines if number < table_start]

    @cached_property
    def rows(self) -> dict[str, list[Row]]:
        """For each separator, the sampled lines as it cuts them."""
        lines = {number: self.lines[number][:MAX_HEADER_LENGTH] for number in self.row_lines}
        return {mark: [Row(number, split(line, mark)) for number, line in lines.items()] for mark in SEPARATORS}

    @cached_property
    def headers(self) -> list[Header]:
        """Every way to read one of the first lines as a header."""
        headers = []
        for number in self._header_lines:
            # HPO's older gene files spell their header's tabs out.
            line = self.lines[number][:MAX_HEADER_LENGTH].lstrip("#! ").replace("<tab>", "\t")
            for separator in _possible_separators(line):
                cells = split(line, separator)
                if _may_be_header(cells) and self._heads_the_rows(number, separator, len(cells)):
                    names = [re.sub(r"[^a-z0-9]", "", cell.lower()) for cell in cells]
                    headers.append(Header(number, separator, names))
        return headers

    def column_names(self, header: Header) -> list[str]:
        """A name for each column of the rows. R writes a first column of row names, and leaves it out of the header."""
        below = [row.cells for row in self.rows[header.separator] if row.line > header.line]
        is_one_wider = bool(below) and len(below[0]) == max(map(len, below)) == len(header.names) + 1
        if not is_one_wider or any(cells[0] != str(number) for number, cells in enumerate(below, start=1)):
            return header.names
        ends_with_empty_cell = self.lines[header.line].rstrip(' "').endswith(header.separator)
        return [*header.names, ""] if ends_with_empty_cell else ["", *header.names]

    def _heads_the_rows(self, number: int, separator: str, width: int) -> bool:
        """A title may hold a column's name among its words, but the rows below it are cut differently."""
        below = [self.lines[row] for row in self.row_lines if row > number][:SAMPLED_ROWS]
        if width == 1:
            return not any(mark in line.strip(mark + " ") for line in below for mark in "\t,;")
        if separator == " ":
            widths = [len(row.cells) for row in self.rows[" "] if row.line > number][:SAMPLED_ROWS]
            return 2 * sum(found in (width, width + 1) for found in widths) >= len(widths)
        return 2 * sum(separator in line for line in below) >= len(below)


def _possible_separators(line: str) -> list[str]:
    """Beside tabs, a space is part of its cell. A header of one column has no separator, and a tab stands in."""
    has_tabs = "\t" in line.strip()
    separators = [mark for mark in SEPARATORS if mark in line and not (mark == " " and has_tabs)]
    return separators if "\t" in separators else [*separators, "\t"]


def _may_be_header(cells: list[str]) -> bool:
    """`A B 900` and `Genes: TP53 FBN1` hold the names of columns, but are data."""
    if len(cells) <= 3 and any(map(looks_numeric, cells)):
        return False
    introduces_a_list = bool(cells) and cells[0].lower().endswith(("genes:", "gene:"))
    return len(cells) < MAX_HEADER_CELLS and not introduces_a_list
