"""What the weights of all models have in common."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kg.analytics.arrays import digest
from kg.analytics.errors import AnalysisError


@dataclass(frozen=True)
class FittedWeights(ABC):
    """Weights, and what they were fitted to."""

    through: str  # the date of the last release that they have seen
    cases: int
    is_shipped: bool

    @abstractmethod
    def by_name(self) -> dict[str, Any]:
        """The weights as plain data, under their features' names."""

    def to_json(self) -> str:
        """As they are stored."""
        return json.dumps({"through": self.through, "cases": self.cases, **self.by_name()})

    @cached_property
    def checksum(self) -> str:
        """Tells these weights from any others."""
        return digest(self.to_json())

    def __str__(self) -> str:
        return f"{'as shipped' if self.is_shipped else 'trained here'} through {self.through}"


def check_names(weighted: Collection[str], features: Collection[str]) -> None:
    """A feature that was renamed, or added to a kind of evidence, must not drop out of a sum that was fitted whole."""
    if unknown := sorted(set(weighted) - set(features)):
        raise AnalysisError(f"there is a weight for {unknown[0]!r}, which is no feature")
    if unweighted := sorted(set(features) - set(weighted)):
        raise AnalysisError(f"the feature {unweighted[0]!r} has no weight")


def finite(weight: Any) -> float:
    """A stored weight as a number."""
    if not math.isfinite(weight):
        raise AnalysisError("a weight is not finite")
    return float(weight)
