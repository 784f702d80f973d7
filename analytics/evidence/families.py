"""Mondo's families of diseases."""

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.facts import GeneFacts
from kg.analytics.evidence.features import Lift, Reach
from kg.analytics.evidence.relations import Relation, against_all_disease_genes
from kg.analytics.memo import Arrays


class Family(Evidence):
    """A gene is likelier if it is known for a sibling of the disease. The siblings' genes seed all other kinds too."""

    name = "families"

    @classmethod
    def prepare(cls, facts: GeneFacts) -> Arrays | None:
        return {} if facts.has_families else None

    def own_diseases(self) -> Relation:
        """Each seed keeps its weight."""
        return against_all_disease_genes(lambda seeds: seeds, self.knowledge.has_disease)

    def explain(self, gene: int, seeds: Array) -> str:
        return (
            "is known for a disease of the same family" if seeds[gene] else "is known for no disease of the same family"
        )

    features = (Lift(name, "own diseases", Reach.FAMILY, own_diseases),)
