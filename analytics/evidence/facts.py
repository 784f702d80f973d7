"""What a kind of evidence may ask of the graph, about the n genes that are ranked."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from kg.analytics.arrays import Array, Sparse, ratio


@dataclass(frozen=True)
class Profile:
    """The same k numbers for each gene. A gene that has none has a row of NaN."""

    values: Array  # n × k
    columns: list[str]


@dataclass(frozen=True)
class NamedSets:
    """Functions or groups, and their genes."""

    members: Sparse  # n × sets
    ids: list[str]
    names: list[str]


@dataclass(frozen=True)
class Papers:
    """Papers, and the genes that each is about."""

    members: Sparse  # n × papers
    pubmed_ids: Array


class GeneFacts(Protocol):
    """The graph, as far as it is about genes alone."""

    has_families: bool  # whether it has Mondo's hierarchy

    def property(self, name: str) -> list[Any]:
        """One property of the Gene nodes, with None for a gene that lacks it."""

    def profile(self, name: str) -> Profile | None:
        """One that `kg load profiles` has stored."""

    def sets(self, *kinds: str) -> NamedSets | None:
        """Those of all the collections of these kinds: GO, pathways, groups or mouse."""

    def papers(self) -> Papers | None:
        """Those that were published by the date of the release."""

    def name_of(self, function: str) -> str:
        """That of a term of GO or of mouse phenotypes, or else its id."""


def are_on_x(facts: GeneFacts) -> Array:
    """For each gene, whether it lies on chromosome X."""
    return np.array([chromosome == "X" for chromosome in facts.property("chromosome")], bool)


def standardised(values: Array) -> Array:
    """As z-scores, in which a missing value stands at the mean."""
    given = values[~np.isnan(values)]
    if not len(given):
        return np.zeros(values.shape, np.float32)
    return np.nan_to_num(ratio(values - given.mean(), given.std())).astype(np.float32)


def squared(z_scores: Array) -> Array:
    """Beside the z-scores themselves, this lets a trait's effect level off or turn."""
    return np.asarray(np.minimum(z_scores**2, 9))
