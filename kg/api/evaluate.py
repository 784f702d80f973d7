"""Measure the methods on the loaded graph. Each protocol gives a row for every method that applies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from kg.analytics.evaluation import gene_sets, genes
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import GeneRanker, PhenotypeRanker
from kg.api.evaluation import Evaluation
from kg.api.operation import operation
from kg.assembly.discoveries import Split
from kg.assembly.positions import gene_places
from kg.errors import KgError
from kg.names import listed
from kg.store.store import Store

TO_PHENOTYPES, TO_GENES = "phenotypes", "genes"
CONTROL_SIZE = 2000


@operation
def leave_one_out(store: Store, /, *, release: str | None = None, **options: Any) -> pd.DataFrame:
    """Query each disease with its own genes, with every association of those genes removed.

    All protocols take `method` (one or several), `network`, `similarity`, the methods' parameters, `grid`, `seed`,
    and the paths `ranks` (a TSV of each case) and `report` (HTML).
    """
    evaluation = Evaluation.of(store, options)
    selection = evaluation.select(release)

    def run(knowledge: Knowledge, build: Callable[[Knowledge], PhenotypeRanker]) -> pd.DataFrame:
        return evaluation.rank_targets(build(knowledge), gene_sets.known_sets(knowledge), hide_own=True)

    for method in evaluation.methods(PhenotypeRanker, selection):
        if method.can_hide:
            evaluation.measure(method, selection, {"direction": TO_PHENOTYPES}, run)
    return evaluation.finish("Leave-one-out", selection)


@operation
def cross_validate(
    store: Store,
    /,
    *,
    release: str | None = None,
    folds: int = 10,
    control: str | Sequence[str] = "genome",
    control_size: int = CONTROL_SIZE,
    noise: float = 0.0,
    rank_known: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Hide a fold of the associations at a time, and rank each hidden gene against each `control`.

    `noise` adds rows with Gaussian noise of that deviation. `rank_known` lets the disease's other genes compete.
    """
    evaluation = Evaluation.of(store, options)
    selection = evaluation.select(release)
    if not 0 <= noise <= 10:
        raise KgError("The noise must lie between 0 and 10.")
    for against in _controls(evaluation, control, control_size):
        for deviation in dict.fromkeys([0.0, noise]):

            def run(
                knowledge: Knowledge,
                build: Callable[[Knowledge], GeneRanker],
                against: genes.Control = against,
                deviation: float = deviation,
            ) -> pd.DataFrame:
                known = genes.with_noise(knowledge, deviation, evaluation.seed) if deviation else knowledge
                return genes.cross_validate(known, build, against, folds, rank_known)

            labels = {"direction": TO_GENES, "control": against.name, **({"noise": deviation} if noise else {})}
            for method in evaluation.methods(GeneRanker, selection):
                evaluation.measure(method, selection, labels, run)
    return evaluation.finish(f"{folds}-fold cross-validation", selection)


@operation
def time_split(
    store: Store,
    /,
    old: str,
    new: str,
    *,
    direction: str | None = None,
    control: str | Sequence[str] = "genome",
    control_size: int = CONTROL_SIZE,
    all_phenotypes: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Know only release `old`, and find what `new` added: `direction` is "phenotypes", "genes", or by default both.

    The cases are OMIM's phenotypes, unless there are none or `all_phenotypes` is set.
    """
    evaluation = Evaluation.of(store, options)
    selection = replace(evaluation.select(old), current=False)
    if direction not in (None, TO_PHENOTYPES, TO_GENES):
        raise KgError(f"The direction is {TO_PHENOTYPES} or {TO_GENES}, not {direction!r}.")
    split = Split(evaluation.snapshot, selection, new, all_phenotypes)

    def to_phenotypes(knowledge: Knowledge, build: Callable[[Knowledge], PhenotypeRanker]) -> pd.DataFrame:
        return evaluation.rank_targets(build(split.with_new_phenotypes(knowledge)), split.first_genes, hide_own=False)

    for ranker in evaluation.methods(PhenotypeRanker, selection) if direction != TO_GENES and split.first_genes else ():
        evaluation.measure(ranker, selection, {"direction": TO_PHENOTYPES}, to_phenotypes)
    for against in _controls(evaluation, control, control_size) if direction != TO_PHENOTYPES else ():

        def to_genes(
            knowledge: Knowledge, build: Callable[[Knowledge], GeneRanker], against: genes.Control = against
        ) -> pd.DataFrame:
            method, negatives = build(knowledge), against.negatives(knowledge)
            ranks = [
                genes.rank_hidden_genes(method, cases.queries, cases.genes, negatives, cases.known, cases.rows)
                for cases in split.gene_cases(knowledge)
            ]
            return split.pairs.join(pd.concat(ranks))

        for method in evaluation.methods(GeneRanker, selection):
            evaluation.measure(method, selection, {"direction": TO_GENES, "control": against.name}, to_genes)
    return evaluation.finish(f"Time split, {old} → {new}", selection)


def _controls(evaluation: Evaluation, names: str | Sequence[str], size: int) -> list[genes.Control]:
    if size != CONTROL_SIZE and "random" not in listed(names):
        raise KgError("--control-size bears on the random control: add --control random.")
    places = gene_places(evaluation.snapshot)
    return [genes.Control(name, size, places, evaluation.seed) for name in listed(names)]
