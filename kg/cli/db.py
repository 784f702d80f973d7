"""kg db, kg browser."""

import os
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from kg.cli.common import Format, FormatOption, Yes, confirm, group, say, show_one
from kg.errors import KgError
from kg.home import home_folder
from kg.server import backup as backups
from kg.server.local import USERNAME, LocalServer

db = group()


def _server() -> LocalServer:
    if os.environ.get("NEO4J_URI"):
        raise KgError("NEO4J_URI names a server that genekg does not manage: unset it, or use that server's own tools.")
    return LocalServer(home_folder())


def how_to_log_in(server: LocalServer) -> str:
    """What a user needs to open Neo4j Browser."""
    return (
        f"Neo4j Browser is at {server.browser} : log in as {USERNAME}, with the password that `kg db password` prints."
    )


@db.command()
def start() -> None:
    """Start the server, downloading Neo4j and Java if need be. Other commands do this by themselves."""
    server = _server()
    server.start()
    print(how_to_log_in(server))


@db.command()
def stop() -> None:
    """Stop the server."""
    _server().stop()
    say("Neo4j is stopped.")


@db.command()
def status(form: FormatOption = Format.table) -> None:
    """Whether the server runs, and its addresses."""
    show_one(_server().status(), form)


@db.command()
def password() -> None:
    """Print the password of the user neo4j."""
    print(_server().password())


@db.command()
def backup(file: Path, yes: Yes = False) -> None:
    """Write the whole graph, your own additions included, to FILE. The server stops meanwhile."""
    server = _server()
    if file.is_dir() or not file.parent.is_dir():
        raise KgError(f"Cannot write a file {file}: give a file's name in a folder that exists.")
    if file.exists():
        confirm(f"This overwrites {file}.", yes)
    backups.backup(server, file)
    say(f"Wrote {file}.")


@db.command()
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], yes: Yes = False) -> None:
    """Replace the whole graph by the backup in FILE."""
    server = _server()
    if server.data.exists():
        confirm(
            f"This removes the whole graph in {server.home}, your additions included, and puts {file} in its place.",
            yes,
        )
    backups.restore(server, file)
    say(f"Restored {file}.")


def browser() -> None:
    server = _server()
    server.start()
    print(how_to_log_in(server))
    webbrowser.open(server.browser)
