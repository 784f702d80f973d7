"""The one reader of tables: any separator, with titles, comments and empty rows passed over."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

import pandas as pd

from kg.loaders.reading.cells import by_value, date_in, is_comment, trimmed
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.opening import Opening, Shape, split
from kg.loaders.reading.recognition import recognise
from kg.loaders.reading.report import InputError, Report
from kg.loaders.reading.source import BLOCK, Source

# A tab-separated cell that opens with a quote and does not close with one. Publishers' files do not quote.
STRAY_QUOTE = re.compile(r'(?:^|\t)"(?!(?:[^"\t]|"")*+"[ ]*(?:\t|$))', re.MULTILINE)


class Table:
    """A recognised table, which can be read once. Rows are indexed by their line in the file."""

    def __init__(self, source: Source, shape: Shape, opening: Opening, blocks: Iterator[str]) -> None:
        self.source = source
        self.layout = shape.layout
        self.publisher = shape.layout.publisher or "table"  # the default source of its associations
        self.report = Report(source.name, shape.layout.name, notes=sorted(source.notes))
        self.preamble = "\n".join(opening.lines[: shape.start])
        self.separator, self.positions = shape.separator, shape.positions
        self._shape = shape
        self._blocks = blocks
        for number in opening.titles(shape):
            self.report.note_title(number + 1, opening.lines[number])

    @classmethod
    def recognise(cls, source: Source, kind: str, layouts: Sequence[Layout]) -> "Table | None":
        """The file as a table of this kind, if it has one of the layouts."""
        blocks = source.blocks()
        first = next(blocks, "")
        opening = Opening(source.name, first)
        if opening.is_empty:
            raise InputError(f"{source.name} is empty.")
        shape = recognise(opening, kind, layouts)
        if shape is None:
            return None
        if len(first) < BLOCK and opening.lacks_rows(shape):
            raise InputError(f"{source.name} has no data rows.")
        body = "".join(first.split("\n", shape.start)[shape.start :])
        return cls(source, shape, opening, chain([body], blocks))

    @property
    def columns(self) -> list[str]:
        """Our names for the columns that the file has."""
        return list(self._shape.positions)

    def stated_date(self) -> str | None:
        """The date in the comments above the table."""
        match = re.search(r'(?im)^[#!"]*\s*(generated|date|version|date-generated|file created):(.*)', self.preamble)
        return date_in(match[2]) if match else None

    def read(
        self, prepare: Callable[[pd.DataFrame], pd.DataFrame] = lambda chunk: chunk, without: Iterable[str] = ()
    ) -> pd.DataFrame:
        """The layout's columns as text. `prepare` thins each chunk, so that a large file is never whole in memory."""
        unwanted = set(without)
        positions = {name: at for name, at in self._shape.positions.items() if name not in unwanted}
        overflow = self._shape.width
        wanted = [*positions.values(), *([overflow] if overflow else [])]
        chunks = []
        for cells in read_cells(self.source.name, self._blocks, self._shape.start + 1, self.separator, wanted):
            self.report.rows += len(cells)
            if overflow:
                extra = cells[overflow]
                cells = self.report.lose(cells, extra.to_numpy() != "", "more cells than the header has", extra)
            if len(cells):
                chunks.append(prepare(pd.DataFrame({name: cells[at] for name, at in positions.items()}, copy=False)))
        if not chunks:
            self.report.check()
        return pd.concat(chunks)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and cells, for layouts whose rows differ in length."""
        for first_line, block in _numbered(self._blocks, self._shape.start + 1):
            for line, text in enumerate(block.split("\n"), start=first_line):
                cells = split(text, self._shape.separator)
                if cells and not is_comment(cells[0]):
                    yield line, cells


def read_cells(
    file: str, blocks: Iterable[str], first_line: int, separator: str, positions: list[int]
) -> Iterator[pd.DataFrame]:
    """For each block of text, the cells at these positions, indexed by line, without comments and empty rows."""
    wanted = sorted({0, *positions})
    # A header of our own makes short rows and long rows alike acceptable to pandas.
    header = separator.join(map(str, range(wanted[-1] + 1)))
    for line, block in _numbered(blocks, first_line):
        unquoted = separator == "\t" and '"' in block and STRAY_QUOTE.search(block)
        try:
            cells = pd.read_csv(
                io.BytesIO(f"{header}\n{block}".encode()),
                sep=r"\s+" if separator == " " else separator,
                usecols=wanted,
                index_col=False,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
            )
        except pd.errors.ParserError as error:
            row = re.search(r"row (\d+)", str(error))
            raise InputError(
                f"{file}, line {line + (int(row[1]) - 1 if row else 0)}: a quoted cell is never closed."
            ) from None
        cells = cells.set_axis(pd.RangeIndex(line, line + len(cells))).set_axis(wanted, axis=1)
        cells = cells.apply(by_value, args=(trimmed,))
        yield cells[~by_value(cells[0], is_comment, bool) & (cells.to_numpy() != "").any(axis=1)]


def _numbered(blocks: Iterable[str], line: int) -> Iterator[tuple[int, str]]:
    for block in blocks:
        yield line, block
        line += block.count("\n")
