"""The one resolver of gene ids and symbols, for queries and loads alike."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from kg.loaders.ids.forms import Resolution, gene_id, uniprot_id
from kg.loaders.reading.cells import BLANKS, by_value, trimmed
from kg.loaders.reading.patterns import GENE
from kg.loaders.reading.report import InputError, Report

MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
# The symbol families that a spreadsheet turns into dates of a month, under their old and new names.
FAMILIES = {"MAR": ("MARCH", "MARC", "MARCHF", "MTARC"), "SEP": ("SEPT", "SEPTIN", "SEP")}
JOINT = "\x1f"  # between the cells of a row that names its gene in several columns
NAMESPACES = {"hprd": "HPRD", "hgnc": "HGNC", "omim": "OMIM"}
LOOKUP_ORDER = (*list(GENE)[:4], "omim", *list(GENE)[4:])
MIN_SHARE_OF_KNOWN_GENES = 0.2
SAMPLED_ROWS = 200
REMEMBERED_NAMES = 100_000
LONGEST_REMEMBERED_NAME = 40
MOUSE_SYMBOL = "MGI.SYMBOL:"  # the prefix of an orthologue's symbol among a gene's xrefs


class GeneIndex:
    """Looks genes up in `genes`, a list per property. Lists within a property are joined by `|`.

    An id decides first, then the approved symbol, then a previous symbol, then an alias. Unless the graph's genes
    are `closed`, a load may bring an Entrez id that the graph lacks.
    """

    def __init__(self, genes: Mapping[str, list[Any]], closed: bool = False) -> None:
        self.genes = genes
        self.closed = closed
        # A table names each gene in several columns or sets, and the next table names the same genes.
        self._remembered = lru_cache(REMEMBERED_NAMES)(self._resolve)

    @cached_property
    def position(self) -> dict[str, int]:
        """Each gene's number, by its id."""
        return {identifier: position for position, identifier in enumerate(self.genes["id"])}

    def label(self, position: int) -> str:
        """A gene's symbol, or else its id."""
        return str(self.genes["symbol"][position] or self.genes["id"][position])

    def resolve(self, given: str, namespace: str = "NCBIGene") -> Resolution:
        """The gene that an id or a symbol stands for. A bare number is in `namespace`."""
        is_short = len(given) <= LONGEST_REMEMBERED_NAME
        return self._remembered(given, namespace) if is_short else self._resolve(given, namespace)

    def _resolve(self, given: str, namespace: str) -> Resolution:
        found, how = self._look_up(trimmed(given).strip("'\"“”‘’"), namespace)
        return self._resolution(given, found, how)

    def candidates(self, given: str) -> list[str]:
        """The ids of all the genes that an ambiguous name may stand for."""
        return [self.genes["id"][position] for position in self._look_up(given, "NCBIGene")[0]]

    def _resolution(self, given: str, found: list[int], how: str) -> Resolution:
        if not found:
            return Resolution(given, "unknown")
        if len(found) > 1:
            choices = " or ".join(f"{self.label(at)} ({self.genes['id'][at]})" for at in found)
            return Resolution(given, "ambiguous", note=f"{how or 'a name'} of {choices}")
        return Resolution(given, "renamed" if how else "used", self.genes["id"][found[0]], self.label(found[0]), how)

    @cached_property
    def has_orthologues(self) -> bool:
        """Whether MGI's table of mouse genes has been loaded."""
        return any(MOUSE_SYMBOL in joined for joined in self.genes["xrefs"] if joined)

    def resolve_mouse(self, symbol: str) -> Resolution:
        """The human orthologue of a mouse gene, given by its symbol or MGI id."""
        found = self._by_id.get(symbol if symbol.startswith("MGI:") else MOUSE_SYMBOL + symbol, [])
        return self._resolution(symbol, found, "the mouse orthologue")

    def resolve_first(self, cells: Mapping[str, str]) -> Resolution:
        """The gene of a row that names it in several columns."""
        given = {column: cells[column] for column in LOOKUP_ORDER if cells.get(column, "") not in BLANKS}
        outcomes = []
        for column, text in given.items():
            outcome = self.resolve(text, NAMESPACES.get(column, "NCBIGene"))
            # A gene with another Entrez id is another gene, whatever symbol it bears.
            if outcome.usable and (column == "entrez" or not self._contradicts(given.get("entrez"), outcome)):
                return outcome
            outcomes.append(Resolution(text, "unknown") if outcome.usable else outcome)
        return min(outcomes, key=lambda outcome: outcome.status, default=Resolution("", "unknown"))

    def attach(self, frame: pd.DataFrame, report: Report, side: str = "", may_add: bool = True) -> pd.DataFrame:
        """Add the column `id<side>` with each row's gene, and drop the rows that have none."""
        self.check_ids_match_symbols(frame, report.file, side)
        columns = [column for column in LOOKUP_ORDER if column + side in frame]
        keys = frame[columns[0] + side]
        for column in columns[1:]:
            keys = keys + JOINT + frame[column + side]

        def find(key: str) -> str:
            outcome = self.resolve_first(dict(zip(columns, key.split(JOINT), strict=False)))
            if outcome.id is None and may_add and not self.closed and (new := _new_id(columns[0], key)):
                return new
            return outcome.id or outcome.status

        memory = self._found[(*columns, str(may_add))]
        frame = frame.assign(
            **{f"id{side}": by_value(keys, lambda key: memory.get(key) or memory.setdefault(key, find(key)))}
        )
        frame = frame.assign(_shown=keys)
        for status in ("ambiguous", "unknown"):
            failed = frame[f"id{side}"].to_numpy() == status
            if failed.any():
                shown = by_value(frame["_shown"], lambda key: key.replace(JOINT, " ").strip())
                frame = report.lose(frame, failed, f"{status} gene", shown)
        return frame.drop(columns="_shown")

    def directness(self, frame: pd.DataFrame) -> list[int]:
        """How each row of an attached frame found its gene: 0 by an id, 1 by its symbol, 2 by an older or other name.

        A symbol that has passed to another gene makes a second row for that gene, which must not displace its own.
        """
        columns = [column for column in LOOKUP_ORDER if column in frame]

        def of_row(gene: str, *cells: str) -> int:
            for column, cell in zip(columns, cells, strict=True):
                found = self.resolve(cell, NAMESPACES.get(column, "NCBIGene")) if cell not in BLANKS else None
                if found and found.id == gene:
                    return 2 if found.status == "renamed" else int(cell.upper() == str(found.name).upper())
            return 2

        return [of_row(*row) for row in frame[["id", *columns]].to_numpy().tolist()]

    def check_ids_match_symbols(self, frame: pd.DataFrame, file: str, side: str = "") -> None:
        """A column named gene_id may hold a table's own numbers, which would pass for Entrez ids."""
        if f"gene{side}" not in frame or f"symbol{side}" not in frame:
            return
        rows = frame[[f"gene{side}", f"symbol{side}"]].head(SAMPLED_ROWS).itertuples(name=None)
        found = [(line, *(self.resolve(cell) for cell in cells)) for line, *cells in rows if cells[0].isdigit()]
        known = [(line, by_id, by_symbol) for line, by_id, by_symbol in found if by_id.id and by_symbol.id]
        differing = [(line, by_id, by_symbol) for line, by_id, by_symbol in known if by_id.id != by_symbol.id]
        if 2 * len(differing) > len(known):
            line, by_id, by_symbol = differing[0]
            raise InputError(
                f"{file}, line {line}: Entrez id {by_id.given} is {by_id.name}, not {by_symbol.given}; "
                "remove the column of numbers, or that of symbols."
            )

    def check_mostly_known(self, ids: Collection[str], file: str) -> None:
        """Any number passes for a new Entrez id: a MIM number, or a mouse gene. Only a large graph can tell."""
        known = sum(identifier in self.position for identifier in ids)
        possible = min(len(ids), len(self.position))  # the graph may hold only the disease genes so far
        if len(self.position) > 1000 and len(ids) > 2 and known < MIN_SHARE_OF_KNOWN_GENES * possible:
            raise InputError(
                f"{file}: the numbers in a column of genes are mostly not Entrez ids of the graph's genes; "
                "is it the right kind of file, and human?"
            )

    @cached_property
    def _found(self) -> defaultdict[tuple[str, ...], dict[str, str]]:
        """Look-ups made for earlier chunks of a file."""
        return defaultdict(dict)

    @staticmethod
    def _contradicts(entrez: str | None, outcome: Resolution) -> bool:
        """MAF files write 0 for a gene whose Entrez id they lack."""
        return gene_id(entrez or "") not in (None, "NCBIGene:0") and str(outcome.id).startswith("NCBIGene:")

    def _look_up(self, text: str, namespace: str) -> tuple[list[int], str]:
        if identifier := gene_id(text, namespace):
            return ([self.position[identifier]] if identifier in self.position else self._by_id.get(identifier, [])), ""
        key = re.sub("[‐‑–−]", "-", text).upper()
        if found := self._by_symbol.get(key):
            # An older table may have left the symbol on another gene.
            dates = [self.genes["as_of"][at] or "" for at in found]
            return [at for at, date in zip(found, dates, strict=True) if date == max(dates)], ""
        if text in self.position:
            return [self.position[text]], ""
        if found := self._by_previous.get(key):
            return found, "a previous symbol"
        if (accession := uniprot_id(key)) and (found := self._by_id.get(accession)):
            return found, ""
        if found := self._by_alias.get(key):
            return found, "an alias"
        for names in (self._by_symbol, self._by_previous), (self._by_alias,):
            undamaged = {at for symbol in _symbols_behind_date(key) for index in names for at in index.get(symbol, [])}
            if undamaged:
                return sorted(undamaged), "a spreadsheet's date for the symbol"
        return [], ""

    def _index(self, *properties: str, upper: bool = True) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for name in properties:
            prefix = {"ensembl": "ENSEMBL:", "hprd": "HPRD:"}.get(name, "")
            for position, joined in enumerate(self.genes[name]):
                for key in (joined.upper() if upper else joined).split("|") if joined else ():
                    if position not in (found := index.setdefault(prefix + key, [])):
                        found.append(position)
        return index

    @cached_property
    def _by_symbol(self) -> dict[str, list[int]]:
        """Nearly every query needs this one, so it is built the quick way."""
        index: dict[str, list[int]] = {}
        for position, symbol in enumerate(self.genes["symbol"]):
            if symbol:
                index.setdefault(symbol.upper(), []).append(position)
        return index

    @cached_property
    def _by_previous(self) -> dict[str, list[int]]:
        return self._index("previous")

    @cached_property
    def _by_alias(self) -> dict[str, list[int]]:
        return self._index("aliases")

    @cached_property
    def _by_id(self) -> dict[str, list[int]]:
        return self._index("hgnc", "ensembl", "hprd", "xrefs", upper=False)


def _new_id(column: str, key: str) -> str | None:
    identifier = gene_id(key.split(JOINT)[0]) if column in ("entrez", "gene") else None
    return identifier if identifier and identifier.startswith("NCBIGene:") and identifier != "NCBIGene:0" else None


def _symbols_behind_date(text: str) -> Iterable[str]:
    """The symbols that a spreadsheet may have turned into this date: `9-SEP`, `SEP-09`, `2024-09-09`, `9/9/2024`."""
    readings: list[tuple[str, int]] = []
    if match := re.fullmatch(
        r"(\d\d?)[-. ]+([A-Z]{3})[A-Z]*(?:-\d\d|-\d{4})?|([A-Z]{3})[A-Z]*[-. ]+(\d\d?)", text, re.A
    ):
        readings = [(match[2] or match[3], int(match[1] or match[4]))]
    elif match := re.fullmatch(r"20(\d\d)-(0[1-9]|1[0-2])-(\d\d)(?:[ T].*)?", text, re.A):
        year, month, day = map(int, match.groups())
        readings = [(MONTHS[month - 1], number) for number in ([day, year] if day == 1 else [day])]
    elif match := re.fullmatch(r"(\d\d?)[/.](\d\d?)[/.](?:20)?\d\d", text, re.A):
        first, second = map(int, match.groups())
        readings = [(MONTHS[month - 1], day) for month, day in ((first, second), (second, first)) if 1 <= month <= 12]
    return (
        f"{family}{number}" for month, number in readings if month in MONTHS for family in FAMILIES.get(month, [month])
    )
