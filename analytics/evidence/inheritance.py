"""What fits the query's mode of inheritance."""

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.facts import GeneFacts, are_on_x, standardised
from kg.analytics.evidence.features import Mode, Trait
from kg.analytics.memo import Arrays

DOMINANT, RECESSIVE, X_LINKED = (Mode.DOMINANT,), (Mode.RECESSIVE,), (Mode.X_LINKED,)
CONSTRAINT = ("constraint",)


class Inheritance(Evidence):
    """A gene is likelier if its chromosome, its constraint and its other diseases suit the mode."""

    name = "inheritance"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays:
        data = {"is_on_x": are_on_x(facts)}
        if constraint := facts.profile("constraint"):
            _, pli, missense_z, _ = constraint.values.T
            data |= {"pli": standardised(pli), "missense": standardised(missense_z)}
        return data

    def on_x(self) -> Array:
        """Whether the gene lies on chromosome X."""
        return np.asarray(self.data["is_on_x"])

    def pli(self) -> Array:
        """How surely the loss of one copy is selected against."""
        return np.asarray(self.data["pli"])

    def missense(self) -> Array:
        """How far missense variants are depleted."""
        return np.asarray(self.data["missense"])

    def has_dominant(self) -> Array:
        """Whether the gene has an autosomal dominant disease."""
        return self._has_disease(Mode.DOMINANT)

    def has_recessive(self) -> Array:
        """Whether it has an autosomal recessive one."""
        return self._has_disease(Mode.RECESSIVE)

    def explain(self, gene: int, seeds: Array) -> str:
        facts = {
            "on chromosome X": self.on_x(),
            "not on chromosome X": ~self.on_x(),
            "has a dominant disease": self.has_dominant(),
            "has a recessive disease": self.has_recessive(),
        }
        return "; ".join(fact for fact, holds in facts.items() if holds[gene])

    def _has_disease(self, mode: Mode) -> Array:
        return np.asarray(self.knowledge.associations @ self.modes[:, list(Mode).index(mode)] > 0)

    features = (
        Trait(name, "X-linked, on X", on_x, X_LINKED),
        Trait(name, "autosomal, on X", on_x, DOMINANT + RECESSIVE),
        Trait(name, "dominant, loss-of-function constraint", pli, DOMINANT, also_needs=CONSTRAINT),
        Trait(name, "dominant, missense constraint", missense, DOMINANT, also_needs=CONSTRAINT),
        Trait(name, "recessive, loss-of-function constraint", pli, RECESSIVE, also_needs=CONSTRAINT),
        Trait(name, "recessive, missense constraint", missense, RECESSIVE, also_needs=CONSTRAINT),
        Trait(name, "dominant, has a dominant disease", has_dominant, DOMINANT, comes_from_associations=True),
        Trait(name, "dominant, has a recessive disease", has_recessive, DOMINANT, comes_from_associations=True),
        Trait(name, "recessive, has a dominant disease", has_dominant, RECESSIVE, comes_from_associations=True),
        Trait(name, "recessive, has a recessive disease", has_recessive, RECESSIVE, comes_from_associations=True),
    )
