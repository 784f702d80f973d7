"""The phenotypes of mice in which a gene's orthologue is mutated."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.facts import GeneFacts, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.relations import Relation, by_regression
from kg.analytics.memo import Arrays


class Mouse(Evidence):
    """A gene is likelier if its mice are affected where those of the seed genes are."""

    name = "mouse"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (profile := facts.profile("mouse")) is None:
            return None
        counts = profile.values.sum(axis=1)
        patterns = np.nan_to_num(profile.values / np.sqrt(counts[:, None] + 1))
        return {"patterns": patterns, "number": standardised(np.log1p(counts)), "terms": profile.columns}

    def pattern(self) -> Relation:
        """Over the top terms of the Mammalian Phenotype Ontology."""
        return by_regression(self.data["patterns"], self.knowledge.has_disease)

    def described_genes(self) -> Array:
        return np.asarray(self.data["patterns"].any(axis=1))

    def explain(self, gene: int, seeds: Array) -> str:
        patterns = self.data["patterns"]
        excess = np.maximum(seeds @ patterns - patterns[self.knowledge.has_disease].mean(axis=0), 0)
        agreement = patterns[gene] * excess
        if not agreement.any():
            return ""
        return f"its mice show {self.data['terms'][agreement.argmax()]}, like those of similar diseases"

    features = (
        Lift(name, "pattern", Reach.WIDE, pattern),
        Trait(name, "number", lambda self: self.data["number"]),
    )
