"""The phenotypes of a graph, as the rows of a loaded file name them."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from kg.loaders.ids.forms import phenotype_id
from kg.loaders.ids.names import words
from kg.loaders.reading.cells import by_value, trimmed
from kg.loaders.reading.report import Report


class PhenotypeIndex:
    """Looks phenotypes up in `phenotypes`, a list each of `id`, `name` and `mondo`.

    Unless the graph's OMIM phenotypes are `closed`, a load may bring new ones. `mondo` maps ids to Mondo's.
    """

    def __init__(
        self, phenotypes: Mapping[str, list[Any]], closed: bool = False, mondo: Mapping[str, str] | None = None
    ) -> None:
        self.phenotypes = phenotypes
        self.closed = closed
        self._mondo = mondo or {}

    @cached_property
    def position(self) -> dict[str, int]:
        """Each phenotype's number, by its id."""
        return {identifier: position for position, identifier in enumerate(self.phenotypes["id"])}

    def label(self, position: int) -> str:
        """A phenotype's name, or else its id."""
        return str(self.phenotypes["name"][position] or self.phenotypes["id"][position])

    def find(self, given: str) -> str | None:
        """The one phenotype with this id or this whole name. Twins are one disease, so OMIM's stands for both."""
        text = trimmed(given)
        identifier = phenotype_id(text) or text
        if identifier in self.position:
            return identifier
        found = self._by_mondo.get(identifier) or self._by_name.get(" ".join(words(text)), [])
        if len({self.phenotypes["mondo"][at] or at for at in found}) != 1:
            return None
        ids: list[str] = [self.phenotypes["id"][at] for at in found]
        return min(ids, key=lambda one: not one.startswith("OMIM"))

    def attach(self, frame: pd.DataFrame, report: Report, side: str = "", may_add: bool = True) -> pd.DataFrame:
        """Replace the column `phenotype<side>` by ids, and drop the rows that have none."""
        given = frame[f"phenotype{side}"]
        ids = by_value(given, lambda text: self._for_load(text, may_add))
        failed = (ids == "").to_numpy()
        return report.lose(frame.assign(**{f"phenotype{side}": ids}), failed, "unknown phenotype", given)

    def _for_load(self, text: str, may_add: bool) -> str:
        identifier = phenotype_id(text)
        identifier = self._from_mondo.get(identifier or "", identifier)
        if identifier and may_add and not (self.closed and identifier.startswith("OMIM:")):
            return identifier
        return self.find(identifier or text) or ""

    @cached_property
    def _from_mondo(self) -> dict[str, str]:
        return {mondo: identifier for identifier, mondo in sorted(self._mondo.items(), reverse=True)}

    @cached_property
    def _by_mondo(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, mondo in enumerate(self.phenotypes["mondo"]):
            if mondo:
                index[mondo].append(position)
        return index

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for position, name in enumerate(self.phenotypes["name"]):
            # OMIM's titles read `NAME; SYMBOL`.
            for key in {" ".join(words(part)) for part in (name, *name.split(";"))} - {""} if name else ():
                index[key].append(position)
        return index
