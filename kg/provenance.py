"""The record of what a result was made with."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Input:
    """A file that was loaded, and that the result rests on."""

    kind: str
    name: str  # in the graph, if its kind has names
    release: str | None  # the date that it states or was given
    format: str
    file: str
    sha256: str


@dataclass(frozen=True)
class WeightsUsed:
    """One fitted model."""

    model: str
    origin: str
    checksum: str


@dataclass(frozen=True)
class Provenance:
    """`content` is a checksum of the data as the method saw it, so it also changes with an edit by Cypher."""

    genekg: str
    method: str
    parameters: dict[str, float]
    weights: list[WeightsUsed]
    network: str
    similarity: str | None
    release: str | None
    all_kinds: bool
    inputs: list[Input]
    content: str

    def to_data(self) -> dict[str, Any]:
        """As plain values, fit for JSON."""
        records = {name: [{**vars(one)} for one in getattr(self, name)] for name in ("weights", "inputs")}
        return {**vars(self), "parameters": {**self.parameters}, **records}
