"""Results as text: a table to read, TSV for spreadsheets, JSON for programs, GraphML for Cytoscape."""

import csv
import json
import math
import re
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
WIDEST_COLUMN = 60
CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """Names come from files, and must not steer the terminal."""
    return CONTROL_CHARACTERS.sub(" ", text)


def records(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    """Rows in Python's own types, with None for what is missing."""
    columns = [[_present(value) for value in frame.iloc[:, at].tolist()] for at in range(frame.shape[1])]
    return [dict(zip(frame.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def _present(value: Any) -> Any:
    missing = (isinstance(value, float) and not math.isfinite(value)) or type(value).__name__ == "NAType"
    return None if missing else value


def readable(value: Any) -> str:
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
    lines = [""] * (len(rows) + 1)
    for name in columns:
        cells = [readable(row[name]) for row in rows]
        if any(cells) or not rows:
            width = min(max(map(len, [name, *cells])), WIDEST_COLUMN)
            numeric = all(row[name] is None or type(row[name]) in (int, float) for row in rows)
            aligned = (cell.rjust(width) if numeric else cell.ljust(width) for cell in [printable(name), *cells])
            lines = [f"{line}{cell}  " for line, cell in zip(lines, aligned, strict=True)]
    file.writelines(f"{line.rstrip()}\n" for line in lines)


def write_tsv(frame: "pd.DataFrame", file: IO[str]) -> None:
    write_tsv_rows(records(frame), list(frame.columns), file)


def write_tsv_rows(rows: list[dict[str, Any]], columns: list[str], file: IO[str]) -> None:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""

    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        return (
            "" if value is None else "'" * (isinstance(value, str) and value.startswith(FORMULA_STARTS)) + _text(value)
        )

    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row.values()) for row in rows)


def write_graphml(graph: Mapping[str, list[dict[str, Any]]], file: IO[str]) -> None:
    """`graph` is a query's `attrs["graph"]`. Each node also gets a `label`, and each edge an `interaction`."""
    from xml.etree import ElementTree

    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    body = ElementTree.Element("graph", edgedefault="directed")
    elements = {
        "node": [
            (
                {"id": node["_id"]},
                {**node, "labels": node["_labels"], "label": node.get("symbol") or node.get("name") or node.get("id")},
            )
            for node in graph["nodes"]
        ],
        "edge": [
            ({"source": edge["_start"], "target": edge["_end"]}, {**edge, "interaction": edge["_type"]})
            for edge in graph["relationships"]
        ],
    }
    for tag, items in elements.items():
        types: dict[str, set[type]] = {}
        for attributes, values in items:
            element = ElementTree.SubElement(body, tag, attributes)
            for name, value in values.items():
                if value is not None and not name.startswith("_"):
                    types.setdefault(name, set()).add(type(value))
                    text = (
                        "|".join(map(str, value))
                        if isinstance(value, list)
                        else json.dumps(value)
                        if isinstance(value, bool)
                        else str(value)
                    )
                    ElementTree.SubElement(element, "data", key=f"{tag}.{name}").text = printable(text)
        for name, seen in types.items():
            kind = (
                "boolean"
                if seen == {bool}
                else "long"
                if seen == {int}
                else "double"
                if seen <= {int, float}
                else "string"
            )
            ElementTree.SubElement(
                root, "key", {"id": f"{tag}.{name}", "for": tag, "attr.name": name, "attr.type": kind}
            )
    root.append(body)
    ElementTree.indent(root)
    file.write(ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True).decode() + "\n")


def with_intervals(summary: "pd.DataFrame") -> "pd.DataFrame":
    """An evaluation's table for reading: ROC50 and the top 100 with their intervals, and no other bounds."""
    table = summary.drop(columns=[name for name in summary.columns if name.endswith(("_low", "_high"))])
    for name, form in (("roc50", ".3f"), ("top100", "d")):
        bounds = zip(summary[name], summary[f"{name}_low"], summary[f"{name}_high"], strict=True)
        table[name] = [f"{value:{form}} [{low:{form}}, {high:{form}}]" for value, low, high in bounds]
    return table.assign(roc100=[f"{value:.3f}" for value in summary["roc100"]])
