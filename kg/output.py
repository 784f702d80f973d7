"""Results as text: a table to read, TSV for spreadsheets, JSON for programs, GraphML for Cytoscape."""

import csv
import io
import json
import math
import re
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
WIDEST_COLUMN = 60
WIDEST_UNBROKEN_COLUMN = 16
MOST_FITTED_ROWS = 200  # fitting takes a millisecond a row
ALWAYS_PRESENT = frozenset({str, int, bool})
CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """Names come from files, and must not steer the terminal."""
    return CONTROL_CHARACTERS.sub(" ", text)


def records(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    """Rows in Python's own types, with None for what is missing."""
    names, rows = frame.columns.tolist(), frame.to_numpy(object).tolist()
    return [
        {
            name: value if type(value) in ALWAYS_PRESENT else _present(value)
            for name, value in zip(names, row, strict=True)
        }
        for row in rows
    ]


def _present(value: Any) -> Any:
    missing = (isinstance(value, float) and not math.isfinite(value)) or type(value).__name__ == "NAType"
    return None if missing else value


def readable(value: Any) -> str:
    """A value as a table shows it."""
    value = _present(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"
    return "" if value is None else printable(_text(value))


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)


def write_table(rows: list[dict[str, Any]], columns: list[str], file: IO[str]) -> None:
    """Columns of numbers are set right. A column that is empty throughout is left out."""
    cells = {name: [readable(row[name]) for row in rows] for name in columns}
    cells = {name: texts for name, texts in cells.items() if any(texts) or not rows}
    numeric = {name for name in cells if all(row[name] is None or type(row[name]) in (int, float) for row in rows)}
    if file.isatty() and len(rows) <= MOST_FITTED_ROWS:
        return _fit_to_terminal(cells, numeric, file)
    aligned = []
    for name, texts in cells.items():
        width = min(max(map(len, [name, *texts])), WIDEST_COLUMN)
        aligned.append(
            [text.rjust(width) if name in numeric else text.ljust(width) for text in [printable(name), *texts]]
        )
    return file.writelines("  ".join(line).rstrip() + "\n" for line in zip(*aligned, strict=True))


def _fit_to_terminal(cells: dict[str, list[str]], numeric: set[str], file: IO[str]) -> None:
    """Long texts wrap within their column."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    widths = {name: max(map(len, [name, *texts])) for name, texts in cells.items()}
    for name, width in widths.items():
        is_short = width <= WIDEST_UNBROKEN_COLUMN
        table.add_column(
            Text(printable(name)), justify="right" if name in numeric else "left", no_wrap=is_short, overflow="fold"
        )
    for row in zip(*cells.values(), strict=True):
        # A space after each comma lets a list of genes wrap between its symbols.
        table.add_row(*(Text(re.sub(r",(?=[A-Za-z])", ", ", cell)) for cell in row))
    console = Console(file=file)
    # Rich would cut columns off a table that cannot fit.
    least_width = sum(min(width, WIDEST_UNBROKEN_COLUMN) + 2 for width in widths.values())
    console.width = max(console.width, least_width)
    console.print(table)


def write_tsv(frame: "pd.DataFrame", file: IO[str]) -> None:
    """A result as tab-separated text."""
    write_tsv_rows(records(frame), list(frame.columns), file)


def write_tsv_rows(rows: list[dict[str, Any]], header: list[str] | None, file: IO[str]) -> None:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""

    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        return (
            "" if value is None else "'" * (isinstance(value, str) and value.startswith(FORMULA_STARTS)) + _text(value)
        )

    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    if header is not None:
        writer.writerow(map(cell, header))
    writer.writerows(map(cell, row.values()) for row in rows)


def write_graphml(graph: Mapping[str, list[dict[str, Any]]], file: IO[str]) -> None:
    """`graph` is a query's `attrs["graph"]`. Each node also gets a `label`, and each edge an `interaction`."""
    import networkx

    nodes = [
        {**node, "labels": node["_labels"], "label": node.get("symbol") or node.get("name") or node.get("id")}
        for node in graph["nodes"]
    ]
    edges = [{**edge, "interaction": edge["_type"]} for edge in graph["relationships"]]
    network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node, attributes in zip(nodes, _graphml_attributes(nodes), strict=True):
        network.add_nodes_from([(node["_id"], attributes)])
    for number, (edge, attributes) in enumerate(zip(edges, _graphml_attributes(edges), strict=True)):
        key = network.add_edge(edge["_start"], edge["_end"], f"e{number}")
        network[edge["_start"]][edge["_end"]][key].update(attributes)
    written = io.BytesIO()
    networkx.write_graphml_xml(network, written, encoding="us-ascii", infer_numeric_types=True)
    file.write(written.getvalue().decode())


def _graphml_attributes(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """GraphML has no lists and no null."""

    def scalar(value: Any) -> Any:
        text = "|".join(map(str, value)) if isinstance(value, list) else str(value)
        return value if isinstance(value, int | float) else printable(text)

    return [
        {name: scalar(value) for name, value in item.items() if value is not None and not name.startswith("_")}
        for item in items
    ]


def with_intervals(summary: "pd.DataFrame") -> "pd.DataFrame":
    """An evaluation's table for reading: ROC50 and the top 100 with their intervals, and no other bounds."""
    table = summary.drop(columns=[name for name in summary.columns if name.endswith(("_low", "_high"))])
    for name, form in (("roc50", ".3f"), ("top100", "d")):
        bounds = zip(summary[name], summary[f"{name}_low"], summary[f"{name}_high"], strict=True)
        table[name] = [f"{value:{form}} [{low:{form}}, {high:{form}}]" for value, low, high in bounds]
    return table.assign(roc100=[f"{value:.3f}" for value in summary["roc100"]])
