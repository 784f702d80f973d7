"""Phenotype similarity: pair lists, SIF and MimMiner's matrix."""

import pandas as pd

from kg.loaders.formats.mimminer import MIMMINER, matrix_pairs
from kg.loaders.formats.registry import open_table
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.reading.edges import EdgeCollector, sif_pairs, with_weights
from kg.loaders.reading.report import Parsed
from kg.loaders.reading.source import Source


def read_similarity(source: Source, phenotypes: PhenotypeIndex, min_score: float | None = None) -> Parsed:
    """The columns `a`, `b` and `weight`, a row per pair."""
    table = open_table(source, "similarity")
    report = table.report
    collector = EdgeCollector(report)

    def prepare(chunk: pd.DataFrame) -> pd.DataFrame:
        chunk = report.lose(chunk, chunk["weight"] > 1 + 1e-6, "a similarity above 1", chunk["weight"])
        chunk = report.skip(chunk, chunk["weight"] < (min_score or 0), f"a similarity under {min_score}")
        for side in ("_a", "_b"):
            chunk = phenotypes.attach(chunk, report, side)
        return collector.compact(chunk, "phenotype_a", "phenotype_b")

    if table.layout is MIMMINER:
        compacted = prepare(matrix_pairs(table, min_score))
    elif not table.columns:
        compacted = prepare(with_weights(sif_pairs(table, "phenotype"), report))
    else:
        compacted = table.read(lambda chunk: prepare(with_weights(chunk, report)))
    return Parsed(collector.edges(compacted), report)
