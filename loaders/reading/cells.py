"""Read columns of text as values. Each function works on distinct cells, as large files repeat theirs."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from kg.loaders.reading.report import InputError

Cells: TypeAlias = "pd.Series[Any]"

PADDING = " \t\n\r\xa0\u200b\u202f\u3000\ufeff"
BLANKS = frozenset({"", "-", "NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "#N/A", "None"})
# `#114480` is a MIM number, and `#N/A` or `#REF!` a spreadsheet's error. Code fences come with pasted text,
# and ClinGen rules its table with plus signs.
COMMENT = re.compile(r"#(?!\d+$|N/A\b|[A-Z/0]+[!?])|!|```|\+{5}")
LOOKALIKES = re.compile("[\xa0\u202f\u3000\u200b\ufeff\uff01-\uff5e]")
NUMBER = re.compile(r"[-+−]?(\d[\d.,' \xa0\u202f]*|[.,]\d+)(e[-+]?\d+)?\s?%?", re.IGNORECASE | re.ASCII)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# With points, the day comes first everywhere. With slashes it may not, so that form is no date.
DATE_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.ASCII)
    for form in (
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)?",
        rf"{_YEAR}(?:[-_./](?P<month>\d\d?)(?:[-_./](?P<day>\d\d?))?)?",
    )
]


def by_value(column: Cells, convert: Callable[[str], Any], dtype: Any = object) -> Cells:
    """Convert a column, calling `convert` once for each distinct cell."""
    codes, distinct = pd.factorize(column.to_numpy(dtype=object))
    converted = np.fromiter(map(convert, distinct), dtype=dtype, count=len(distinct))
    return pd.Series(converted[codes], index=column.index, dtype=dtype, copy=False)


def plain(text: str) -> str:
    """With accents composed, invisible marks dropped, and no-break spaces and full-width letters made ordinary."""
    if text.isascii():
        return text
    text = LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]).strip("\u200b\ufeff"), text)
    return unicodedata.normalize("NFC", text)


def is_comment(start: str) -> bool:
    """Whether a line that starts with this cell is a comment."""
    return COMMENT.match(start) is not None


def trimmed(cell: str) -> str:
    """Without padding, or the `="…"` that keeps a spreadsheet from reading a cell as a number or date."""
    cell = cell.strip(PADDING)
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def text_or_none(cell: str) -> str | None:
    """None for a cell that is blank in any of the usual ways."""
    return None if cell in BLANKS else cell


def items(cell: str) -> list[str]:
    """The values of a cell that lists several."""
    return [item for part in re.split(r"[|,;]", cell) if (item := part.strip()) not in BLANKS]


def matches(column: Cells, pattern: str) -> Cells:
    """Which cells hold the pattern, whatever their case."""
    compiled = re.compile(pattern, re.IGNORECASE)
    return by_value(column, lambda cell: compiled.search(cell) is not None, bool)


def is_human(taxa: Cells) -> Cells:
    """Which cells name our species."""
    return matches(taxa, r"^(\w*tax(on|id):)?9[,. ]?606\b")


def looks_numeric(cell: str) -> bool:
    """Whether a cell is written as a number."""
    return NUMBER.fullmatch(cell) is not None


def numbers(column: Cells, file: str) -> Cells:
    """Floats, NaN where a cell is no finite number. A decimal comma is read as a point."""
    codes, distinct = pd.factorize(column.to_numpy(dtype=object))
    values = np.array(pd.to_numeric(distinct, errors="coerce"), dtype=float)
    unread = [position for position in np.flatnonzero(np.isnan(values)) if looks_numeric(distinct[position])]
    with_comma = [cell for position in unread if "," in (cell := distinct[position]) and "." not in cell]
    if with_comma and all(THOUSANDS.fullmatch(cell) for cell in with_comma):
        line = column.index[(column == with_comma[0]).to_numpy().argmax()]
        raise InputError(
            f"{file}, line {line}: the comma in {with_comma[0]!r} may mark decimals or thousands; "
            "write the number with a decimal point and no thousands separator."
        )
    values[unread] = [_spelled_number(distinct[position]) for position in unread]
    values[~np.isfinite(values)] = np.nan
    return pd.Series(values[codes], index=column.index, copy=False)


def _spelled_number(cell: str) -> float:
    cell = re.sub(r"['\s]", "", cell).replace("−", "-")
    grouping, decimal = (".", ",") if cell.rfind(",") > cell.rfind(".") else (",", ".")
    cell = cell.replace(grouping, "").replace(decimal, ".")
    try:
        return float(cell[:-1]) / 100 if cell.endswith("%") else float(cell)
    except ValueError:
        return np.nan


def whole_digits(cell: str) -> str | None:
    """The digits of a whole number, also as a spreadsheet writes it: `672.0`, `114,480`, `1 234`, `1e+05`."""
    if cell.isascii() and cell.isdigit():
        return cell if len(cell) <= 15 else None
    if power := re.fullmatch(r"([1-9])(?:\.(\d+))?([eE])\+(0?\d)", cell, re.ASCII):
        digits, length = power[1] + (power[2] or "").rstrip("0"), int(power[4]) + 1
        # R's `1e+05` is exact, but a spreadsheet's `1.14E+05` has lost its last digits.
        is_exact = power[3] == "e" or 1 + len(power[2] or "") >= length
        return digits.ljust(length, "0") if is_exact and len(digits) <= length else None
    match = re.fullmatch(r"(\d{1,15})[.,]00?|([1-9]\d{0,2}(?:[,.' \xa0\u202f]\d{3}){1,4})(?:[.,]00?)?", cell, re.ASCII)
    return re.sub(r"\D", "", match[1] or match[2]) if match else None


def date_in(text: str) -> str | None:
    """The first date in `text`, as YYYY-MM-DD, or None if it has none or an impossible one.

    A year or a month alone stands for its first day.
    """
    found = [match for form in DATE_FORMS if (match := form.search(text))]
    return _calendar_date(min(found, key=lambda match: match.start())) if found else None


def exact_date(text: str) -> str | None:
    """The same for a text that must be a date and nothing else."""
    return next((_calendar_date(match) for form in DATE_FORMS if (match := form.fullmatch(text.strip()))), None)


def _calendar_date(match: re.Match[str]) -> str | None:
    parts = match.groupdict()
    try:
        return datetime.date(*(int(parts.get(part) or 1) for part in ("year", "month", "day"))).isoformat()
    except ValueError:
        return None
