"""kg fetch."""

from pathlib import Path
from typing import Annotated

import typer

from kg import fetch as publishers
from kg.cli.common import Format, FormatOption, say, show


def fetch(
    folder: Annotated[Path, typer.Argument(help="Where the files and their list go.")] = Path("kg-data"),
    source: Annotated[
        list[str] | None, typer.Option(help=f"Any of {', '.join(publishers.addresses())}. Default: all.")
    ] = None,
    mirror: Annotated[
        str | None, typer.Option(envvar="KG_MIRROR", help="Ask for https://HOST/PATH as MIRROR/HOST/PATH.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Download today's public releases, and write the DATASET.toml for `kg build`.

    OMIM's own files are fetched too if OMIM_API_KEY holds your key.
    """
    show(publishers.fetch(folder, source or (), mirror), form)
    say(f"Load them with: kg build {folder / 'DATASET.toml'}")
