"""The phenotypes of mice in which a gene's orthologue is mutated."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Clue, Evidence, strongest_seeds
from kg.analytics.evidence.facts import GeneFacts, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.relations import Relation, by_regression, shared_peaks
from kg.analytics.memo import Arrays

NAMED_SYSTEMS = 2


class Mouse(Evidence):
    """A gene is likelier if its mice are affected where those of the seed genes are."""

    name = "mouse"
    verb = "its mice share"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (profile := facts.profile("mouse")) is None:
            return None
        counts = profile.values.sum(axis=1)
        patterns = np.nan_to_num(profile.values / np.sqrt(counts[:, None] + 1))
        terms = {"ids": profile.columns, "names": [facts.name_of(term) for term in profile.columns]}
        return {"patterns": patterns, "number": standardised(np.log1p(counts)), **terms}

    def pattern(self) -> Relation:
        """Over the top terms of the Mammalian Phenotype Ontology."""
        return by_regression(self.data["patterns"], self.knowledge.has_disease)

    def described_genes(self) -> Array:
        return np.asarray(self.data["patterns"].any(axis=1))

    def clues(self, gene: int, seeds: Array) -> list[Clue]:
        patterns, ids, names = (self.data[name] for name in ("patterns", "ids", "names"))
        peaks = shared_peaks(patterns, self.knowledge.has_disease, gene, seeds, NAMED_SYSTEMS)
        return [Clue(ids[at], names[at], strongest_seeds(seeds * patterns[:, at], gene)) for at in peaks]

    features = (
        Lift(name, "pattern", Reach.WIDE, pattern),
        Trait(name, "number", lambda self: self.data["number"]),
    )
