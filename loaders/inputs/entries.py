"""What every reader of gene sets is told, and what it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd

from kg.loaders.ids.forms import Resolution
from kg.loaders.reading.report import InputError

MAX_GENES_PER_QUERY = 100_000
NO_COLUMN = "none"


@dataclass(frozen=True)
class ReadingOptions:
    """The user's say in how a file of genes is read. A column is named by its header or its number, or is `none`."""

    trait: tuple[str, ...] = ()
    cutoff: float | None = None
    gene_column: str | None = None
    weight_column: str | None = None
    p_column: str | None = None
    set_column: str | None = None
    uses_weights: bool = True  # candidates only narrow a ranking, so they have none

    def __post_init__(self) -> None:
        if self.cutoff is not None and not 0 <= self.cutoff <= 1:
            raise InputError(f"--cutoff is a p-value, so it must lie between 0 and 1, not {self.cutoff:g}.")

    def refuse_others(self, what: str, *usable: str) -> None:
        """Refuse any option that was given and is not `usable`, as `what` gives it nothing to act on."""
        for option in fields(self):
            if option.name not in (*usable, "uses_weights") and getattr(self, option.name) != option.default:
                raise InputError(f"--{option.name.replace('_', '-')} has nothing to act on in {what}: leave it out.")


@dataclass
class Entries:
    """The mentions of genes in an input.

    `rows` has the column `gene`, which `read` resolves, and may have `set`, `weight`, `p_value`, the `level` of
    expression, a `peak`, and `left_out`: the reason why the row is not used, or an empty text.
    `how` lists the phrases that tell the user how the input was read.
    """

    rows: pd.DataFrame
    read: Callable[[Any], list[Resolution]]
    how: list[str]
    notes: list[str] = field(default_factory=list)
    is_mouse: bool = False
    level_name: str | None = None  # the header of `level`


def check_size(genes: int, file: str) -> None:
    """Refuse a set that is larger than any genome."""
    if genes > MAX_GENES_PER_QUERY:
        raise InputError(f"{file} has more than the limit of {MAX_GENES_PER_QUERY:,} genes in a set.")
