"""Gene positions on the assembled chromosomes, and regions as people type them."""

import re
from typing import NamedTuple

from loaders import layouts
from loaders.cells import by_value, whole_digits
from loaders.gene_index import GeneIndex
from loaders.report import InputError, Parsed
from loaders.source import Source
from loaders.table import Table


class Region(NamedTuple):
    chromosome: str
    start: float
    end: float


def chromosome_name(text: str) -> str | None:
    match = re.fullmatch(r"(?:CHR)?0?([1-9]|1\d|2[0-2]|X|Y|MT?)", whole_digits(text) or text.upper())
    return None if match is None else "MT" if match[1] == "M" else match[1]


def parse_region(text: str) -> Region:
    """`chr17:41M-44M`, `17:41,000,000-44,000,000`, or a whole chromosome."""
    place = r"(\d+(?:\.\d+)?)([KM]?)B?"
    match = re.fullmatch(rf"(\w+)(?::{place}(?:-|–|\.\.){place})?", re.sub(r"[\s,]", "", text).upper(), re.ASCII)
    chromosome = match and chromosome_name(match[1])
    if not match or not chromosome:
        raise InputError(f"{text!r} is no region: write it like chr17:41M-44M.")
    if match[2] is None:
        return Region(chromosome, 0, float("inf"))
    scale = {"": 1, "K": 1e3, "M": 1e6}
    start_unit = match[3] or (match[5] if float(match[2]) <= float(match[4]) else "")  # 41-44M
    region = Region(chromosome, float(match[2]) * scale[start_unit], float(match[4]) * scale[match[5]])
    if region.start > region.end:
        raise InputError(f"The region {text} ends before it starts.")
    return region


def read_positions(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `id`, `chromosome`, `start` and `end`: one-based, both ends included."""
    table = Table.open(source, "positions")
    if not {"chromosome", "start", "end"} <= set(table.columns):
        raise InputError(f"{source.name} lacks the columns of chromosome, start and end.")
    report, cells = table.report, table.read()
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
    placed = report.without_repeats(placed.sort_values(["chromosome", "start", "end"]), ["id"])
    return Parsed(placed[["id", "chromosome", "start", "end"]], report)
