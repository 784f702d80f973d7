"""Tell a table's layout, separator and first data row from its opening lines."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from loaders.cells import is_comment, looks_numeric, trimmed
from loaders.layouts import LAYOUTS, TELLING_ROWS, Layout
from loaders.report import InputError

SEPARATORS = ("\t", ",", ";", "|", " ")
OPENING_LINES = 300
SAMPLED_ROWS = 30
MAX_TITLE_LINES = 12
MAX_HEADER_LENGTH = 200_000
# Headers that no id could be mistaken for, when a list has one that no layout names.
HEADER_WORDS = re.compile(r"(?i)(gene|protein|node|source|target|weight|score|symbol|disease|phenotype)s?([\W_]|\d?$)")


@dataclass(frozen=True)
class Shape:
    layout: Layout
    separator: str
    start: int  # how many lines stand before the data
    positions: dict[str, int]
    width: int | None = None  # the header's, if there is one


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
    """The first lines of a file, cut up by each separator in turn."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.lines = text.split("\n", OPENING_LINES)[:OPENING_LINES]
        filled = [number for number, line in enumerate(self.lines) if line.strip(' \t,;|"')]
        self._rows = [number for number in filled if not is_comment(self.lines[number].lstrip('" '))]
        self._rows = self._rows[: MAX_TITLE_LINES + SAMPLED_ROWS]
        last_title = self._rows[:MAX_TITLE_LINES][-1] if self._rows else len(self.lines)
        self._possible_headers = [number for number in filled if number <= last_title]

    @property
    def is_empty(self) -> bool:
        return not self._possible_headers

    def lacks_rows(self, shape: Shape) -> bool:
        return len(self.lines) < OPENING_LINES and all(number < shape.start for number in self._rows)

    def titles(self, shape: Shape) -> list[int]:
        """The lines above the table that are passed over, though no mark makes them comments."""
        return [number for number in self._rows if number < shape.start - (shape.width is not None)]

    def recognise(self, kind: str) -> Shape | None:
        """The file's shape if it is of this kind. A file that is plainly of another kind is refused."""
        published = self._first(layout for layout in LAYOUTS if layout.publisher)
        if published and not (kind == "gene sets" and "grade" in published.positions):  # a panel is a gene list too
            return self._of_kind(published, kind)
        self._refuse_incomplete(kind)
        plain = [layout for layout in LAYOUTS if not layout.publisher]
        if kind == "gene sets":  # any other table may hold one, and is judged by its cells
            gmt = self._first(layout for layout in plain if kind in layout.kinds)
            if gmt is None or gmt.layout.file_name:
                return gmt
            is_table = gmt.separator != "\t" or any("\t" in self.lines[number] for number in self.titles(gmt))
            return None if is_table else gmt
        headed = self._first(layout for layout in plain if layout.columns and kind in layout.kinds)
        foreign = self._first(layout for layout in plain if layout.columns and kind not in layout.kinds)
        holds = foreign.layout.kinds[0] if foreign else ""
        pairs = holds in ("interactions", "similarity", "associations")
        # A table of pairs or of patients also has columns that would pass for a table of genes or of phenotypes.
        is_part = (pairs and kind in ("genes", "phenotypes")) or holds == "cases"
        if headed and not (is_part and "name" not in headed.positions):
            return headed
        if foreign and len(foreign.positions) > 1:
            return self._of_kind(foreign, kind)
        own = self._first(layout for layout in plain if layout.row and kind in layout.kinds)
        is_certain = own and (own.layout in TELLING_ROWS or own.layout.file_name)
        if not is_certain and len(self._rows) > 1 and (telling := self._first(TELLING_ROWS)):
            return self._of_kind(telling, kind)
        return own

    def _refuse_incomplete(self, kind: str) -> None:
        """Read as a plain table, such a file would give genes' MIM numbers as diseases, or row ids as genes."""
        for layout in LAYOUTS:
            for number, _, header in self._headers if layout.kinds[:1] == (kind,) else ():
                if missing := layout.lacks(header):
                    raise InputError(
                        f"{self.file}, line {number + 1}: this looks like {layout.name} without its column of "
                        f"{missing}; give the file as it was published."
                    )

    def _of_kind(self, shape: Shape, kind: str) -> Shape:
        if kind not in shape.layout.kinds:
            holds = f", which holds {shape.layout.kinds[0]}, not {kind}" if shape.layout.kinds else ""
            hint = "; if it is not, give its columns a header" if shape.layout in TELLING_ROWS else ""
            raise InputError(f"{self.file} looks like {shape.layout.name}{holds}{hint}.")
        return shape

    def _first(self, layouts: Iterable[Layout]) -> Shape | None:
        fitting = (
            self._by_header(layout) if layout.columns else self._by_rows(layout)
            for layout in layouts
            if re.search(layout.file_name, self.file, re.IGNORECASE)
        )
        return next(filter(None, fitting), None)

    @cached_property
    def _headers(self) -> list[tuple[int, str, list[str]]]:
        headers = []
        for number in self._possible_headers:
            # HPO's older gene files spell their header's tabs out.
            line = self.lines[number][:MAX_HEADER_LENGTH].lstrip("#! ").replace("<tab>", "\t")
            separators = [mark for mark in SEPARATORS if mark in line and (mark != " " or "\t" not in line.strip())]
            for separator in (*separators, *(["\t"] if "\t" not in separators else [])):
                cells = split(line, separator)
                if _may_be_header(cells) and self._heads_the_rows(number, separator, len(cells)):
                    headers.append((number, separator, [re.sub(r"[^a-z0-9]", "", cell.lower()) for cell in cells]))
        return headers

    def _heads_the_rows(self, number: int, separator: str, width: int) -> bool:
        """A title may hold a column's name among its words, but the rows below it are cut differently."""
        below = [self.lines[row] for row in self._rows if row > number][:SAMPLED_ROWS]
        if width == 1:
            return not any(mark in line.strip(mark + " ") for line in below for mark in "\t,;")
        if separator == " ":
            widths = [len(cells) for row, cells in self._cells[" "] if row > number][:SAMPLED_ROWS]
            return 2 * sum(found in (width, width + 1) for found in widths) >= len(widths)
        return not below or 2 * sum(separator in line for line in below) >= len(below)

    def _by_header(self, layout: Layout) -> Shape | None:
        for number, separator, header in self._headers:
            if self._has_row_names(number, separator, len(header)):
                is_last = self.lines[number].rstrip(' "').endswith(separator)
                header = [*header, ""] if is_last else ["", *header]
            if positions := layout.locate(header):
                repeated = [header[at] for at in positions.values() if header[at] and header.count(header[at]) > 1]
                if repeated:
                    raise InputError(f"{self.file}, line {number + 1}: two columns are named {repeated[0]!r}.")
                return Shape(layout, separator, number + 1, positions, len(header))
        return None

    def _has_row_names(self, number: int, separator: str, width: int) -> bool:
        """R writes a first column of row names, and leaves it out of the header."""
        below = [cells for row, cells in self._cells[separator] if row > number]
        if not below or max(map(len, below)) != width + 1 or len(below[0]) != width + 1:
            return False
        return all(cells[0] == str(row) for row, cells in enumerate(below, start=1))

    @cached_property
    def _cells(self) -> dict[str, list[tuple[int, list[str]]]]:
        return {
            separator: [(number, split(self.lines[number][:MAX_HEADER_LENGTH], separator)) for number in self._rows]
            for separator in SEPARATORS
        }

    def _by_rows(self, layout: Layout) -> Shape | None:
        pattern = re.compile(layout.row, re.IGNORECASE)
        best, best_count = None, 0
        for separator, rows in self._cells.items():
            if (
                best
                and best.separator == "\t"
                and all("\t" in self.lines[row] for row in self._rows if row >= best.start)
            ):
                break  # where every row has tabs, a space is part of its cell
            fits = [bool(pattern.fullmatch("\t".join(cells[:200]))) for _, cells in rows]
            if True not in fits[:MAX_TITLE_LINES]:
                continue
            first = fits.index(True)
            if separator == " " or not layout.publisher:
                first = _after_titles([cells for _, cells in rows], first, ragged=not layout.positions)
            count = sum(fits[first:])
            mostly = 2 * count > len(fits) - first or layout.name.startswith("GISTIC")
            if mostly and count > best_count + (first if separator == " " and best else 0):
                best, best_count = Shape(layout, separator, rows[first][0], dict(layout.positions)), count
        return best


def _may_be_header(cells: list[str]) -> bool:
    """`A B 900` and `Genes: TP53 FBN1` hold the names of columns, but are data."""
    if len(cells) <= 3 and any(map(looks_numeric, cells)):
        return False
    return len(cells) < 2000 and not "".join(cells[:1]).lower().endswith(("genes:", "gene:"))


def _after_titles(rows: list[list[str]], first: int, ragged: bool) -> int:
    """Pass over leading lines that a loose row pattern accepts: a title in words, or a header that we don't know."""
    usual_width = len(rows[(first + len(rows)) // 2])
    while first < min(len(rows) - 1, MAX_TITLE_LINES):
        cells = rows[first]
        words = sum(cell.isalpha() and not cell.isupper() for cell in cells)
        is_title = not ragged and len(cells) != usual_width and words > 1
        if not is_title and not (not ragged and sum(bool(HEADER_WORDS.match(cell)) for cell in cells) > 1):
            break
        first += 1
    return first
