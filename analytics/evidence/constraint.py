"""How badly a gene tolerates variation, by gnomAD."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.facts import GeneFacts, are_on_x, squared, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.relations import Relation, by_regression
from kg.analytics.memo import Arrays


class Constraint(Evidence):
    """Long genes, and those that selection keeps intact, are found more often."""

    name = "constraint"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (profile := facts.profile("constraint")) is None:
            return None
        loeuf, pli, missense_z, expected_missense = profile.values.T
        is_unmeasured, is_on_x = np.isnan(loeuf), are_on_x(facts)
        if is_unmeasured[is_on_x].all():  # a table that has no gene of chromosome X says nothing against them
            is_unmeasured &= ~is_on_x
        return {
            "loeuf": loeuf,
            "loss_of_function": standardised(loeuf),
            "pli": standardised(pli),
            "missense": standardised(missense_z),
            "length": standardised(np.log1p(np.abs(expected_missense))),
            "is_unmeasured": is_unmeasured,
        }

    def pattern(self) -> Relation:
        """The genes of one kind of disease tolerate about as much variation as each other."""
        measures = [self.data[name] for name in ("loss_of_function", "pli", "missense", "length")]
        return by_regression(np.column_stack(measures), self.knowledge.has_disease)

    def explain(self, gene: int, seeds: Array) -> str:
        loeuf = self.data["loeuf"]
        if np.isnan(loeuf[gene]):
            return "not measured"
        weights = seeds * ~np.isnan(loeuf)
        of_seeds = (
            f", and {np.average(np.nan_to_num(loeuf), weights=weights):.2f} in the seed genes" if weights.any() else ""
        )
        return f"LOEUF {loeuf[gene]:.2f}{of_seeds}"

    features = (
        Lift(name, "pattern", Reach.WIDE, pattern),
        Trait(name, "extreme loss of function", lambda self: squared(self.data["loss_of_function"])),
        Trait(name, "extreme length", lambda self: squared(self.data["length"])),
        Trait(name, "loss of function", lambda self: self.data["loss_of_function"]),
        Trait(name, "missense", lambda self: self.data["missense"]),
        Trait(name, "length", lambda self: self.data["length"]),
        Trait(name, "not measured", lambda self: self.data["is_unmeasured"]),
    )
