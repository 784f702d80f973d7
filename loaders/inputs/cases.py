"""Tables of solved cases."""

from functools import cache

import pandas as pd

from kg.loaders.formats.registry import open_table
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.typed_terms import read_typed_terms
from kg.loaders.reading.cells import BLANKS, by_value, items
from kg.loaders.reading.report import Parsed
from kg.loaders.reading.source import Source


def read_cases(source: Source, genes: GeneIndex, terms: TermIndex) -> Parsed:
    """The columns `case`, `gene`, `symptoms` and `decoys`. A gene that the graph lacks is None: its case is a miss."""
    table = open_table(source, "cases")
    report, cells = table.report, table.read()
    cells = report.lose(cells, cells["gene"].isin(BLANKS), "no causal gene", cells.iloc[:, 0])
    cells = cells.assign(symptoms=by_value(cells["terms"], lambda cell: read_typed_terms(cell, terms)))
    cells = report.lose(cells, [not symptoms.present for symptoms in cells["symptoms"]], "no terms", cells.iloc[:, 0])
    find = cache(lambda text: genes.resolve(text).id)
    frame = pd.DataFrame(
        {
            "case": cells["case"] if "case" in cells else cells.index.astype(str),
            "gene": by_value(cells["gene"], find),
            "symptoms": cells["symptoms"],
            "decoys": by_value(cells["decoys"], lambda cell: [find(text) or text for text in items(cell)])
            if "decoys" in cells
            else None,
        }
    )
    if len(missed := cells["gene"][frame["gene"].isna()]):
        report.note(f"{len(missed):,} causal genes are not in the graph (line {missed.index[0]}: {missed.iloc[0]!r})")
    return Parsed(frame, report)
