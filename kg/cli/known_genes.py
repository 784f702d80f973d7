"""A disease's genes for reading: the known ones in a few lines, and then the table of candidates."""

import shutil
import textwrap

import pandas as pd

from kg.cli.common import Format, show
from kg.output import printable


def show_known_then_candidates(frame: pd.DataFrame) -> None:
    """Genes that are known from the same sources stand together."""
    is_of_sibling = ~frame["known"] & (frame["known_for"] != "")
    for heading, rows in (("Known", frame[frame["known"]]), ("Known for a sibling disease", frame[is_of_sibling])):
        for source, genes in rows.groupby("source", sort=False)["name"]:
            text = f"{heading} ({len(genes):,}), from {source}: {', '.join(sorted(genes))}"
            print(
                textwrap.fill(printable(text), shutil.get_terminal_size().columns, subsequent_indent="  "), end="\n\n"
            )
    if len(candidates := frame[~frame["known"] & ~is_of_sibling]):
        show(candidates.drop(columns=["known", "finding"], errors="ignore"), Format.table)
    else:
        print("These rows hold no candidate: --new gives those alone.")
