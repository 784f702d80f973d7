"""The HPO terms of each phenotype."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from kg.loaders.formats.registry import open_table
from kg.loaders.ids.forms import phenotype_id
from kg.loaders.reading.cells import BLANKS, Cells, by_value, date_in, matches, numbers, text_or_none
from kg.loaders.reading.report import Parsed
from kg.loaders.reading.source import Source

# The middle of each of HPO's frequency classes.
FREQUENCIES = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
COUNTS = re.compile(r"(\d{1,9}) ?(?:/|of) ?([1-9]\d{0,8})", re.ASCII)
ABSENT = "the term is absent (NOT, or a frequency of 0)"


def read_annotations(source: Source, terms_of: Callable[[str | None], Callable[[str], str | None]]) -> Parsed:
    """The columns `phenotype`, `name`, `term`, `frequency` and `aspect`.

    `terms_of` takes the ontology version that the file states, and gives the function that finds a term's id.
    """
    table = open_table(source, "annotations")
    report, cells = table.report, table.read()
    stated = re.search(r"(?im)^#hpo-version:(.*)", table.preamble)
    version = date_in(stated[1]) if stated else None
    papers = sorted(set(re.findall(r"PMID:(\d+)", " ".join(set(cells.get("reference", ()))))))
    cells = cells.reindex(columns=["phenotype", "name", "qualifier", "term", "frequency", "aspect"], fill_value="")
    given = cells["frequency"]
    shares = by_value(given, _ratio_or_class, float).fillna(numbers(given, source.name))
    # An unread frequency may be one that says "excluded".
    unread = ~shares.between(0, 1) & ~given.isin(BLANKS)
    cells = report.lose(cells.assign(frequency=shares), unread, "an unreadable frequency", given)
    cells = report.skip(cells, matches(cells["qualifier"], r"^NOT\b"), ABSENT)
    cells = cells.assign(patients=by_value(given[cells.index], _patients, int))
    for column, resolve in (("phenotype", phenotype_id), ("term", terms_of(version))):
        ids = by_value(cells[column], resolve)
        cells = report.lose(cells.assign(**{column: ids}), ids.isna(), f"unknown {column}", cells[column])
    report.check()
    cells = cells.assign(frequency=_pooled_frequencies(cells))
    cells = report.skip(cells, cells["frequency"] == 0, ABSENT).drop(columns="patients")
    cells = cells.assign(
        frequency=cells["frequency"].round(3).clip(lower=0.001),
        aspect=by_value(cells["aspect"], lambda cell: cell.upper() or "P"),
    )
    cells = report.without_repeats(cells, ["phenotype", "term"]).drop(columns="qualifier")
    frame: pd.DataFrame = cells.assign(name=by_value(cells["name"], text_or_none))
    return Parsed(frame, report, "HPO", table.stated_date(), version, papers)


def _pooled_frequencies(rows: pd.DataFrame) -> Cells:
    """For each row, the frequency of its pair. Counts from several publications are one sample: 0/23 and 1/1 are 1/24.

    That sample, and each frequency that is stated as a class or a share, then count alike.
    """
    pair = rows.groupby(["phenotype", "term"]).ngroup().to_numpy()
    frequency, patients = rows["frequency"].to_numpy(float), rows["patients"].to_numpy()
    weights = np.where(patients > 0, patients / np.maximum(np.bincount(pair, patients), 1)[pair], ~np.isnan(frequency))
    with np.errstate(invalid="ignore"):
        pooled = np.bincount(pair, weights * np.nan_to_num(frequency)) / np.bincount(pair, weights)
    # A row without a frequency says that the sign occurs, which another publication's 0/4 does not undo.
    pooled[(pooled == 0) & (np.bincount(pair, np.isnan(frequency)) > 0)] = np.nan
    return pd.Series(pooled[pair], index=rows.index)


def _patients(cell: str) -> int:
    return int(counts[2]) if (counts := COUNTS.fullmatch(cell)) else 0


def _ratio_or_class(cell: str) -> float:
    if ratio := COUNTS.fullmatch(cell):
        return min(int(ratio[1]) / int(ratio[2]), 1.0)
    return FREQUENCIES.get(cell.upper(), np.nan)
