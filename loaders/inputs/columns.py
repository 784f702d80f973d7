"""A column of a user's table, judged by a sample of its cells."""

import re
from dataclasses import dataclass
from functools import cached_property

from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs import headers
from kg.loaders.inputs.gene_cells import NO_GENE, GeneCells, is_stray_number, looks_like_symbol
from kg.loaders.reading.cells import looks_numeric, whole_digits
from kg.loaders.reading.report import InputError

# Infinity, a spreadsheet's error, and a p-value as papers write it.
SPELLED_NUMBER = re.compile(r"(?i)[-+−]?(inf(inity)?|∞)|#[A-Z/0]+[!?]|[<≤>] ?[\d.,e-]+|[\d.,]+ ?[x×] ?10\^?[-−]\d+")
ALLELE = re.compile(r"[ACGTN*-]+|.")
LEAST_SHARE_OF_GENES = 0.4


def is_number(cell: str) -> bool:
    """Whether a cell is at home in a column of numbers."""
    return looks_numeric(cell) or SPELLED_NUMBER.fullmatch(cell) is not None


@dataclass(frozen=True, eq=False)
class Column:
    """`header` is empty where the table has none. `sample` has a cell for each sampled row."""

    position: int
    header: str
    sample: list[str]
    genes: GeneIndex

    @property
    def name(self) -> str:
        """What messages call it."""
        return repr(self.header) if self.header else f"column {self.position + 1}"

    @cached_property
    def words(self) -> str:
        """Its header, cut into words."""
        return headers.words_of(self.header)

    @cached_property
    def filled(self) -> list[str]:
        """The sampled cells that are not empty."""
        return [cell for cell in self.sample if cell not in NO_GENE]

    @cached_property
    def distinct(self) -> list[str]:
        """Those without repeats."""
        return list(dict.fromkeys(self.filled))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether its cells are numbers."""
        return 2 * sum(map(is_number, self.filled)) > len(self.filled)

    @cached_property
    def has_whole_numbers(self) -> bool:
        """`1.234` may be a decimal or a grouped thousand, and counts as a decimal."""
        whole = [cell for cell in self.filled if whole_digits(cell) and not re.fullmatch(r"\d+\.\d{3}", cell)]
        return self.is_numeric and len(whole) == sum(map(is_number, self.filled))

    @cached_property
    def numbers_the_rows(self) -> bool:
        """Numbered lists, and the row names of R and pandas."""
        numbers = [cell.rstrip(".)") for cell in self.filled[:20]]
        counts = ([str(start + row) for row in range(len(numbers))] for start in (0, 1))
        return self.position == 0 and len(numbers) > 1 and numbers in counts

    @cached_property
    def cells(self) -> GeneCells:
        """The reader of its genes."""
        return GeneCells(self.genes, self.distinct, headers.id_namespace(self.header))

    @cached_property
    def gene_count(self) -> int:
        """How many distinct cells name genes, in any way."""
        return sum(_mostly([_is_gene(one) for one in self._resolutions(cell)]) for cell in self.distinct)

    @cached_property
    def exact_gene_count(self) -> int:
        """How many do so by id or approved symbol. Common words such as `yes` and `up` are only aliases."""
        return sum(_mostly([self._is_exact(one) for one in self._resolutions(cell)]) for cell in self.distinct)

    @cached_property
    def holds_genes(self) -> bool:
        """Whether its cells alone show it to be a column of genes."""
        if all(ALLELE.fullmatch(cell) for cell in self.distinct):
            return False
        enough = min(2, len(self.filled))
        return self.exact_gene_count >= max(enough, LEAST_SHARE_OF_GENES * len(self.distinct))

    @cached_property
    def looks_like_genes(self) -> bool:
        """Also true of symbols that the graph does not know."""
        symbols = sum(all(map(looks_like_symbol, re.split(r"[\s,;|/]+", cell))) for cell in self.distinct)
        return not self.is_numeric and 2 * max(symbols, self.gene_count) >= len(self.distinct)

    def _resolutions(self, cell: str) -> list[Resolution]:
        return [] if self.is_numeric and self.cells.namespace is None else self.cells.read(cell)

    def _is_exact(self, resolution: Resolution) -> bool:
        return resolution.status == "used" or (self.cells.is_mouse and resolution.usable)


def _is_gene(resolution: Resolution) -> bool:
    return resolution.status != "unknown" and not is_stray_number(resolution)


def _mostly(flags: list[bool]) -> bool:
    return any(flags) and 2 * sum(flags) >= len(flags)


def column_named(columns: list[Column], given: str, option: str, file: str) -> Column:
    """The column that an option names, by its header or else by its number, counted from 1."""
    for key in (str.strip, lambda name: re.sub(r"[\W_]", "", name).casefold()):
        found = [column for column in columns if column.header and key(column.header) == key(given)]
        if len(found) == 1:
            return found[0]
    if given.isdecimal() and 1 <= int(given) <= len(columns):
        return columns[int(given) - 1]
    raise InputError(f"{file} has no column {given!r} for {option}: it has {listed(columns)}.")


def listed(columns: list[Column], most: int = 12) -> str:
    """The columns' names, for a message."""
    more = f" and {len(columns) - most} more" if len(columns) > most else ""
    return ", ".join(column.name for column in columns[:most]) + more
