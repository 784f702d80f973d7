"""Associations that curators have graded: GenCC, ClinGen, G2P, PanelApp, and plain tables in their words."""

import re

import pandas as pd

from kg.loaders.association_kinds import UNSUPPORTED
from kg.loaders.ids.forms import phenotype_id
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import BLANKS, Cells, by_value, matches
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.table import Table

# The first that fits decides.
KIND_OF_GRADE = {
    r"disputed|refuted|no known|no reported|\bred\b|\bgr[ae]y\b|no list": UNSUPPORTED,
    r"limited|possible|amber|animal model": "provisional",
    r"definitive|strong|moderate|supportive|confirmed|probable|green|both .. and if": "established",
}
PANELAPP_COLOURS = {"0": "grey", "1": "red", "2": "amber", "3": "green", "4": "green"}
DISEASE_IN_TEXT = re.compile(r"(?i)\b(?:MONDO[:_ ]*\d{7}|ORPHA(?:NET)?[:_ ]*\d+|(?:O?MIM[:#_ ]*)?[1-6]\d{5})\b")


def kind_of_grade(grade: str) -> str | None:
    """The kind of association that a curator's grade amounts to, if it is a grade."""
    return next((kind for words, kind in KIND_OF_GRADE.items() if re.search(words, grade, re.IGNORECASE)), None)


def are_grades(cells: Cells) -> bool:
    """Whether a column holds grades, whatever its header."""
    return bool(by_value(cells, lambda cell: kind_of_grade(cell) is not None, bool).mean() > 0.5)


def with_kinds(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with the `kind` of their `grade`. A grade that we do not know vouches for nothing."""
    return rows.assign(kind=by_value(rows["grade"], lambda grade: kind_of_grade(grade) or "provisional"))


def with_colours(rows: pd.DataFrame) -> pd.DataFrame:
    """PanelApp writes its colours as numbers."""
    return rows.assign(grade=by_value(rows["grade"], lambda status: PANELAPP_COLOURS.get(status, status)))


def _curated_pairs(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """Rows that name their disease by an OMIM or Orphanet id, or else by Mondo's."""
    report, cells = table.report, table.read()
    given = cells.reindex(columns=["phenotype", "mondo"], fill_value="")
    has_own_id = by_value(given["phenotype"], lambda cell: phenotype_id(cell) is not None, bool)
    cells = cells.assign(phenotype=given["phenotype"].where(has_own_id, given["mondo"]))
    return report.skip(cells, cells["phenotype"].isin(BLANKS), "no disease id")


def _panel_pairs(table: Table, genes: GeneIndex) -> pd.DataFrame:
    """A row for each disease id among a gene's phenotypes. The column `Omim` holds the gene's own number."""
    report, cells = table.report, table.read()
    if "panel" in cells:  # no panel is another's next release
        table.publisher = f"PanelApp {cells['panel'].iloc[0]}"[:100].strip()
    if "entity" in cells:
        cells = report.skip(cells, matches(cells["entity"], "^region$"), "a region")
    ids = by_value(cells["phenotypes"], _disease_ids)
    rows = cells.assign(phenotype=ids).explode("phenotype")
    report.rows += len(rows) - len(cells)
    return with_colours(report.skip(rows, rows["phenotype"].isna(), "no disease id"))


def _disease_ids(text: str) -> list[str]:
    return [found for written in DISEASE_IN_TEXT.findall(text) if (found := phenotype_id(written))]


GENCC = Layout(
    "GenCC's submissions",
    ("associations",),
    "GenCC",
    {
        "hgnc": "genecurie",
        "symbol": "genesymbol",
        "mondo": "diseasecurie",
        "phenotype": "diseaseoriginalcurie",
        "name": "diseasetitle",
        "grade": "classificationtitle",
    },
    ("hgnc", "mondo", "phenotype", "grade"),
    marks=("diseaseoriginalcurie",),
    converters={"associations": _curated_pairs},
)
CLINGEN = Layout(
    "ClinGen's gene-disease validity",
    ("associations",),
    "ClinGen",
    {
        "hgnc": "geneidhgnc",
        "symbol": "genesymbol",
        "phenotype": "diseaseidmondo",
        "name": "diseaselabel",
        "grade": "classification",
    },
    ("hgnc", "phenotype", "grade"),
    marks=("geneidhgnc", "diseaseidmondo"),
    converters={"associations": _curated_pairs},
)
G2P = Layout(
    "a G2P panel",
    ("associations",),
    "G2P",
    {
        "hgnc": "hgncid",
        "symbol": "genesymbol",
        "phenotype": "diseasemim",
        "mondo": "diseasemondo diseaseontology",
        "name": "diseasename",
        "requirement": "allelicrequirement",
        "grade": "confidence(category)? dddcategory",
    },
    ("symbol", "phenotype mondo", "requirement", "grade"),
    marks=("diseasemim", "allelicrequirement"),
    converters={"associations": _curated_pairs},
)
PANELAPP = Layout(
    "a PanelApp panel",
    ("associations",),
    "PanelApp",
    {
        "hgnc": "hgnc",
        "symbol": "genesymbol",
        "entity": "entitytype",
        "panel": "level4",
        "phenotypes": "phenotypes",
        "grade": "gelstatus",
    },
    ("symbol", "phenotypes", "grade"),
    converters={"associations": _panel_pairs},
)
