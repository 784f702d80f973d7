"""Gene positions on the assembled chromosomes, and regions as people type them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from loaders import layouts
from loaders.cells import by_value, whole_digits
from loaders.gene_index import GeneIndex
from loaders.report import InputError, Parsed, Report
from loaders.source import Source
from loaders.table import Table

UNITS = {"": 1, "K": 1e3, "M": 1e6}
GENE_ATTRIBUTES = {
    "ensembl": re.compile(r"ENSG\d{11}"),
    "entrez": re.compile(r"(?<=GeneID:)\d+"),
    "symbol": re.compile(r'(?:(?<=gene_name[ =])|(?<=\bName=)|(?<=\bgene ))"?([^";]+)'),
}


class Region(NamedTuple):
    """A stretch of a chromosome, with both ends included."""

    chromosome: str
    start: float
    end: float

    def __str__(self) -> str:
        stretch = "" if self.end == float("inf") else f":{self.start:,.0f}-{self.end:,.0f}"
        return f"chr{self.chromosome}{stretch}"


def chromosome_name(text: str) -> str | None:
    match = re.fullmatch(r"(?:CHR)?0?([1-9]|1\d|2[0-2]|X|Y|MT?)", whole_digits(text) or text.upper())
    return None if match is None else "MT" if match[1] == "M" else match[1]


def parse_region(text: str) -> Region:
    """`chr17:41M-44M`, `17:41,000,000-44,000,000`, or a whole chromosome. A number without a unit is in bases."""
    place = r"(\d+(?:\.\d+)?)([KM]?)B?"
    match = re.fullmatch(rf"(\w+)(?::{place}(?:-|–|\.\.){place})?", re.sub(r"[\s,]", "", text).upper(), re.ASCII)
    chromosome = match and chromosome_name(match[1])
    if not match or not chromosome:
        raise InputError(f"{text!r} is no region: write it like chr17:41M-44M.")
    if match[2] is None:
        return Region(chromosome, 0, float("inf"))
    region = Region(chromosome, float(match[2]) * UNITS[match[3]], float(match[4]) * UNITS[match[5]])
    if match[5] and not match[3] and 1 < float(match[2]) <= float(match[4]):
        meant = f"chr{chromosome}:{match[2]}{match[5]}-{match[4]}{match[5]}"
        raise InputError(f"A number without a unit is in bases, so {text} would be {region}: did you mean {meant}?")
    if region.start > region.end:
        raise InputError(f"The region {text} ends before it starts.")
    return region


def read_positions(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `id`, `chromosome`, `start` and `end`: one-based, both ends included."""
    table = Table.open(source, "positions")
    if not {"chromosome", "start", "end"} <= set(table.columns):
        raise InputError(f"{source.name} lacks the columns of chromosome, start and end.")
    report = table.report
    cells = table.read(lambda chunk: _genes_of_gtf(chunk, report) if table.layout is layouts.GTF else chunk)
    cells = cells.assign(chromosome=by_value(cells["chromosome"], chromosome_name))
    cells = report.skip(cells, cells["chromosome"].isna(), "not on an assembled chromosome")
    start, end = (
        by_value(cells[column], lambda cell: int(whole_digits(cell) or -1), int) for column in ("start", "end")
    )
    placed = cells.assign(start=start + (table.layout is layouts.BED), end=end)
    placed = report.lose(placed, (start < 0) | (end < start), "no start and end", cells["start"])
    placed = genes.attach(placed, report, may_add=False)
    report.excuse_unknown_genes()
    # One gene on both X and Y, or in several rows, gets the same place whatever their order.
    placed = placed.assign(how=genes.directness(placed)).sort_values(["how", "chromosome", "start", "end"])
    placed = report.without_repeats(placed, ["id"])
    return Parsed(placed[["id", "chromosome", "start", "end"]], report)


def _genes_of_gtf(features: pd.DataFrame, report: Report) -> pd.DataFrame:
    genes = report.skip(features, ~features["feature"].isin(["gene", "ncRNA_gene", "pseudogene"]), "not a gene")

    def attribute(pattern: re.Pattern[str]) -> list[str]:
        return [found[found.lastindex or 0] if (found := pattern.search(text)) else "" for text in genes["attributes"]]

    ids = {name: np.array(attribute(pattern), dtype=object) for name, pattern in GENE_ATTRIBUTES.items()}
    return genes.drop(columns="attributes").assign(**ids)
