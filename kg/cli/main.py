"""The entry point. Only the module of the command that was called is imported, which keeps start-up short."""

import atexit
import gc
import importlib
import logging
import os
import sys
from typing import Annotated

import typer

from kg.cli.common import group
from kg.errors import KgError
from kg.output import printable
from kg.version import VERSION

# Each command's module, and its line in the help.
COMMANDS = {
    "quickstart": ("quickstart", "Start Neo4j, load public human data, store predictions, and show first answers."),
    "rank": ("rank", "Rank diseases or functions for genes, genes for a disease, or either for patients."),
    "explain": (
        "explain",
        "Show why a gene or a gene set scores for a phenotype, or a gene or a disease for a patient.",
    ),
    "modules": ("explain", "Find subnetworks around a phenotype's genes, and the functions that they are rich in."),
    "predict": ("rank", "Score every phenotype, and store its best genes in the graph."),
    "query": ("query", "Run a query of the library, or Cypher. With no argument, list the library."),
    "serve": ("serve", "Start the web tool and its JSON API."),
    "browser": ("db", "Open Neo4j Browser."),
    "evaluate": ("evaluate", "Measure how well each method finds what is hidden from it."),
    "train": ("train", "Fit the method `learned` to what the graph's own releases discovered, or to solved cases."),
    "load": ("load", "Load one file, whole or not at all."),
    "build": ("load", "Load all the files of a DATASET.toml that the graph does not hold yet."),
    "fetch": ("fetch", "Download today's public releases, and write the DATASET.toml for them."),
    "status": ("inventory", "Show what the graph holds, and what rankings use by default."),
    "cite": ("inventory", "List the papers and data sources that the graph rests on."),
    "releases": ("inventory", "List, compare and delete releases."),
    "networks": ("inventory", "List, choose and delete networks."),
    "runs": ("inventory", "List and delete stored runs."),
    "cases": ("inventory", "List and delete the sources of solved cases."),
    "db": ("db", "Start, stop, back up and restore the local Neo4j server."),
}


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"genekg {VERSION}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Which diseases does this gene set point to? Which genes may cause this disease? Start with `kg quickstart`."""


def application(called: str | None) -> typer.Typer:
    """The command line, with only the command that was called in full."""
    app = group(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name, (module, summary) in COMMANDS.items():
        if name != called:
            app.command(name, help=summary, short_help=summary)(lambda: None)
        elif isinstance(command := getattr(importlib.import_module(f"kg.cli.{module}"), name), typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, help=command.__doc__ or summary)(command)
    return app


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(record.getMessage())


def main() -> None:
    """Run the command, and turn an error into one sentence."""
    # Start-up makes many objects and no garbage. Looking for some takes a fifth of a short command's time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainFormatter())
    logging.getLogger("kg").addHandler(handler)
    logging.getLogger("kg").setLevel(logging.INFO)
    logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its errors reach the user as ours
    called = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    try:
        application(called)(prog_name="kg")
    except KgError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except MemoryError:
        sys.exit("Error: There is not enough memory for that: ask for fewer rows, sets or patients at once.")
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"Error: {KgError.from_os_error(error)}")
