"""Options and output that commands share."""

import json
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from kg import output
from kg.errors import KgError

if TYPE_CHECKING:
    import pandas as pd


class Format(StrEnum):
    """How a result is printed."""

    table = "table"
    tsv = "tsv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that is given twice, the parser would keep only the last."""
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in given:
            if isinstance(option, TyperOption) and not (option.multiple or option.is_flag) and given.count(option) > 1:
                raise KgError(f"{option.opts[0]} is given {given.count(option)} times, and takes one value: keep one.")
        return super().parse_args(ctx, args)


class _Group(typer.Typer):
    def command(self, *names: Any, **settings: Any) -> Any:
        return super().command(*names, cls=_Command, **settings)


def group(**settings: Any) -> typer.Typer:
    """A group of commands with plain help, none of which drops an option that is given twice."""
    return _Group(**{"no_args_is_help": True, "rich_markup_mode": None, **settings})


def show(frame: "pd.DataFrame", form: str, is_first: bool = True, is_last: bool = True) -> None:
    """Print a result, or one of its parts."""
    show_rows(output.records(frame), list(frame.columns), form, is_first, is_last)


def show_rows(
    rows: list[dict[str, Any]], columns: list[str], form: str, is_first: bool = True, is_last: bool = True
) -> None:
    """Print rows that are no DataFrame."""
    if form == Format.json:
        listed = ",\n ".join(json.dumps(row, default=str) for row in rows)
        print("[" if is_first else ",\n ", listed, sep="", end="]\n" if is_last else "")
    elif form == Format.tsv:
        output.write_tsv_rows(rows, columns if is_first else None, sys.stdout)
    else:
        output.write_table(rows, columns, sys.stdout)


class Parts:
    """Prints a long result as it comes. The latest part is held back, so that a short result is shown whole."""

    def __init__(self, form: str) -> None:
        self.form, self.has_begun = form, False
        self.latest: pd.DataFrame | None = None

    def add(self, part: "pd.DataFrame") -> None:
        """Take the next part."""
        if self.latest is not None:
            show(self.latest, self.form, is_first=not self.has_begun, is_last=False)
            self.has_begun = True
        self.latest = part


def show_one(row: dict[str, Any], form: str) -> None:
    """A single row, which reads better downwards."""
    if form != Format.table:
        return show_rows([row], list(row), form)
    for name, value in row.items():
        text = f"{value:,}" if type(value) is int and name != "pid" else output.readable(value)
        print(f"{name:<{max(map(len, row))}}  {text}".rstrip())
    return None


def say(text: str) -> None:
    """Print a message, apart from the result."""
    print(output.printable(text), file=sys.stderr)


def confirm(what: str, yes: bool) -> None:
    """Say what will be removed, and go on only with the user's consent."""
    say(what)
    if not yes:
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if not yes and sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise KgError("Nothing was changed: answer y, or add --yes.")
