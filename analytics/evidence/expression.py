"""Expression by tissue."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Clue, Evidence, strongest_seeds
from kg.analytics.evidence.facts import GeneFacts, squared, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.relations import Relation, by_regression, shared_peaks
from kg.analytics.memo import Arrays

FLATNESS = 0.5  # keeps the small differences of an evenly expressed gene from becoming a pattern
WEIGHT_OF_LEVEL = 0.2
NAMED_TISSUES = 2


class Expression(Evidence):
    """A gene is likelier if it is expressed where the seed genes are."""

    name = "expression"
    verb = "is high in"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (profile := facts.profile("expression")) is None:
            return None
        logarithms = np.log1p(profile.values)
        level = logarithms.mean(axis=1, keepdims=True)
        differences = logarithms - level
        by_tissue = differences / (np.linalg.norm(differences, axis=1, keepdims=True) + FLATNESS)
        patterns = np.nan_to_num(np.hstack([by_tissue, WEIGHT_OF_LEVEL * standardised(level)]))
        return {"patterns": patterns, "level": standardised(level[:, 0]), "tissues": profile.columns}

    def pattern(self) -> Relation:
        """Over the tissues."""
        return by_regression(self.data["patterns"], self.knowledge.has_disease)

    def described_genes(self) -> Array:
        return np.asarray(self.data["patterns"].any(axis=1))

    def clues(self, gene: int, seeds: Array) -> list[Clue]:
        by_tissue, tissues = self.data["patterns"][:, :-1], self.data["tissues"]
        peaks = shared_peaks(by_tissue, self.knowledge.has_disease, gene, seeds, NAMED_TISSUES)
        return [Clue(tissues[at], tissues[at], strongest_seeds(seeds * by_tissue[:, at], gene)) for at in peaks]

    features = (
        Lift(name, "pattern", Reach.WIDE, pattern),
        Trait(name, "level", lambda self: self.data["level"]),
        Trait(name, "extreme level", lambda self: squared(self.data["level"])),
    )
