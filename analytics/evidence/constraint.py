"""How badly a gene tolerates variation, by gnomAD."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.facts import GeneFacts, are_on_x, standardised
from kg.analytics.evidence.features import Trait
from kg.analytics.memo import Arrays


class Constraint(Evidence):
    """Long genes, and those that selection keeps intact, are found more often."""

    name = "constraint"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (profile := facts.profile("constraint")) is None:
            return None
        loeuf, _, missense_z, expected_missense = profile.values.T
        is_unmeasured, is_on_x = np.isnan(loeuf), are_on_x(facts)
        if is_unmeasured[is_on_x].all():  # a table that has no gene of chromosome X says nothing against them
            is_unmeasured &= ~is_on_x
        return {
            "loeuf": loeuf,
            "loss_of_function": standardised(loeuf),
            "missense": standardised(missense_z),
            "length": standardised(np.log1p(np.abs(expected_missense))),
            "is_unmeasured": is_unmeasured,
        }

    def explain(self, gene: int, seeds: Array) -> str:
        loeuf = self.data["loeuf"][gene]
        return "not measured" if np.isnan(loeuf) else f"LOEUF {loeuf:.2f}"

    features = (
        Trait(name, "loss of function", lambda self: self.data["loss_of_function"]),
        Trait(name, "missense", lambda self: self.data["missense"]),
        Trait(name, "length", lambda self: self.data["length"]),
        Trait(name, "not measured", lambda self: self.data["is_unmeasured"]),
    )
