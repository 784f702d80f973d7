"""The one resolver of ontology terms."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from kg.loaders.ids.forms import Resolution, term_id
from kg.loaders.ids.phenotype_index import search_names, words
from kg.loaders.reading.cells import trimmed


class TermIndex:
    """Looks terms up in `terms`, a list per property. Lists within a property are joined by `|`."""

    def __init__(self, terms: Mapping[str, list[Any]]) -> None:
        self.terms = terms

    @cached_property
    def position(self) -> dict[str, int]:
        return {identifier: position for position, identifier in enumerate(self.terms["id"])}

    def label(self, position: int) -> str:
        return str(self.terms["name"][position] or self.terms["id"][position])

    def resolve(self, given: str) -> Resolution:
        text = trimmed(given)
        identifier = term_id(text) or self._by_name.get(" ".join(words(text)), text)
        position = self.position.get(identifier)
        if position is not None and not self.terms["obsolete"][position]:
            return Resolution(given, "used", identifier, self.label(position))
        successors = self._listed("replaced_by", position) or self._by_alternative.get(identifier, [])
        if len(successors) == 1:
            current = self._current(successors[0])
            if current is not None:
                return Resolution(given, "renamed", self.terms["id"][current], self.label(current), "the current term")
        if position is None:
            return Resolution(given, "unknown")
        suggestions = [term for term in successors or self._listed("consider", position) if term in self.position]
        listed = " or ".join(f"{term} {self.label(self.position[term])}" for term in suggestions)
        if listed:
            return Resolution(given, "ambiguous", note=f"obsolete; consider {listed}")
        return Resolution(given, "unknown", note="obsolete, with no replacement")

    def search(self, text: str) -> list[int]:
        names, owners = self._searchable
        return list(dict.fromkeys(owners[at] for at in search_names(names, text)))

    def _current(self, identifier: str) -> int | None:
        """Follow replacements, which may themselves have been replaced."""
        for _ in range(10):
            position = self.position.get(identifier)
            if position is None or not self.terms["obsolete"][position]:
                return position
            identifier = self.terms["replaced_by"][position] or ""
        return None

    def _listed(self, name: str, position: int | None) -> list[str]:
        joined = self.terms[name][position] if position is not None else None
        return joined.split("|") if joined else []

    @cached_property
    def _by_alternative(self) -> dict[str, list[str]]:
        ids = self.terms["id"]
        return {other: [ids[position]] for position in range(len(ids)) for other in self._listed("alt_ids", position)}

    @cached_property
    def _names(self) -> list[tuple[str, int]]:
        """Synonyms, then names, so that a name wins in a dictionary."""
        current = [position for position, obsolete in enumerate(self.terms["obsolete"]) if not obsolete]
        synonyms = [(name, position) for position in current for name in self._listed("synonyms", position)]
        return [(" ".join(words(name)), at) for name, at in (*synonyms, *((self.label(at), at) for at in current))]

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {name: self.terms["id"][position] for name, position in self._names}

    @cached_property
    def _searchable(self) -> tuple[list[str], list[int]]:
        names = [f" {name} {' '.join(words(self.terms['id'][position]))}" for name, position in self._names]
        return names, [position for _, position in self._names]
