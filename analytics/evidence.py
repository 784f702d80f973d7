"""Evidence beyond the three matrices of the papers."""

from dataclasses import dataclass

from analytics.terms import Annotations


@dataclass(frozen=True)
class Evidence:
    annotations: Annotations
