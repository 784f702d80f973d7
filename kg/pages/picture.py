"""An explanation as a network in columns, from the genes on the left to the phenotype on the right."""

import textwrap
from dataclasses import dataclass

import pandas as pd

from kg.output import printable
from kg.pages.templates import render

ROW_HEIGHT = 32
GAP = 64
MARGIN = 34
CHARACTER_WIDTH = 7.0
LONGEST_LABEL = 40


@dataclass
class Node:
    """A box in the picture."""

    id: str
    name: str
    column: int
    role: str  # query, gene, phenotype or target
    note: str
    x: float = 0
    y: float = 0
    width: float = 0

    @property
    def label(self) -> str:
        """Its name, shortened to fit."""
        # Numbered diseases differ only in their last words.
        return self.name if len(self.name) <= LONGEST_LABEL else f"{self.name[: LONGEST_LABEL - 13]}…{self.name[-12:]}"


@dataclass(frozen=True)
class Edge:
    """A line between two boxes."""

    source: Node
    target: Node
    kind: str  # interaction, association or similarity
    strength: float

    @property
    def path(self) -> str:
        """Its curve, in SVG."""
        left, right = sorted((self.source, self.target), key=lambda node: node.x)
        if left.x == right.x:
            bend = left.x - min(14 + abs(left.y - right.y) / 9, MARGIN + 6)
            return f"M{left.x},{left.y} C{bend},{left.y} {bend},{right.y} {right.x},{right.y}"
        start, middle = left.x + left.width, (left.x + left.width + right.x) / 2
        return f"M{start},{left.y} C{middle},{left.y} {middle},{right.y} {right.x},{right.y}"


class Picture:
    """Collects nodes and edges, and lays them out."""

    def __init__(self, title: str, headings: list[str]) -> None:
        self.title, self._headings = printable(title), headings
        self.nodes: dict[str, Node] = {}
        self._edges: dict[frozenset[str], Edge] = {}

    def node(self, identifier: str, name: str, column: int, role: str, note: str = "") -> None:
        """A node stays where it was first put."""
        self.nodes.setdefault(identifier, Node(printable(identifier), printable(name), column, role, note))

    def edge(self, source: str, target: str, kind: str, strength: float) -> None:
        """Join two nodes, once."""
        if source != target:
            edge = Edge(self.nodes[source], self.nodes[target], kind, min(float(strength), 1))
            self._edges.setdefault(frozenset((source, target)), edge)

    def svg(self) -> str:
        """The finished drawing."""
        columns = {
            heading: nodes
            for number, heading in enumerate(self._headings)
            if (nodes := [node for node in self.nodes.values() if node.column == number])
        }
        widths = [
            max(
                CHARACTER_WIDTH * max(len(heading) - 1, *(len(node.label) + 0.85 * len(node.note) for node in nodes))
                + 26,
                84,
            )
            for heading, nodes in columns.items()
        ]
        width = max(sum(widths) + GAP * (len(widths) - 1) + 2 * MARGIN, 640)
        lines = textwrap.wrap(self.title, int((width - 2 * MARGIN) / 7.6))
        top, rows = 60 + 20 * len(lines), max(map(len, columns.values()))
        gap = (width - 2 * MARGIN - sum(widths)) / max(len(widths) - 1, 1)
        for number, nodes in enumerate(columns.values()):
            for row, node in enumerate(nodes):
                node.x, node.width = round(MARGIN + sum(widths[:number]) + gap * number), round(widths[number])
                node.y = top + ROW_HEIGHT * (row + 0.5 + (rows - len(nodes)) / 2)
        height = top + ROW_HEIGHT * rows + 48
        layout = {"width": round(width), "height": height, "top": top, "margin": MARGIN}
        return render("picture.svg", lines=lines, columns=columns, edges=self._edges.values(), **layout)

    def html(self, table: pd.DataFrame, cypher: str) -> str:
        """A page with the picture, its table and its query for Neo4j Browser."""
        return render("explanation.html", title=self.title, svg=self.svg(), table=table, cypher=cypher)
