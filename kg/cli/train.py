"""kg train."""

from pathlib import Path
from typing import Annotated

import typer

import kg
from kg.analytics.evidence import KINDS
from kg.cli.common import Format, FormatOption, Yes, confirm, show


def train(
    through: Annotated[str | None, typer.Option(metavar="RELEASE", help="Learn from no later release.")] = None,
    without: Annotated[list[str] | None, typer.Option(help=f"Leave out any of {', '.join(KINDS)}.")] = None,
    model: Annotated[str | None, typer.Option(help="discovery (default), or diagnosis from solved cases.")] = None,
    cases: Annotated[
        list[Path] | None, typer.Option(help="Fit the diagnosis to these patients, and not to the graph's.")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Go back to the weights that ship with genekg.")] = False,
    yes: Yes = False,
    form: FormatOption = Format.table,
) -> None:
    if forget and (through or without or model or cases):
        raise kg.KgError("--forget takes no other option.")
    with kg.connect() as graph:
        if forget:
            confirm("This deletes all weights that were trained on this graph.", yes)
            graph.forget_training()
        else:
            show(graph.train(through=through, without=without or (), model=model, cases=cases), form)
