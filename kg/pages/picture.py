"""An explanation as a network in columns, from the genes on the left to the phenotype on the right."""

import textwrap
from dataclasses import dataclass

import pandas as pd

from kg.output import printable
from kg.pages.layout import laid_out
from kg.pages.templates import render

MARGIN = 34
CHARACTER_WIDTH = 7.0
LONGEST_LABEL = 48
NARROWEST = 720


@dataclass
class Node:
    """A box in the picture."""

    id: str
    name: str
    column: int
    role: str  # query, gene, evidence, phenotype or target
    note: str
    x: float = 0
    y: float = 0
    width: float = 0

    @property
    def label(self) -> str:
        """Its name, shortened to fit."""
        # Numbered diseases differ only in their last words.
        if len(self.name) <= LONGEST_LABEL:
            return self.name
        return f"{self.name[: LONGEST_LABEL - 13].rsplit(' ', 1)[0]} … {self.name[-12:].split(' ', 1)[-1]}"


@dataclass
class Edge:
    """A line between two boxes, of which the first is not to the right."""

    source: Node
    target: Node
    kind: str  # interaction, evidence, association or similarity
    strength: float
    path: str = ""  # its curve, in SVG


class Picture:
    """Collects nodes and edges, and lays them out."""

    def __init__(self, title: str, headings: list[str]) -> None:
        self.title, self._headings = printable(title), headings
        self.nodes: dict[str, Node] = {}
        self.stands_for: dict[str, str] = {}  # the graph's node, for a box that has another id
        self._edges: dict[frozenset[str], Edge] = {}

    def node(self, identifier: str, name: str, column: int, role: str, note: str = "") -> None:
        """A node stays where it was first put."""
        self.nodes.setdefault(identifier, Node(identifier, printable(name), column, role, note))

    def edge(self, source: str, target: str, kind: str, strength: float) -> None:
        """Join two nodes, once."""
        if source != target:
            left, right = sorted((self.nodes[source], self.nodes[target]), key=lambda node: node.column)
            edge = Edge(left, right, kind, min(float(strength), 1))
            self._edges.setdefault(frozenset((source, target)), edge)

    @property
    def edges(self) -> list[Edge]:
        """In the order in which they were added."""
        return list(self._edges.values())

    def svg(self) -> str:
        """The finished drawing."""
        columns = {
            heading: nodes
            for number, heading in enumerate(self._headings)
            if (nodes := [node for node in self.nodes.values() if node.column == number])
        }
        for heading, members in columns.items():
            letters = max(len(heading) - 1, *(len(node.label) + 0.85 * len(node.note) for node in members))
            for node in members:
                node.width = round(max(CHARACTER_WIDTH * letters + 26, 84))
        nodes, edges = list(self.nodes.values()), self.edges
        number = {id(node): at for at, node in enumerate(nodes)}
        ends = [(number[id(edge.source)], number[id(edge.target)]) for edge in edges]
        layout = laid_out([node.column for node in nodes], [node.width for node in nodes], ends)
        width = round(max(layout.width + 2 * MARGIN, NARROWEST))
        lines = textwrap.wrap(self.title, int((width - 2 * MARGIN) / 7.6))
        top = 60 + 20 * len(lines)
        for node, (x, y) in zip(nodes, layout.boxes, strict=True):
            node.x, node.y = round(x + MARGIN), round(y + top)
        for edge, curve in zip(edges, layout.lines, strict=True):
            points = [f"{x + MARGIN:.0f},{y + top:.0f}" for x, y in curve]
            edge.path = f"M{points[0]} C{' '.join(points[1:])}" if points else ""
        frame = {"width": width, "height": round(top + layout.height + 48), "top": top, "margin": MARGIN}
        return render("picture.svg", lines=lines, columns=columns, edges=edges, **frame)

    def html(self, table: pd.DataFrame, cypher: str) -> str:
        """A page with the picture, its table and its query for Neo4j Browser."""
        return render("explanation.html", title=self.title, svg=self.svg(), table=table, cypher=cypher)
