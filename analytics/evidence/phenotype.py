"""A gene's own diseases."""

from kg.analytics.arrays import Array
from kg.analytics.evidence.base import Evidence
from kg.analytics.evidence.features import Lift, Reach
from kg.analytics.evidence.relations import Relation, against_all_disease_genes


class Phenotype(Evidence):
    """A gene is likelier if it is a seed itself: it has a disease that resembles the query."""

    name = "phenotype"

    def own_diseases(self) -> Relation:
        """Each seed keeps its weight."""
        return against_all_disease_genes(lambda seeds: seeds, self.knowledge.has_disease)

    def explain(self, gene: int, seeds: Array) -> str:
        return "has a similar disease" if seeds[gene] else "has no similar disease"

    features = (
        Lift(name, "own diseases", Reach.NEAR, own_diseases),
        Lift(name, "own diseases", Reach.WIDE, own_diseases),
    )
