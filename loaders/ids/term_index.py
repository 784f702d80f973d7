"""The one resolver of ontology terms."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from kg.loaders.ids.forms import Resolution, term_id
from kg.loaders.ids.names import NameIndex, Naming, name_table
from kg.loaders.reading.cells import trimmed

SUGGESTIONS = 4
NameTable = Mapping[str, list[Any]]


class TermIndex:
    """Looks terms up in `terms`, a list per property. Lists within a property are joined by `|`."""

    def __init__(
        self, terms: Mapping[str, list[Any]], keep: Callable[[Callable[[], Any]], NameTable] = lambda make: make()
    ) -> None:
        """`keep` may cache the table of names."""
        self.terms, self._keep = terms, keep

    @property
    def ids(self) -> list[str]:
        """In the order of their numbers."""
        return self.terms["id"]

    @cached_property
    def position(self) -> dict[str, int]:
        """Each term's number, by its id."""
        return {identifier: position for position, identifier in enumerate(self.terms["id"])}

    def label(self, position: int) -> str:
        """A term's name, or else its id."""
        return str(self.terms["name"][position] or self.ids[position])

    def resolve(self, given: str) -> Resolution:
        """The current term that an id, a name or a synonym stands for."""
        text = trimmed(given)
        identifier = term_id(text) or text
        if identifier not in self.position and not term_id(text):
            return self._by_name(given)
        return self.current(given, identifier)

    def current(self, given: str, identifier: str) -> Resolution:
        """The term with this id, or the one that has taken its place."""
        position = self.position.get(identifier)
        if position is not None and not self._is_superseded(position):
            return Resolution(given, "used", identifier, self.label(position))
        successors = self._listed("replaced_by", position) or self._by_alternative.get(identifier, [])
        if len(successors) == 1:
            current = self._current(successors[0])
            if current is not None:
                return Resolution(given, "renamed", self.ids[current], self.label(current), "the current term")
        if position is None:
            return Resolution(given, "unknown")
        suggestions = [term for term in successors or self._listed("consider", position) if term in self.position]
        listed = " or ".join(f"{term} {self.label(self.position[term])}" for term in suggestions)
        if listed:
            return Resolution(given, "ambiguous", note=f"obsolete; consider {listed}")
        return Resolution(given, "unknown", note="obsolete, with no replacement")

    def with_suggestions(self, failed: Resolution) -> Resolution:
        """A name that was not found, with the terms that it may mean."""
        found = self.search(failed.given)[:SUGGESTIONS] if failed.status == "unknown" and not failed.note else []
        return replace(failed, note=f"did you mean {self._named(found)}?") if found else failed

    def search(self, text: str) -> list[int]:
        """The terms that a text may mean, the likeliest first."""
        if identifier := term_id(trimmed(text)):
            return [self.position[found] for found in filter(None, [self.resolve(identifier).id])]
        return self._names.search(text)

    def _by_name(self, given: str) -> Resolution:
        exact = self._names.exact(given)
        found = exact or self._names.alike(given)
        if len(found) == 1:
            return Resolution(given, "used" if exact else "renamed", self.ids[found[0]], self.label(found[0]))
        return Resolution(given, "ambiguous", note=self._named(found)) if found else Resolution(given, "unknown")

    def _named(self, positions: list[int]) -> str:
        return " or ".join(f"{self.terms['id'][position]} {self.label(position)}" for position in positions)

    def _is_superseded(self, position: int) -> bool:
        """An older file of annotations makes a node for an id that the ontology has merged into another."""
        is_obsolete = self.terms["obsolete"][position]
        return self.ids[position] in self._by_alternative if is_obsolete is None else bool(is_obsolete)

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
    def _names(self) -> NameIndex:
        return NameIndex(self._keep(lambda: name_table(self.names())))

    def names(self) -> Iterator[tuple[str, int, Naming]]:
        """Each name of a current term, with the term's number."""
        for position, is_obsolete in enumerate(self.terms["obsolete"]):
            if not is_obsolete:
                yield self.label(position), position, Naming.NAME
                for column, naming in (("synonyms", Naming.SYNONYM), ("related_synonyms", Naming.RELATED)):
                    yield from ((name, position, naming) for name in self._listed(column, position))
