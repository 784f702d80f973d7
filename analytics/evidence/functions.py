"""GO terms and pathways."""

import numpy as np

from kg.analytics.evidence.facts import GeneFacts, squared, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.shared_sets import SharedSets, set_vectors
from kg.analytics.memo import Arrays


class Functions(SharedSets):
    """A gene is likelier if it does what the seed genes do."""

    name = "functions"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (sets := facts.sets("GO", "pathways")) is None:
            return None
        return {**set_vectors(sets), "number": standardised(np.log1p(sets.members.sum(axis=1)))}

    features = (
        Lift(name, "shared", Reach.NEAR, SharedSets.shared),
        Lift(name, "shared", Reach.WIDE, SharedSets.shared),
        Trait(name, "near disease genes", SharedSets.near_disease_genes),
        Trait(name, "number", lambda self: self.data["number"]),
        Trait(name, "extreme number", lambda self: squared(self.data["number"])),
    )
