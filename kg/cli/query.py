"""kg query."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

import kg
from kg.api.cypher_queries import library_table, parse_parameters
from kg.cli.common import say, show
from kg.errors import KgError
from kg.output import write_graphml

QueryFormat = StrEnum("QueryFormat", ["table", "tsv", "json", "graphml"])


def query(
    text: Annotated[str | None, typer.Argument(metavar="[NAME-OR-CYPHER]", show_default=False)] = None,
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="KEY=VALUE", help="Can be repeated.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let the statement change the graph.")] = False,
    form: Annotated[QueryFormat, typer.Option("--format", help="graphml is for Cytoscape.")] = QueryFormat.table,
) -> None:
    if text is None:
        return show(library_table(), form)
    with kg.connect() as graph:
        frame = graph.query(text, parse_parameters(text, param or []), write=write)
    for name, count in frame.attrs["changes"].items():
        say(f"{name.replace('_', ' ')}: {count}")
    if form != QueryFormat.graphml:
        return show(frame, form) if len(frame.columns) or form == "json" else None
    if len(frame) and not frame.attrs["graph"]["nodes"]:
        raise KgError("GraphML needs a query that returns nodes, relationships or paths, such as disease-picture.")
    return write_graphml(frame.attrs["graph"], sys.stdout)
