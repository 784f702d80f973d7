"""Boxes in columns, and their lines, placed by Graphviz so that few lines cross and none runs behind a box."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

POINTS_PER_INCH = 72
BOX_HEIGHT = 24
ROW_GAP, COLUMN_GAP = 8, 64

_graphviz_lock = threading.Lock()  # its state is global
Point = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """In pixels from the top left corner."""

    width: float
    height: float
    boxes: list[Point]  # the middle of each one's left side
    lines: list[list[Point]]  # each one's start, and then three points for each Bézier curve


def laid_out(columns: Sequence[int], widths: Sequence[float], lines: Sequence[tuple[int, int]]) -> Layout:
    """For each box, its column and width. A line joins two boxes, of which the first is not to the right."""
    import pygraphviz

    with _graphviz_lock:
        gaps = {"nodesep": ROW_GAP / POINTS_PER_INCH, "ranksep": COLUMN_GAP / POINTS_PER_INCH}
        graph = pygraphviz.AGraph(directed=True, rankdir="LR", **gaps)
        graph.node_attr.update(shape="box", label="", fixedsize=True, height=BOX_HEIGHT / POINTS_PER_INCH)
        graph.edge_attr.update(dir="none")
        for box, width in enumerate(widths):
            graph.add_node(box, width=width / POINTS_PER_INCH)
        members = [[box for box, own in enumerate(columns) if own == column] for column in sorted(set(columns))]
        for boxes in members:
            graph.add_subgraph(boxes, rank="same")
        for left, right in lines:
            sides = {} if columns[left] == columns[right] else {"tailport": "e", "headport": "w"}
            graph.add_edge(left, right, **sides)
        for left_column, right_column in pairwise(members):  # keeps the columns in order where no line does
            if not any(left in left_column and right in right_column for left, right in lines):
                graph.add_edge(left_column[0], right_column[0], weight=0)
        graph.layout("dot")
        _, _, width, height = map(float, graph.graph_attr["bb"].split(","))

        def points(text: str) -> list[Point]:
            return [(float(x), height - float(y)) for x, y in (point.split(",")[-2:] for point in text.split())]

        middles = [points(graph.get_node(box).attr["pos"])[0] for box in range(len(widths))]
        curves = [points(graph.get_edge(*line).attr["pos"] or "") for line in lines]
        graph.close()
    place = {column: at for at, column in enumerate(sorted(set(columns)))}
    for at, (left, right) in enumerate(lines):
        if place[columns[right]] == place[columns[left]] + 1:  # nothing is in the way, and a plain curve reads better
            start, end = curves[at][0], curves[at][-1]
            curves[at] = [start, *(((start[0] + end[0]) / 2, y) for _, y in (start, end)), end]
    return Layout(width, height, [(x - own / 2, y) for (x, y), own in zip(middles, widths, strict=True)], curves)
