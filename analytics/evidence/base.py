"""The interface of a kind of evidence, and their registry."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.facts import GeneFacts
from kg.analytics.evidence.features import Feature
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays

KINDS: dict[str, type["Evidence"]] = {}


class Evidence:
    """A subclass with a `name` is registered, and so is trained, scored and explained."""

    name: ClassVar[str]
    features: ClassVar[Sequence[Feature]]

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

    def explain(self, gene: int, seeds: Array) -> str:
        """What it says of this gene, given the n weights of the query's seed genes."""
        return ""
