"""What all explanations collect: rows, figures and a picture."""

from dataclasses import dataclass, field
from typing import Any

from kg.analytics.knowledge import Knowledge
from kg.assembly.diseases import diseases_of
from kg.cypher import statement
from kg.cypher.library import inlined
from kg.pages.picture import Picture
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot


@dataclass
class Account:
    """An explanation in the making."""

    snapshot: Snapshot
    selection: Selection
    knowledge: Knowledge
    rows: list[dict[str, Any]] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    picture: Picture = field(init=False)

    def cypher(self) -> str:
        """The query that draws the picture's nodes in Neo4j Browser."""
        parameters = {
            "genes": [node for node in self.picture.nodes if node in self.knowledge.gene_position],
            "phenotypes": [
                node
                for node in self.picture.nodes
                if node in self.knowledge.phenotype_position or node.startswith("MONDO:")
            ],
            "networks": [name for name, _ in self.selection.networks],
            "similarity": self.selection.similarity,
        }
        return inlined(statement("predictions.subgraph"), parameters)

    def _gene(self, position: int) -> tuple[str, str]:
        return self.knowledge.genes[position], self.knowledge.symbol(position)

    def _phenotype(self, position: int) -> tuple[str, str]:
        identifier = self.knowledge.phenotypes[position]
        return identifier, self.snapshot.phenotypes.label(self.snapshot.phenotypes.position[identifier])

    def _disease(self, identifier: str) -> tuple[str, str]:
        return identifier, diseases_of(self.snapshot).name_of(identifier)
