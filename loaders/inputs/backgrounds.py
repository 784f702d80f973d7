"""The genes that a study tested, whether or not it found them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kg.loaders.inputs.entries import Entries

FEWEST_NOT_FOUND = 50
HIGH_P_VALUE = 0.5


@dataclass(frozen=True, eq=False)
class TestedGenes:
    """Each gene's level of expression, by its id; NaN where the file has none."""

    levels: dict[str, float]
    origin: str  # as in "the genes of results.csv"
    level_name: str | None = None


def tested_genes(rows: pd.DataFrame, entries: Entries, origin: str) -> TestedGenes:
    """Those of the rows that have a p-value, or all if there is no such column."""
    rows = rows[rows["p_value"].notna()] if "p_value" in rows else rows
    levels: dict[str, float] = {}
    given = rows["level"].tolist() if "level" in rows else [np.nan] * len(rows)
    for cell, level in zip(rows["gene"].tolist(), given, strict=True):
        for resolution in entries.read(cell):
            # Of a gene's probes or transcripts, the strongest tells whether it could be found.
            if resolution.id and not levels.get(resolution.id, np.nan) >= level:
                levels[resolution.id] = level
    return TestedGenes(levels, origin, entries.level_name)


def own_backgrounds(rows: pd.DataFrame, entries: Entries, file: str) -> dict[str, TestedGenes]:
    """For each set whose table lists what was not found too. A table that was cut to its best rows is no background."""
    backgrounds = {}
    for name, own in rows.groupby("set", sort=False) if "p_value" in rows else ():
        found = int((own["left_out"] == "").sum())
        not_found = own["p_value"].count() - found
        if found and not_found >= max(FEWEST_NOT_FOUND, found / 4) and own["p_value"].max() > HIGH_P_VALUE:
            backgrounds[str(name)] = tested_genes(own, entries, f"that {file} tested")
    return backgrounds
