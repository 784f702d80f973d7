"""The weights of `learned`, as plain data."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Model:
    """A feature that has no weight is not used. A feature's name starts with its kind of evidence."""

    through: str  # the date of the last release that it has seen
    cases: int
    genes: dict[str, tuple[float, float]]  # for a gene without a known disease, and for one with
    phenotypes: dict[str, float]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_data(cls, data: Any) -> "Model":
        genes = {str(name): (_finite(new), _finite(known)) for name, (new, known) in data["genes"].items()}
        phenotypes = {str(name): _finite(weight) for name, weight in data["phenotypes"].items()}
        return cls(str(data["through"]), int(data["cases"]), genes, phenotypes)


def kind_of(feature: str) -> str:
    return feature.partition(":")[0]


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError("a weight is not finite")
    return float(value)
