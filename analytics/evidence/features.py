"""The types of feature that a kind of evidence can offer to a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from kg.analytics.arrays import Array
from kg.analytics.evidence.relations import Relation


class Reach(Enum):
    """How many of the phenotypes most like a query lend their genes as seeds, and the power of their similarity."""

    NEAR = 50, 4
    WIDE = 400, 2
    FAMILY = 0, 1  # in place of these, the siblings

    def __init__(self, phenotypes: int, power: int) -> None:
        self.phenotypes, self.power = phenotypes, power


class Mode(Enum):
    """A mode of inheritance, with its HPO term."""

    DOMINANT = "HP:0000006"
    RECESSIVE = "HP:0000007"
    X_LINKED = "HP:0001417"


@dataclass(frozen=True)
class Feature:
    """One number for each pair of a gene and a query. No feature may tell whether the query is a new disease."""

    kind: str
    label: str
    also_needs: tuple[str, ...] = field(default=(), kw_only=True)  # other kinds of evidence

    @property
    def name(self) -> str:
        """What its weight is stored under."""
        return f"{self.kind}: {self.label}"

    @property
    def kinds(self) -> frozenset[str]:
        """The kinds of evidence without which it cannot be computed."""
        return frozenset((self.kind, *self.also_needs))

    @property
    def is_for_gene_sets(self) -> bool:
        """Whether it can also tell phenotypes apart for a given gene."""
        return False


@dataclass(frozen=True)
class Lift(Feature):
    """How much more of the query's seed weight reaches a gene than of the weight of all disease genes alike."""

    reach: Reach
    relation: Callable[[Any], Relation]  # a method of its kind of evidence
    follows_interactions: bool = False  # so that an explanation can name the partners

    @property
    def name(self) -> str:
        return f"{super().name}, {self.reach.name.lower()}"

    @property
    def is_for_gene_sets(self) -> bool:
        return True


@dataclass(frozen=True)
class Trait(Feature):
    """A number that belongs to the gene alone. With `modes`, it counts only if the query states one of them."""

    values: Callable[[Any], Array]  # a method of its kind of evidence
    modes: tuple[Mode, ...] = ()
    comes_from_associations: bool = False  # for a gene set it would only tell which phenotypes state a mode at all

    @property
    def is_for_gene_sets(self) -> bool:
        return bool(self.modes) and not self.comes_from_associations
