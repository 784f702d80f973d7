"""The interface of a kind of evidence, and their registry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.facts import GeneFacts
from kg.analytics.evidence.features import Feature
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays
from kg.analytics.ranks import best_first

KINDS: dict[str, type["Evidence"]] = {}
NAMED_SEEDS = 3


@dataclass(frozen=True)
class Clue:
    """Something that a gene has in common with seed genes: a tissue, a term, a paper, an interaction."""

    id: str
    name: str
    seeds: list[int]


class Evidence:
    """A subclass with a `name` is registered, and so is trained, scored and explained."""

    name: ClassVar[str]
    features: ClassVar[Sequence[Feature]]
    verb: ClassVar[str] = "shares"  # what a gene does with a clue

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            KINDS[cls.name] = cls

    def __init__(self, data: Arrays, knowledge: Knowledge, modes: Array) -> None:
        """`data` is what `prepare` gave. `modes` is m × `Mode`: 1 for each that a phenotype states."""
        self.data, self.knowledge, self.modes = data, knowledge, modes

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        """What it needs from the graph, as arrays and lists, which are cached. None if the graph lacks it."""
        return {}

    def described_genes(self) -> Array:
        """The genes that it can relate to others, apart from their own diseases."""
        return np.zeros(len(self.knowledge.genes), bool)

    def clues(self, gene: int, seeds: Array) -> list[Clue]:
        """What links this gene to the query, the strongest first, given the n weights of the query's seed genes."""
        return []

    def explain(self, gene: int, seeds: Array) -> str:
        """The same in words."""
        linked = [f"{clue.name} with {self.symbols(clue.seeds)}" for clue in self.clues(gene, seeds)]
        return f"{self.verb} {'; '.join(linked)}" if linked else "nothing in common with the seed genes"

    def symbols(self, genes: list[int]) -> str:
        """These genes, as an explanation lists them."""
        return ", ".join(map(self.knowledge.symbol, genes))


def strongest_seeds(carried: Array, gene: int) -> list[int]:
    """The few genes, other than this one, that carry the most of these n amounts."""
    seeds = best_first(carried, NAMED_SEEDS + 1).tolist()
    return [seed for seed in seeds if seed != gene and carried[seed] > 0][:NAMED_SEEDS]
