"""gnomAD's constraint of each gene."""

import pandas as pd

from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import matches, numbers
from kg.loaders.reading.layout import Layout
from kg.loaders.reading.profile_rows import ProfileRows
from kg.loaders.reading.table import Table

CONSTRAINT = ("loeuf", "pli", "missense_z", "expected_missense")


def _constraint(table: Table, genes: GeneIndex) -> ProfileRows:
    cells = table.read()
    if "canonical" in cells:
        cells = table.report.skip(cells, ~matches(cells["canonical"], "^(true|1)$"), "not the canonical transcript")
    values = pd.DataFrame({name: numbers(cells[name], table.source.name) for name in CONSTRAINT})
    return ProfileRows("constraint", cells, values, size=values["expected_missense"])


GNOMAD = Layout(
    "gnomAD's constraint",
    ("profiles",),
    "gnomAD",
    {
        "gene": "geneid",
        "symbol": "gene",
        "canonical": "canonical",
        "loeuf": "oelofupper lofoeciupper",
        "pli": "(lof)?pli",
        "missense_z": "misz(score)?",
        "expected_missense": "expmis misexp",
    },
    ("symbol", "loeuf", "pli", "missense_z", "expected_missense"),
    converters={"profiles": _constraint},
)
