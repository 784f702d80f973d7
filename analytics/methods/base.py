"""The interface of all methods, and their registry."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kg.analytics.arrays import Array, Sparse
from kg.analytics.errors import AnalysisError
from kg.analytics.evidence.base import Clue
from kg.analytics.knowledge import Knowledge
from kg.analytics.models.fitted import FittedWeights
from kg.analytics.network import EXACT, Accuracy
from kg.analytics.queries import GeneQuery

METHODS: dict[str, type["Method"]] = {}
PAPER_GRID = (0.1, 0.5, 0.9)


@dataclass(frozen=True)
class Parameter:
    """One of a method's settings, with its limits and the values that `--grid` tries."""

    default: float | None  # None: the method takes it from the data
    meaning: str
    grid: tuple[float, ...] = ()
    lowest: float = 0.0
    highest: float = 0.999
    of_patients: bool = False  # it bears on no other query


@dataclass(frozen=True)
class Reason:
    """What one kind of evidence adds to a gene's score, and says of it."""

    kind: str
    share: float
    detail: str = ""
    clues: Sequence[Clue] = ()


@dataclass(frozen=True)
class Carriers:
    """One gene's score for one query, split up in two ways."""

    associations: Sparse  # n × m: by the known association that it comes from
    neighbours: Array  # n: by the interaction through which it reaches the gene
    kinds: Sequence[Reason] = ()  # for a method with several kinds of evidence


class Method(ABC):
    """A subclass with a `name` is registered, and so gets its options, write-back, evaluations and benchmarks."""

    name: ClassVar[str]
    parameters: ClassVar[Mapping[str, Parameter]] = {}
    knowledge_type: ClassVar[type[Knowledge]] = Knowledge  # what must be assembled for it

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            METHODS[cls.name] = cls

    def __init__(self, knowledge: Knowledge, accuracy: Accuracy = EXACT, **given: float) -> None:
        self.knowledge = knowledge
        self.accuracy = accuracy
        self.settings = self.checked(given)

    @property
    def weights(self) -> dict[str, FittedWeights]:
        """The weights that it scores with, by the name of their model."""
        return {}

    @property
    def missing_evidence(self) -> list[str]:
        """The kinds of evidence that the method expects, and its knowledge lacks."""
        return []

    @classmethod
    def checked(cls, parameters: Mapping[str, float | None]) -> dict[str, float]:
        """The given parameters, over the defaults."""
        given = {name: value for name, value in parameters.items() if value is not None}
        for name, value in given.items():
            if name not in cls.parameters:
                takes = f"its parameters are {', '.join(cls.parameters)}" if cls.parameters else "it has none"
                raise AnalysisError(f"The method {cls.name} has no parameter {name}: {takes}.")
            limits = cls.parameters[name]
            if not isinstance(value, int | float) or not limits.lowest <= value <= limits.highest:
                raise AnalysisError(f"{name} must lie between {limits.lowest:g} and {limits.highest:g}, not {value}.")
        defaults = {name: spec.default for name, spec in cls.parameters.items() if spec.default is not None}
        return {**defaults, **{name: float(value) for name, value in given.items()}}


class PhenotypeRanker(Method):
    """Gene sets → phenotypes.

    `genes` is n × q, a column of weights per query. `hidden`, of the same shape, marks the genes whose associations
    a query must not see.
    """

    can_hide: ClassVar[bool] = True

    @abstractmethod
    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        """m × q. The column of a query without evidence is NaN."""

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        """m × q: the part of the scores that is linear in the query. Significance is tested on it."""
        raise AnalysisError(f"The method {self.name} ignores the query, so its scores have no significance.")


class CoherentRanker(PhenotypeRanker):
    """A method that compares a ranking of genes with a ranking of phenotypes, so that it has a fold enrichment."""

    @abstractmethod
    def relevance(self, genes: Array) -> Array:
        """n × q: of each disease gene to the query."""

    @abstractmethod
    def closeness(self, phenotypes: Array) -> Array:
        """m × len(phenotypes): of each phenotype to these. Of the parameters, only `beta` may bear on it."""


class GeneRanker(Method):
    """Phenotypes → genes."""

    ranks_whole_diseases: ClassVar[bool] = False  # a phenotype's id then stands for its twins and subtypes too

    @abstractmethod
    def score_genes(self, queries: GeneQuery) -> Array:
        """n × q. The column of a query without evidence is NaN."""

    def bulk_scorer(self) -> Callable[[GeneQuery], Array]:
        """`score_genes` for a caller who will ask for every phenotype, which may repay a set-up."""
        return self.score_genes

    def describe(self, query: GeneQuery, genes: Array) -> dict[str, Array]:
        """More columns for these genes' rows in a ranking."""
        return {}

    def carriers(self, query: GeneQuery, gene: int) -> Carriers:
        raise AnalysisError(f"The method {self.name} ignores the query, so there is nothing to explain.")


def unless_empty(scores: Array, evidence: Array | None = None) -> Array:
    """Mark as NaN the columns in which `evidence` (by default, the score) is all zero."""
    scores[:, ~(scores if evidence is None else evidence).any(axis=0)] = np.nan
    return scores
