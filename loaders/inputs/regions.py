"""Regions of the genome as people type them."""

import re
from typing import NamedTuple

from kg.loaders.ids.forms import chromosome_name
from kg.loaders.reading.report import InputError

UNITS = {"": 1, "K": 1e3, "M": 1e6}


class Region(NamedTuple):
    """A stretch of a chromosome, with both ends included."""

    chromosome: str
    start: float
    end: float

    def __str__(self) -> str:
        stretch = "" if self.end == float("inf") else f":{self.start:,.0f}-{self.end:,.0f}"
        return f"chr{self.chromosome}{stretch}"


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
