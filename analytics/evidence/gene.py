"""What a gene is, whatever the query."""

import numpy as np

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

    features = (
        Trait(name, "has a disease", lambda self: self.knowledge.has_disease),
        Trait(name, "codes a protein", lambda self: self.data["is_coding"]),
    )
