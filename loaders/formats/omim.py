"""OMIM's files, and NCBI's mim2gene_medgen, which is derived from them."""

import re

import pandas as pd

from kg.loaders.formats.plain import POSITIONS
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import BLANKS, by_value, matches
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.patterns import (
    CELL,
    GENE,
    MIM,
    REST,
)
from kg.loaders.reading.report import Report
from kg.loaders.reading.table import Table

MAPPING_KEY = re.compile(r"\(([1-4])\)")
MOLECULAR_BASIS_KNOWN = "3"


def _entry_pairs(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """A row per entry of the form `{Name}, 615349 (3), Inheritance`. genemap2 joins a gene's entries by `;`."""
    report, cells = table.report, table.read()
    cells = report.skip(cells, cells["entries"] == "", "a gene without a phenotype")
    listed = cells.assign(entry=by_value(cells["entries"], _split_entries)).explode("entry")
    report.rows += len(listed) - len(cells)
    parts = pd.DataFrame(map(_entry_parts, listed["entry"]), columns=["name", "phenotype", "key"], dtype=object)
    rows = listed.assign(**{name: parts[name].set_axis(listed.index) for name in ("name", "phenotype", "key")})
    rows = report.lose(rows, rows["key"] == "", "no mapping key such as (3)", rows["entry"])
    rows = report.skip(rows, rows["phenotype"] == "", "no phenotype number")
    rows = report.skip(rows, rows["key"] != MOLECULAR_BASIS_KNOWN, "the mapping key is not 3")
    if "symbols" in rows:
        rows = _with_symbols(rows, report, genes)
    names = by_value(rows["name"], lambda name: name.lstrip("?{[ ").rstrip("}], "))
    return rows.assign(kind=by_value(rows["name"], _kind_of_marks), name=names)


def _medgen_pairs(table: Table, genes: GeneIndex) -> pd.DataFrame:
    report, cells = table.report, table.read()
    cells = report.skip(cells, ~matches(cells["type"], "^phenotype$"), "not a phenotype")
    cells = report.skip(cells, cells["entrez"].isin(BLANKS), "a phenotype without a gene")
    kinds = by_value(cells["comment"], _kind_of_comment) if "comment" in cells else "established"
    return cells.assign(phenotype=cells["key"], kind=kinds)


def _split_entries(cell: str) -> list[str]:
    """A name may hold a semicolon itself, so only one after a mapping key ends an entry."""
    entries: list[list[str]] = [[]]
    for part in cell.split(";"):
        entries[-1].append(part)
        if MAPPING_KEY.search(part):
            entries.append([])
    return [entry for parts in entries if (entry := ";".join(parts).strip())] or [cell]


def _entry_parts(entry: str) -> tuple[str, str, str]:
    """The name, the MIM number and the mapping key, which is the last: a name may hold a `(1)` of its own."""
    keys = list(MAPPING_KEY.finditer(entry))
    if not keys:
        return entry, "", ""
    name = entry[: keys[-1].start()].rstrip(", ")
    if re.search(r"\b\d{6}$", name[-7:]):
        return name[:-6], name[-6:], keys[-1][1]
    return name, "", keys[-1][1]


def _with_symbols(rows: pd.DataFrame, report: Report, genes: GeneIndex) -> pd.DataFrame:
    """Add a row's first symbol, for when its MIM number finds no gene. A gene with another MIM number is another gene.

    Where most of the graph's genes have their MIM number, the number alone decides.
    """
    numbered = ["OMIM:" in (xrefs or "") for xrefs in genes.genes["xrefs"]]
    if 2 * sum(numbered) > len(numbered):
        return rows
    if not any(numbered):
        report.note("genes are matched by symbol, which misses renamed ones: load OMIM's mim2gene as mappings first")

    def first_symbol(listed: str) -> str:
        symbol = listed.split(",")[0].strip()
        found = genes.resolve(symbol).id
        return "" if found and numbered[genes.position[found]] else symbol

    return rows.assign(symbol=by_value(rows["symbols"], first_symbol))


def _kind_of_marks(name: str) -> str:
    marks = name[: len(name) - len(name.lstrip("?{[ "))]
    named = (("[", "nondisease"), ("?", "provisional"), ("{", "susceptibility"))
    kind = next((kind for mark, kind in named if mark in marks), "established")
    return "modifier" if kind in ("established", "susceptibility") and "modifier" in name.lower() else kind


def _kind_of_comment(comment: str) -> str:
    named = (
        ("nondisease", "nondisease"),
        ("question", "provisional"),
        ("modifier", "modifier"),
        ("susceptibility", "susceptibility"),
    )
    return next((kind for word, kind in named if word in comment.lower()), "established")


MIM2GENE = Layout(
    "OMIM's mim2gene",
    ("mappings", "genes"),
    "OMIM",
    {"key": "mimnumber", "type": "mimentrytype.* type", **{column: GENE[column] for column in ("entrez", "symbol")}},
    ("key", "type", "entrez", "symbol"),
)
MIM_TITLES = Layout(
    "OMIM's mimTitles",
    ("phenotypes",),
    "OMIM",
    row=r"(Asterisk|Plus|Number Sign|Percent|NULL|Caret)\t\d{6}\t.+",
    positions={"prefix": 0, "phenotype": 1, "name": 2},
)
# By its header, it would otherwise pass for a plain table whose phenotypes are the genes' MIM numbers.
MORBIDMAP = Layout(
    "OMIM's morbidmap",
    ("associations",),
    "OMIM",
    {"entries": "phenotype", "symbols": "gene.*symbols", "omim": "mimnumber", "band": "cytolocation"},
    ("entries", "symbols", "omim", "band"),
    converters={"associations": _entry_pairs},
)
HEADLESS_MORBIDMAP = Layout(
    "OMIM's morbidmap",
    ("associations",),
    "OMIM",
    row=rf"(?=[^\t]+\([1-4]\)){CELL}\t[^\t]+\t{MIM}{REST}",
    positions={"entries": 0, "symbols": 1, "omim": 2},
    converters={"associations": _entry_pairs},
)
GENEMAP2 = Layout(
    "OMIM's genemap2",
    ("associations", "positions"),
    "OMIM",
    {
        **{column: POSITIONS.columns[column] for column in ("entrez", "ensembl", "chromosome", "start", "end")},
        "omim": "mimnumber",
        "symbol": "approved(gene)?symbol",
        "entries": "phenotypes",
    },
    ("omim", "entries", "entrez symbol"),
    marks=("mimnumber", "cytolocation"),
    converters={"associations": _entry_pairs},
)
MIM2GENE_MEDGEN = Layout(
    "NCBI's mim2gene_medgen",
    ("associations", "mappings"),
    "OMIM",
    {"key": "mimnumber", "entrez": "geneid", "type": "type", "medgen": "medgencui", "comment": "comment"},
    ("key", "entrez", "type", "medgen"),
    marks=("mimnumber", "medgencui"),
    converters={"associations": _medgen_pairs},
)
