"""What a gene is, whatever the query."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.facts import GeneFacts
from kg.analytics.evidence.features import Trait
from kg.analytics.memo import Arrays


class Gene(Evidence):
    """Genes that code a protein, or have a disease already, are found more often."""

    name = "gene"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays:
        return {"is_coding": np.array([kind == "protein-coding" for kind in facts.property("type")], np.float32)}

    def explain(self, gene: int, seeds: Array) -> str:
        has_disease = "has a disease" if self.knowledge.has_disease[gene] else "has no disease yet"
        return has_disease + "; codes no protein" * (not self.data["is_coding"][gene])

    features = (
        Trait(name, "has a disease", lambda self: self.knowledge.has_disease),
        Trait(name, "codes a protein", lambda self: self.data["is_coding"]),
    )
