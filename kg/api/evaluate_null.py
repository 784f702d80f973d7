"""Measure how often a ranking finds something in gene sets that hold nothing."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from kg.api.operation import File, operation
from kg.api.queries import read_sets, reading_options
from kg.api.rank_sets import disease_ranker, function_ranker
from kg.api.set_rankings import Shown
from kg.assembly.positions import gene_places
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.gene_sets import GeneSet, GeneSets
from kg.progress import step
from kg.store.snapshot import Snapshot
from kg.store.store import Store

WINDOWS, GENES_IN_A_WINDOW = 5, 40
SMALL_SETS = (5, 50)
LARGE_SHARE = 0.15  # of the genome
EXPRESSED_SHARE = 0.1  # of the tested genes, drawn from the more expressed half


@operation
def evaluate_null(
    store: Store,
    /,
    file: File | None = None,
    *,
    sets: int = 100,
    method: str | None = None,
    functions: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """For each kind of random set: how many have any row at an FDR of 0.05, and how many share their first row.

    `file` is a whole table of results, which adds sets drawn from its tested genes.
    """
    if not 1 <= sets <= 10_000 or seed < 0:
        raise KgError("The sets must number from 1 to 10,000, and the seed must be 0 or more.")
    snapshot, shown, rows = store.snapshot(), Shown.of(1, None, True, None), []
    for kind, drawn in _random_sets(snapshot, file, sets, np.random.default_rng(seed)):
        if functions:
            ranker = function_ranker(snapshot, snapshot.catalog.select(needs_phenotypes=False), method, {}, shown)
        else:
            ranker = disease_ranker(snapshot, snapshot.catalog.select(), method, {}, shown)
        with step(f"Ranking {sets:,} {kind}"):
            rankings = list(ranker.rank(GeneSets(drawn, [], None, []), None, Feedback(is_quiet=True)))
        firsts = Counter(ranking.rows[0]["name"] for ranking in rankings if ranking.rows)
        name, count = firsts.most_common(1)[0] if firsts else (None, 0)
        with_a_hit = sum(bool(ranking.significant) for ranking in rankings)
        rows.append((ranker.method.name, kind, sets, with_a_hit, name, count))
    return pd.DataFrame(rows, columns=["method", "null", "sets", "with_a_hit", "commonest_first", "times_first"])


def _random_sets(
    snapshot: Snapshot, file: File | None, count: int, random: np.random.Generator
) -> Iterator[tuple[str, list[GeneSet]]]:
    table = snapshot.nodes("Gene")
    coding = [gene for gene, kind in zip(table["id"], table["type"], strict=True) if kind in ("protein-coding", None)]

    def drawn(genes: list[str], weights: list[float], **study: Any) -> list[GeneSet]:
        choices = (random.choice(len(genes), len(weights), replace=False) for _ in range(count))
        return [
            GeneSet(str(number), {genes[at]: weight for at, weight in zip(chosen, weights, strict=True)}, **study)
            for number, chosen in enumerate(choices)
        ]

    yield "large random sets", drawn(coding, [1.0] * int(LARGE_SHARE * len(coding) + 1))
    with_disease = sorted({table["id"][gene] for gene in snapshot.associations()["gene"].tolist()})
    for size in (size for size in SMALL_SETS if size < len(with_disease) / 2):
        yield f"{size} random disease genes", drawn(with_disease, [1.0] * size)
    places = gene_places(snapshot)
    in_order = sorted((gene for gene in coding if gene in places), key=places.__getitem__)
    if len(in_order) > WINDOWS * GENES_IN_A_WINDOW:
        starts = random.integers(len(in_order) - GENES_IN_A_WINDOW, size=(count, WINDOWS))
        windows = [
            {gene: 1.0 for start in row for gene in in_order[start : start + GENES_IN_A_WINDOW]} for row in starts
        ]
        yield "windows of neighbours", [GeneSet(str(number), weights) for number, weights in enumerate(windows)]
    if file is not None:
        study = read_sets(snapshot, Feedback(), None, file, reading_options()).sets[0]
        if study.tested is None:
            raise KgError("The table must have the rows that are not significant too, with their p-values.")
        levels = study.tested.levels
        yield "shuffled tables", drawn(list(levels), list(study.weights.values()), tested=study.tested)
        if study.tested.level_name:
            median = np.nanmedian(list(levels.values()))
            expressed = [gene for gene, level in levels.items() if level >= median]
            weights = [1.0] * int(EXPRESSED_SHARE * len(levels))
            yield "expressed genes", drawn(expressed, weights, tested=study.tested)
            yield "expressed genes, without their background", drawn(expressed, weights)
