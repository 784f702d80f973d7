"""Tell which layout a table has, from its opening lines."""

import re
from collections.abc import Iterable, Sequence

from kg.loaders.reading.layout import Layout
from kg.loaders.reading.opening import MAX_TITLE_LINES, Opening, Shape
from kg.loaders.reading.report import InputError

MATCHED_CELLS = 200
# Headers that no id could be mistaken for, when a list has one that no layout names.
HEADER_WORDS = re.compile(r"(?i)(gene|protein|node|source|target|weight|score|symbol|disease|phenotype)s?([\W_]|\d?$)")


def recognise(opening: Opening, kind: str, layouts: Sequence[Layout]) -> Shape | None:
    """The file's shape if it is of this kind. A file that is plainly of another kind is refused."""
    if published := _first_fit(opening, (layout for layout in layouts if layout.publisher)):
        is_panel_as_gene_list = kind == "gene sets" and "grade" in published.positions
        if not is_panel_as_gene_list:
            return _unless_another_kind(opening, published, kind)
    _refuse_incomplete(opening, kind, layouts)
    plain = [layout for layout in layouts if not layout.publisher]
    if kind == "gene sets":
        return _gmt(opening, plain)
    return _by_plain_header(opening, kind, plain) or _by_plain_rows(opening, kind, plain)


def _gmt(opening: Opening, layouts: list[Layout]) -> Shape | None:
    """Any other table may hold gene sets too, and is judged by its cells instead."""
    shape = _first_fit(opening, (layout for layout in layouts if "gene sets" in layout.kinds))
    if shape is None or shape.layout.file_name:
        return shape
    has_header = any("\t" in opening.lines[number] for number in opening.titles(shape))
    return shape if shape.separator == "\t" and not has_header else None


def _by_plain_header(opening: Opening, kind: str, layouts: list[Layout]) -> Shape | None:
    headed = [layout for layout in layouts if layout.columns]
    wanted = _first_fit(opening, (layout for layout in headed if kind in layout.kinds))
    other = _first_fit(opening, (layout for layout in headed if kind not in layout.kinds))
    if wanted and not (other and _is_only_part(wanted, other, kind)):
        return wanted
    if other and len(other.positions) > 1:
        return _unless_another_kind(opening, other, kind)
    return None


def _is_only_part(wanted: Shape, other: Shape, kind: str) -> bool:
    """A table of pairs or of patients also has columns that would pass for a table of genes or of phenotypes."""
    if "name" in wanted.positions:
        return False
    other_kind = other.layout.kinds[0]
    holds_pairs = other_kind in ("interactions", "similarity", "associations")
    return (other_kind == "cases" and "gene" in other.positions) or (holds_pairs and kind in ("genes", "phenotypes"))


def _by_plain_rows(opening: Opening, kind: str, layouts: list[Layout]) -> Shape | None:
    wanted = _first_fit(opening, (layout for layout in layouts if layout.row and kind in layout.kinds))
    is_certain = wanted and (wanted.layout.is_telling or wanted.layout.file_name)
    if is_certain or len(opening.row_lines) <= 1:
        return wanted
    telling = _first_fit(opening, (layout for layout in layouts if layout.is_telling))
    return _unless_another_kind(opening, telling, kind) if telling else wanted


def _refuse_incomplete(opening: Opening, kind: str, layouts: Sequence[Layout]) -> None:
    """Read as a plain table, such a file would give genes' MIM numbers as diseases, or row ids as genes."""
    for layout in (layout for layout in layouts if layout.kinds[:1] == (kind,)):
        for header in opening.headers:
            if missing := layout.lacks(header.names):
                raise InputError(
                    f"{opening.file}, line {header.line + 1}: this looks like {layout.name} without its column of "
                    f"{missing}; give the file as it was published."
                )


def _unless_another_kind(opening: Opening, shape: Shape, kind: str) -> Shape:
    layout = shape.layout
    if kind not in layout.kinds:
        holds = f", which holds {layout.kinds[0]}, not {kind}" if layout.kinds else ""
        hint = "; if it is not, give its columns a header" if layout.is_telling else ""
        raise InputError(f"{opening.file} looks like {layout.name}{holds}{hint}.")
    return shape


def _first_fit(opening: Opening, layouts: Iterable[Layout]) -> Shape | None:
    for layout in layouts:
        if re.search(layout.file_name, opening.file, re.IGNORECASE):
            shape = _fit_header(opening, layout) if layout.columns else _fit_rows(opening, layout)
            if shape:
                return shape
    return None


def _fit_header(opening: Opening, layout: Layout) -> Shape | None:
    for header in opening.headers:
        names = opening.column_names(header)
        if positions := layout.locate(names):
            repeated = [names[at] for at in positions.values() if names[at] and names.count(names[at]) > 1]
            if repeated:
                raise InputError(f"{opening.file}, line {header.line + 1}: two columns are named {repeated[0]!r}.")
            return Shape(layout, header.separator, header.line + 1, positions, len(names))
    return None


def _fit_rows(opening: Opening, layout: Layout) -> Shape | None:
    """With the separator under which most rows match the layout's pattern."""
    pattern = re.compile(layout.row, re.IGNORECASE)
    best, most_matches = None, 0
    for separator, rows in opening.rows.items():
        matches = [bool(pattern.fullmatch("\t".join(row.cells[:MATCHED_CELLS]))) for row in rows]
        if not any(matches[:MAX_TITLE_LINES]):
            continue
        first = matches.index(True)
        if layout.positions and (separator == " " or not layout.publisher):
            first = _after_titles([row.cells for row in rows], first)
        count = sum(matches[first:])
        # GISTIC's table is known by its first rows alone.
        is_enough = 2 * count > len(rows) - first or layout.publisher == "GISTIC"
        # Spaces cut anything into cells, so they must do better by as many rows as they pass over.
        handicap = first if separator == " " and best else 0
        if is_enough and count > most_matches + handicap:
            best, most_matches = Shape(layout, separator, rows[first].line, dict(layout.positions)), count
            if separator == "\t" and all("\t" in opening.lines[row.line] for row in rows[first:]):
                break  # where every row has tabs, any other mark is part of its cell
    return best


def _after_titles(rows: list[list[str]], first: int) -> int:
    """Pass over leading lines that a loose row pattern accepts: a title in words, or a header that we don't know."""
    usual_width = len(rows[(first + len(rows)) // 2])
    while first < min(len(rows) - 1, MAX_TITLE_LINES):
        cells = rows[first]
        is_title = len(cells) != usual_width and sum(cell.isalpha() and not cell.isupper() for cell in cells) > 1
        is_header = sum(bool(HEADER_WORDS.match(cell)) for cell in cells) > 1
        if not is_title and not is_header:
            break
        first += 1
    return first
