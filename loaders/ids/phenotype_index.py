"""The one resolver of phenotype ids and names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from kg.loaders.ids.forms import Resolution, phenotype_id
from kg.loaders.reading.cells import by_value, trimmed
from kg.loaders.reading.report import Report

LISTED_MATCHES = 8


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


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
        return {identifier: position for position, identifier in enumerate(self.phenotypes["id"])}

    def label(self, position: int) -> str:
        return str(self.phenotypes["name"][position] or self.phenotypes["id"][position])

    def resolve(self, given: str, partial_names: bool = True) -> Resolution:
        text = trimmed(given)
        identifier = phenotype_id(text) or text
        if identifier in self.position:
            return Resolution(given, "used", identifier, self.label(self.position[identifier]))
        found = self._by_mondo.get(identifier) or self._by_name.get(" ".join(words(text)), [])
        exact = bool(found)
        if not found and partial_names and not phenotype_id(text):
            found = self.search(text)
        if not found:
            return Resolution(given, "unknown")
        # Twins are one disease, so either will do: OMIM's sorts first.
        found = sorted(found, key=lambda at: (not self.phenotypes["id"][at].startswith("OMIM"), len(self.label(at))))
        if len({self.phenotypes["mondo"][at] or at for at in found}) == 1:
            return Resolution(
                given, "used" if exact else "renamed", self.phenotypes["id"][found[0]], self.label(found[0])
            )
        listed = "; ".join(f"{self.phenotypes['id'][at]} {self.label(at)}" for at in found[:LISTED_MATCHES])
        more = f"; and {len(found) - LISTED_MATCHES} more" if len(found) > LISTED_MATCHES else ""
        return Resolution(given, "ambiguous", note=listed + more)

    def search(self, text: str) -> list[int]:
        """The phenotypes in whose name or id each word of `text` starts a word, shortest name first."""
        return search_names(self._searchable, text)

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
        return self.resolve(identifier or text, partial_names=False).id or ""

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

    @cached_property
    def _searchable(self) -> list[str]:
        pairs = zip(self.phenotypes["id"], self.phenotypes["name"], strict=True)
        return [" " + " ".join(words(f"{name or ''} {identifier}")) for identifier, name in pairs]


def search_names(names: list[str], text: str) -> list[int]:
    """Positions of the `names` (words, each after a space) that hold a word starting with each word of `text`."""
    wanted = [f" {word}" for word in words(text)]
    found = list(range(len(names))) if wanted else []
    for word in wanted:
        found = [position for position in found if word in names[position]]
    return sorted(found, key=lambda position: (not names[position].startswith("".join(wanted)), len(names[position])))
