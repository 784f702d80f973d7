"""Fit `learned` to the graph's own releases."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from analytics.arrays import Array
from analytics.evaluation.gene_sets import query_matrix
from analytics.evidence import KINDS
from analytics.knowledge import Knowledge
from analytics.learning import training
from analytics.learning.features import Features
from analytics.learning.model import Model
from kg.api.operation import operation
from kg.errors import KgError
from kg.names import listed
from kg.progress import log, step
from kg.store import matrices
from kg.store.database import Transaction
from kg.store.discoveries import Split
from kg.store.snapshot import Snapshot
from kg.store.store import Store

# Orphanet often adds a pair that has long been known, which teaches less about discoveries than OMIM's do.
WEIGHT_OUTSIDE_OMIM = 0.3
FEWEST_CASES = 10


@operation
def train(store: Store, /, *, through: str | None = None, without: str | Iterable[str] = ()) -> pd.DataFrame:
    """Learn from what each release added to its source's last, up to release `through`, and store the weights.

    From then on `learned` uses them for that release and later ones. `without` leaves out kinds of evidence.
    """
    with store.writing() as snapshot:
        model = fitted(snapshot, through, listed(without))

        def write(transaction: Transaction) -> None:
            transaction.rows("graph.save_model", name=model.through, weights=model.to_json())
            transaction.rows("graph.publish", settings={})

        store.database.write(write)
    log.info("Trained on %s discoveries up to %s", f"{model.cases:,}", model.through)
    rows = [(name, *pair, model.phenotypes.get(name)) for name, pair in model.genes.items()]
    frame = pd.DataFrame(rows, columns=["feature", "gene_without_disease", "gene_with_disease", "gene_set"])
    frame.attrs = {"through": model.through, "cases": model.cases}
    return frame


@operation
def forget_training(store: Store, /) -> None:
    """Remove the graph's own weights, so that `learned` uses those that ship with the product."""
    with store.writing():
        store.database.run("graph.delete_models", since="", trained_after=0)


def fitted(snapshot: Snapshot, through: str | None, without: Collection[str]) -> Model:
    if unknown := set(without) - set(KINDS):
        raise KgError(f"There is no kind of evidence {min(unknown)!r}: choose from {', '.join(KINDS)}.")
    catalog = snapshot.catalog
    releases = [release for release in catalog.up_to(through) if release.content]
    sources = dict.fromkeys(release.source for release in releases)
    steps = [pair for source in sources for pair in pairwise(one for one in releases if one.source == source)]
    # Weights are known by their date, so with equal dates they could be tested on their own cases.
    if not (steps := [(old, new) for old, new in steps if old.date < new.date]):
        raise KgError("Training needs two releases of one source, with different dates: load an older one.")
    gene_cases: list[training.Case] = []
    set_cases: list[training.Case] = []
    for old, new in steps:
        with step(f"Collecting the discoveries of {old.name} → {new.name}"):
            try:
                selection = replace(catalog.select(release=old.name), current=False)
                split = Split(snapshot, selection, new.name, all_phenotypes=True)
            except KgError as error:
                log.warning("  This step is left out. %s", error)
                continue
            knowledge = matrices.knowledge(snapshot, selection, wide=True)
            features, weights = _features(knowledge), _weights(split.pairs["phenotype"])
            names = [name for name in features.names if not any(kind in name for kind in without)]
            gene_cases += training.gene_cases(features, names, *split.gene_cases(knowledge), weights)
            wider, sets = split.with_new_phenotypes(knowledge), split.first_genes
            targets = np.array([wider.phenotype_position.get(case.phenotype, -1) for case in sets], int)
            weights = _weights(case.phenotype for case in sets)
            set_cases += training.set_cases(_features(wider), names, query_matrix(wider, sets), targets, weights)
    if min(len(gene_cases), len(set_cases)) < FEWEST_CASES:
        raise KgError(f"Training needs {FEWEST_CASES} diseases that got their first gene: load more releases.")
    with step("Fitting the weights"):
        by_gene, by_set = training.by_kind_of_gene(training.fit(gene_cases)), training.fit(set_cases)
    return Model(releases[-1].date, len(gene_cases), by_gene, {name: round(by_set[name], 4) for name in by_set})


def _features(knowledge: Knowledge) -> Features:
    assert knowledge.evidence
    return Features(knowledge, knowledge.evidence)


def _weights(phenotypes: Iterable[str]) -> Array:
    in_omim = np.array([phenotype.startswith("OMIM:") for phenotype in phenotypes], bool)
    return np.where(in_omim | ~in_omim.any(), 1.0, WEIGHT_OUTSIDE_OMIM)
