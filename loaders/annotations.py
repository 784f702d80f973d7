"""The HPO terms of each phenotype."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from loaders.cells import BLANKS, by_value, date_in, matches, numbers, text_or_none
from loaders.ids import phenotype_id
from loaders.report import Parsed
from loaders.source import Source
from loaders.table import Table

# The middle of each of HPO's frequency classes.
FREQUENCIES = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}


def read_annotations(source: Source, terms_of: Callable[[str | None], Callable[[str], str | None]]) -> Parsed:
    """The columns `phenotype`, `name`, `term`, `frequency` and `aspect`.

    `terms_of` takes the ontology version that the file states, and gives the function that finds a term's id.
    """
    table = Table.open(source, "annotations")
    report, cells = table.report, table.read()
    stated = re.search(r"(?im)^#hpo-version:(.*)", table.preamble)
    version = date_in(stated[1]) if stated else None
    cells = cells.reindex(columns=["phenotype", "name", "qualifier", "term", "frequency", "aspect"], fill_value="")
    given = cells["frequency"]
    shares = by_value(given, _ratio_or_class, float).fillna(numbers(given, source.name))
    # An unread frequency may be one that says "excluded".
    unread = ~shares.between(0, 1) & ~given.isin(BLANKS)
    cells = report.lose(cells.assign(frequency=shares), unread, "an unreadable frequency", given)
    absent = matches(cells["qualifier"], r"^NOT\b") | (cells["frequency"] == 0)
    cells = report.skip(cells, absent, "the term is absent (NOT, or a frequency of 0)")
    for column, resolve in (("phenotype", phenotype_id), ("term", terms_of(version))):
        ids = by_value(cells[column], resolve)
        cells = report.lose(cells.assign(**{column: ids}), ids.isna(), f"unknown {column}", cells[column])
    # Several publications may report one pair.
    mean = cells.groupby(["phenotype", "term"])["frequency"].transform("mean").round(3).clip(lower=0.001)
    cells = cells.assign(frequency=mean, aspect=by_value(cells["aspect"], lambda cell: cell.upper() or "P"))
    cells = report.without_repeats(cells, ["phenotype", "term"]).drop(columns="qualifier")
    frame: pd.DataFrame = cells.assign(name=by_value(cells["name"], text_or_none))
    return Parsed(frame, report, "HPO", table.stated_date(), version)


def _ratio_or_class(cell: str) -> float:
    if ratio := re.fullmatch(r"(\d{1,9}) ?(?:/|of) ?([1-9]\d{0,8})", cell, re.ASCII):
        return min(int(ratio[1]) / int(ratio[2]), 1.0)
    return FREQUENCIES.get(cell.upper(), np.nan)
