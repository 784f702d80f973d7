"""The description by which a table's format is recognised."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class Layout:
    """`columns` maps our name for a column to patterns of its header in lower-case letters and digits, best first.

    Each of `required` lists columns of which one must be there. A layout without a header has `row` instead, a
    pattern for its rows with tabs between the cells, and `positions`.

    `converters` has a function for each kind of load that needs more than the named columns. It takes the table and
    the graph's genes, and gives the rows of that kind's plain table.
    """

    name: str
    kinds: tuple[str, ...]
    publisher: str | None = None  # set where the layout identifies the file, whatever the user asked for
    columns: Mapping[str, str] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    row: str = ""
    positions: Mapping[str, int] = field(default_factory=dict)
    file_name: str = ""  # a pattern, for files whose rows alone say too little
    marks: tuple[str, ...] = ()  # headers that give a publisher's file away, even if it lacks a required column
    is_telling: bool = False  # its rows, with no header, are enough to refuse the file as any other kind
    converters: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def locate(self, header: list[str]) -> dict[str, int] | None:
        """The position of each of our columns in a normalised header, or None if it is not this layout's."""
        found = self._find(header)
        return None if self._missing(found) else found

    def lacks(self, header: list[str]) -> str | None:
        """The required column that a header is without, though it bears this layout's marks."""
        is_marked = bool(self.marks) and set(self.marks) <= set(header)
        return self._missing(self._find(header)) if is_marked else None

    def _missing(self, found: Mapping[str, int]) -> str | None:
        choices = (choice.split(" ") for choice in self.required)
        return next((columns[0] for columns in choices if not any(column in found for column in columns)), None)

    def _find(self, header: list[str]) -> dict[str, int]:
        found: dict[str, int] = {}
        for column, patterns in self.columns.items():
            hits = (
                position
                for pattern in patterns.split(" ")
                for position, name in enumerate(header)
                if position not in found.values() and re.fullmatch(pattern, name)
            )
            if (position := next(hits, None)) is not None:
                found[column] = position
        return found
