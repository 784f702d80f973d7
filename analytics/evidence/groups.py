"""HGNC's gene groups."""

from kg.analytics.evidence.facts import GeneFacts
from kg.analytics.evidence.features import Lift, Reach, Trait
from kg.analytics.evidence.shared_sets import SharedSets, set_vectors
from kg.analytics.memo import Arrays


class Groups(SharedSets):
    """A gene is likelier if it is of the same family or complex as a seed gene."""

    name = "groups"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        sets = facts.sets("groups")
        return None if sets is None else set_vectors(sets)

    features = (
        Lift(name, "shared", Reach.WIDE, SharedSets.shared),
        Trait(name, "near disease genes", SharedSets.near_disease_genes),
    )
