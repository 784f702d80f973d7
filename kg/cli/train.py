"""kg train."""

from typing import Annotated

import typer

import kg
from kg.analytics.evidence import KINDS
from kg.cli.common import Format, FormatOption, Yes, confirm, show


def train(
    through: Annotated[str | None, typer.Option(metavar="RELEASE", help="Learn from no later release.")] = None,
    without: Annotated[list[str] | None, typer.Option(help=f"Leave out any of {', '.join(KINDS)}.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Go back to the weights that ship with genekg.")] = False,
    yes: Yes = False,
    form: FormatOption = Format.table,
) -> None:
    if forget and (through or without):
        raise kg.KgError("--forget takes no --through or --without.")
    with kg.connect() as graph:
        if forget:
            confirm("This deletes all weights that were trained on this graph.", yes)
            graph.forget_training()
        else:
            show(graph.train(through=through, without=without or ()), form)
