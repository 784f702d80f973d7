"""Patients' rankings for reading: a short table, with each row's lists beneath it."""

import shutil
import sys
import textwrap
from itertools import groupby
from typing import Any

import pandas as pd

from kg.output import printable, readable, records

COLUMNS = ("rank", "name", "id", "score", "finding", "inheritance")
BENEATH = {
    "disease": "disease",
    "genes": "genes",
    "variants": "variants",
    "terms": "matches",
    "matches": "matches",
    "conflicts": "conflicts",
    "unexplained": "unexplained",
    "cases": "like cases",
}
NEVER_SHORTENED = ("conflicts", "variants")
LISTED_ITEMS = 6
WIDEST_NAME = 60
LABEL_WIDTH = 13


def show_patients(frame: pd.DataFrame) -> None:
    """Print each patient's rows, and what else is said of them."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 120
    about = {one["patient"]: one for one in frame.attrs["patients"]}
    for number, (name, rows) in enumerate(groupby(records(frame), key=lambda row: row.get("patient"))):
        lines = [""] * bool(number) + [f"Patient {name}"] * bool(name)
        lines += [about[name]["verdict"]] * bool(len(about) > 1 and about[name]["verdict"])
        lines += _table(list(rows), width)
        if signs := about[name].get("signs_to_check"):
            lines += ["", "Signs that would best tell the leading diseases apart:"]
            for sign in signs:
                lines += textwrap.wrap(
                    f"  {sign['sign']} ({sign['id']}) points to {sign['points_to']}", width, subsequent_indent="    "
                )
        if cases := about[name].get("similar_cases"):
            lines += ["", "The most similar solved cases:"]
            lines += [
                f"  {one['case']} ({one['similarity']:.2f}): {', '.join(filter(None, (one['gene'], one['disease'])))}"
                for one in cases
            ]
        print("\n".join(map(printable, lines)))


def _table(rows: list[dict[str, Any]], width: int) -> list[str]:
    columns = [name for name in COLUMNS if name in rows[0]]
    cells = [columns, *([readable(row[name]) for name in columns] for row in rows)]
    widths = [min(max(map(len, column)), WIDEST_NAME) for column in zip(*cells, strict=True)]
    header, *heads = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
    lines, margin = [header], " " * (widths[0] + 2)
    for head, row in zip(heads, rows, strict=True):
        lines.append(head)
        for column, label in BENEATH.items():
            if row.get(column):
                first, rest = margin + label.ljust(LABEL_WIDTH), margin + " " * LABEL_WIDTH
                lines += textwrap.wrap(
                    _text(row, column),
                    max(width, 60),
                    initial_indent=first,
                    subsequent_indent=rest,
                    break_on_hyphens=False,
                )
    return lines


def _text(row: dict[str, Any], column: str) -> str:
    if column == "disease":
        facts = (row["disease_id"], row["kind"], row["grade"], row["source"])
        return f"{row['disease']} ({'; '.join(filter(None, facts))})"
    separator = "," if column == "genes" else "; "
    items = row[column].split(separator)
    if column not in NEVER_SHORTENED and len(items) > LISTED_ITEMS + 1:
        items[LISTED_ITEMS:] = [f"and {len(items) - LISTED_ITEMS} more"]
    return f"{separator.strip()} ".join(items)
