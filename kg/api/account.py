"""What all explanations collect: rows, figures and a picture."""

import re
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
        """The query that draws the picture in Neo4j Browser, as far as the graph stores its nodes and lines."""
        ids = {node: self.picture.stands_for.get(node, node) for node in self.picture.nodes}
        is_gene = self.knowledge.gene_position.__contains__
        parameters: dict[str, list[Any]] = {
            "genes": sorted(set(filter(is_gene, ids.values()))),
            "others": [one for one in ids.values() if not is_gene(one) and re.fullmatch(r"[\w.]+:\w+|R-HSA-\d+", one)],
            "networks": [*(name for name, _ in self.selection.networks), self.selection.similarity],
        }
        stored = {*parameters["genes"], *parameters["others"]}
        ends = ((ids[edge.source.id], ids[edge.target.id]) for edge in self.picture.edges)
        links = (link[::-1] if is_gene(link[1]) and not is_gene(link[0]) else link for link in ends)
        parameters["links"] = [link for link in dict.fromkeys(links) if set(link) <= stored and link[0] != link[1]]
        return inlined(statement("predictions.subgraph"), parameters)

    def _gene(self, position: int) -> tuple[str, str]:
        return self.knowledge.genes[position], self.knowledge.symbol(position)

    def _phenotype(self, position: int) -> tuple[str, str]:
        identifier = self.knowledge.phenotypes[position]
        return identifier, self.snapshot.phenotypes.label(self.snapshot.phenotypes.position[identifier])

    def _disease(self, identifier: str) -> tuple[str, str]:
        return identifier, diseases_of(self.snapshot).name_of(identifier)
