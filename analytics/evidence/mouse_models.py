"""MGI's phenotypes of mouse models, at the full depth of the Mammalian Phenotype Ontology."""

import numpy as np

from kg.analytics.evidence.facts import GeneFacts, standardised
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.shared_sets import SharedSets, set_vectors
from kg.analytics.memo import Arrays

COMMONEST_PHENOTYPE = 3000  # genes


class MouseModels(SharedSets):
    """A gene is likelier if its mice have the very phenotypes that those of the seed genes have."""

    name = "models"
    verb = "its mice share"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        if (sets := facts.sets("mouse")) is None:
            return None
        return {**set_vectors(sets, COMMONEST_PHENOTYPE), "number": standardised(np.log1p(sets.members.sum(axis=1)))}

    features = (
        Lift(name, "shared", Reach.WIDE, SharedSets.shared),
        Trait(name, "number", lambda self: self.data["number"]),
    )
