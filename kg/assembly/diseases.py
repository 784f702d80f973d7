"""Diseases as people name them: Mondo's, each with the phenotypes that are the same as it, and any other phenotype."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, row_indices, sparse
from kg.analytics.memo import Arrays
from kg.analytics.terms import ancestors
from kg.loaders.ids.forms import Resolution, phenotype_id
from kg.loaders.ids.names import NameIndex, Naming, name_table
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.reading.cells import trimmed
from kg.store.schema import DISEASE_PARENT
from kg.store.snapshot import Snapshot

LISTED_MATCHES = 8
LONGEST_ACRONYM = 5


class Diseases:
    """All of a graph's. The first are its Disease nodes, in their order.

    A *group* has subtypes that are phenotypes. A disease goes by OMIM's id if it has one, and else by Mondo's if it
    is a group.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._table = snapshot.part("diseases", lambda: _export(snapshot), reads=["IS_A"])
        self.ids: list[str] = self._table["ids"]  # the one that each goes by
        self.of_phenotype: Array = self._table["of_phenotype"]  # for each of the graph's phenotypes
        self.entries: Sparse = self._table["entries"]  # diseases × phenotypes: those that are the same as it
        self.members: Sparse = self._table["members"]  # the same, with those of its subtypes
        self.subtypes: Array = self._table["subtypes"]  # how many diseases lie below each
        self.parents: Sparse = self._table["parents"]
        self.above: Sparse = self._table["above"]  # 1 from each disease to itself and to all that it is a subtype of
        self.is_group: Array = self._table["is_group"]

    @property
    def synonym_counts(self) -> Array:
        """How many other names each has."""
        counts = [len(names.split("|")) if names else 0 for names in self._snapshot.nodes("Disease")["synonyms"]]
        return np.pad(np.array(counts, int), (0, len(self.ids) - len(counts)))

    def label(self, disease: int) -> str:
        """Mondo's name for it, or else its phenotype's."""
        return str(self._table["names"][disease])

    def name_of(self, identifier: str) -> str:
        """That of the disease with this id."""
        number = self.number(identifier)
        return identifier if number is None else self.label(number)

    def stored_ids(self, disease: int) -> list[str]:
        """Those of its nodes that get its predictions: its phenotypes, and its Disease if it goes by that."""
        return [one for one in self.all_ids(disease) if one == self.ids[disease] or not one.startswith("MONDO:")]

    def all_ids(self, disease: int) -> list[str]:
        """The one that it goes by first."""
        phenotype_ids, mondo_ids = self._node_ids
        entries = [phenotype_ids[phenotype] for phenotype in row_indices(self.entries, disease).tolist()]
        return list(dict.fromkeys([self.ids[disease], *entries, *mondo_ids[disease : disease + 1]]))

    @cached_property
    def _node_ids(self) -> tuple[list[str], list[str]]:
        return self._snapshot.nodes("Phenotype")["id"], self._snapshot.nodes("Disease")["id"]

    def number(self, identifier: str) -> int | None:
        """The disease that has this id, of whichever kind."""
        if (phenotype := self._snapshot.phenotypes.position.get(identifier)) is not None:
            return int(self.of_phenotype[phenotype])
        if not identifier.startswith("MONDO:"):
            return None
        mapped = self._snapshot.nodes("Phenotype")["mondo"]
        if identifier in mapped:
            return int(self.of_phenotype[mapped.index(identifier)])
        return self._mondo.position.get(identifier)

    def resolve(self, given: str) -> Resolution:
        """The disease that a text stands for. A phenotype's own id stays as it is."""
        text = trimmed(given)
        identifier = phenotype_id(text) or text
        if identifier in self._snapshot.phenotypes.position:
            phenotypes = self._snapshot.phenotypes
            return Resolution(given, "used", identifier, phenotypes.label(phenotypes.position[identifier]))
        if phenotype_id(text):
            return self._by_id(given, identifier)
        if exact := self._names.exact(text):
            return self._one_of(given, exact, is_exact=True)
        if alike := self._names.alike(text):
            return self._one_of(given, alike)
        started = [disease for disease in self._names.starting(text) if self._has_phenotypes[disease]]
        is_acronym = len(text) <= LONGEST_ACRONYM and not text.istitle()
        if len(started) == 1 and not is_acronym:
            return self._one_of(given, started)
        if started:
            return Resolution(given, "ambiguous", note=self._listed(started))
        return Resolution(given, "unknown", note=self._listed(self._names.misspelled(text)[:4]))

    def search(self, text: str) -> list[int]:
        """The diseases that a text may mean, the likeliest first."""
        if phenotype_id(trimmed(text)) and (identifier := self.resolve(text).id):
            return [number for number in [self.number(identifier)] if number is not None]
        exact = set(self._names.exact(text))
        return sorted(self._names.search(text), key=lambda one: one not in exact and not self._has_phenotypes[one])

    def exactly(self, text: str) -> int | None:
        """The one disease that has this id, or exactly this name or synonym."""
        found = self.resolve(text) if phenotype_id(text) else self._one_of(text, self._names.exact(text))
        return self.number(found.id) if found.id else None

    def mondo_id(self, text: str) -> str | None:
        """The id of that disease, if it is a Disease node."""
        number = self.exactly(text)
        mondo_ids = self._snapshot.nodes("Disease")["id"]
        return mondo_ids[number] if number is not None and number < len(mondo_ids) else None

    def phenotype_id(self, text: str) -> str | None:
        """The id of OMIM or Orphanet that a text is, even if the graph lacks it; or that of the disease it names."""
        if (identifier := phenotype_id(text)) and not identifier.startswith("MONDO:"):
            return identifier
        number = self.exactly(text)
        return (
            None
            if number is None
            else next((one for one in self.all_ids(number) if not one.startswith("MONDO:")), None)
        )

    def _by_id(self, given: str, identifier: str) -> Resolution:
        number, note = self.number(identifier), ""
        if number is not None and not self._has_phenotypes[number]:
            current = self._mondo.current(given, identifier)
            if current.id is None:
                return current
            number, note = self.number(current.id), current.note
        if number is None:
            return Resolution(given, "unknown")
        return Resolution(given, "renamed" if note else "used", self.ids[number], self.label(number), note)

    def _one_of(self, given: str, matches: list[int], is_exact: bool = False) -> Resolution:
        """A name that a disease shares only with its own subtypes means that disease."""
        widest = [one for one in matches if all(one in row_indices(self.above, other) for other in matches)]
        if not widest:
            return Resolution(given, "ambiguous", note=self._listed(matches))
        return Resolution(given, "used" if is_exact else "renamed", self.ids[widest[0]], self.label(widest[0]))

    def _listed(self, diseases: list[int]) -> str:
        listed = [f"{self.ids[disease]} {self.label(disease)}" for disease in diseases[:LISTED_MATCHES]]
        more = [f"and {len(diseases) - LISTED_MATCHES} more"] if len(diseases) > LISTED_MATCHES else []
        return "; ".join(listed + more)

    @cached_property
    def _has_phenotypes(self) -> Array:
        return np.asarray(self.is_group | (np.diff(self.entries.indptr) > 0))

    @cached_property
    def _mondo(self) -> TermIndex:
        return TermIndex(self._snapshot.nodes("Disease"))

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self._snapshot.part("names of diseases", lambda: name_table(self._all_names()), reads=()))

    def _all_names(self) -> Iterator[tuple[str, int, Naming]]:
        yield from self._mondo.names()
        for name, disease in zip(self._snapshot.nodes("Phenotype")["name"], self.of_phenotype.tolist(), strict=True):
            for part in {name, *name.split(";")} if name else ():  # OMIM's titles read `NAME; SYMBOL`
                yield part, disease, Naming.NAME


def diseases_of(snapshot: Snapshot) -> Diseases:
    """Kept for as long as the graph stays as it is."""
    return snapshot.keep("diseases", lambda: Diseases(snapshot))


def _export(snapshot: Snapshot) -> Arrays:
    nodes, phenotypes = snapshot.nodes("Disease"), snapshot.nodes("Phenotype")
    number: dict[Any, int] = {identifier: position for position, identifier in enumerate(nodes["id"])}
    pairs = zip(phenotypes["id"], phenotypes["mondo"], strict=True)
    of_phenotype = np.array([number.setdefault(mondo or own, len(number)) for own, mondo in pairs], np.int32)
    size, links = len(number), snapshot.links(DISEASE_PARENT, "MONDO").tocoo()
    parents = sparse(links.row, links.col, 1, (size, size))
    above = ancestors(parents)
    entries = sparse(of_phenotype, np.arange(len(of_phenotype)), 1, (size, len(of_phenotype)))
    own_entries = entries.sum(axis=1)
    is_group = own_entries @ above > own_entries
    ids, names = list(number), [*nodes["name"], *[None] * (size - len(nodes["id"]))]
    for disease in np.flatnonzero(own_entries).tolist():
        entry = min(row_indices(entries, disease), key=lambda one: not phenotypes["id"][one].startswith("OMIM:"))
        if phenotypes["id"][entry].startswith("OMIM:") or not is_group[disease]:
            ids[disease] = phenotypes["id"][entry]
        if names[disease] is None or nodes["obsolete"][disease]:
            names[disease] = snapshot.phenotypes.label(entry)
    names = [name or identifier for name, identifier in zip(names, ids, strict=True)]
    matrices = {"entries": entries, "parents": parents, "above": above, "members": sp.csr_array(above.T @ entries)}
    return {
        "ids": ids,
        "names": names,
        "of_phenotype": of_phenotype,
        "is_group": is_group,
        "subtypes": above.sum(axis=0) - 1,
        **matrices,
    }
