"""Fit `learned` to the graph's own releases, and to solved patients."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array
from kg.analytics.evaluation.gene_sets import query_matrix
from kg.analytics.evidence import KINDS
from kg.analytics.evidence.features import Feature
from kg.analytics.models import discovery
from kg.analytics.models.feature_values import FeatureValues
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.models.regression import Case
from kg.analytics.models.weights import DiagnosisWeights, DiscoveryWeights, features_of
from kg.api.operation import operation
from kg.api.patients.reading import PatientFiles, sources_of
from kg.api.patients.training import fitted_diagnosis, stored_patients
from kg.assembly.discoveries import Split
from kg.assembly.knowledge import assembled
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.cohorts import Cohort, read_cohort
from kg.names import listed
from kg.progress import log, step
from kg.store.catalog import Catalog, Release
from kg.store.database import Transaction
from kg.store.snapshot import Snapshot
from kg.store.store import Store

# Orphanet often adds a pair that has long been known, which teaches less about discoveries than OMIM's do.
WEIGHT_OUTSIDE_OMIM = 0.15
FEWEST_CASES = 10


@operation
def train(
    store: Store,
    /,
    *,
    through: str | None = None,
    without: str | Iterable[str] = (),
    model: str | None = None,
    cases: PatientFiles = None,
) -> pd.DataFrame:
    """Fit one `model` of `learned`, knowing no later release than `through`, and store its weights.

    "discovery", the default, learns from what each release added to its source's last, and is used for that release
    and later ones. `without` leaves out kinds of evidence. "diagnosis" learns from the graph's solved cases, or from
    those in the files `cases`, which are not stored.
    """
    sources = sources_of(cases)
    model = (model or ("diagnosis" if sources else "discovery")).lower()
    if model not in ("discovery", "diagnosis"):
        raise KgError(f"There is no model {model!r}: choose discovery or diagnosis.")
    if sources if model == "discovery" else listed(without):
        raise KgError("--cases bears on the diagnosis and --without on the discovery: leave one out.")
    with store.writing() as snapshot:
        weights: DiagnosisWeights | DiscoveryWeights
        if model == "diagnosis":
            cohort = read_cohort(sources, snapshot.terms) if sources else Cohort(stored_patients(snapshot))
            Feedback().note_each([f"Left out: {failure}" for failure in cohort.failures], "more patients are left out")
            weights = fitted_diagnosis(snapshot, cohort.patients, through)
            label, what = "GenekgDiagnosisModel", "patients"
            frame = pd.DataFrame(weights.features.items(), columns=["feature", "weight"])
        else:
            weights = fitted(snapshot, through, listed(without))
            label, what = "GenekgModel", "discoveries"
            rows = [(feature.name, *pair, weights.gene_sets.get(feature)) for feature, pair in weights.genes.items()]
            frame = pd.DataFrame(rows, columns=["feature", "gene_without_disease", "gene_with_disease", "gene_set"])

        def write(transaction: Transaction) -> None:
            transaction.rows("graph.save_model", {"label": label}, name=weights.through, weights=weights.to_json())
            transaction.rows("graph.publish", settings={})

        store.database.write(write)
    log.info("Trained on %s %s up to %s", f"{weights.cases:,}", what, weights.through)
    frame.attrs = {"through": weights.through, "cases": weights.cases}
    return frame


@operation
def forget_training(store: Store, /) -> None:
    """Remove the graph's own weights, so that `learned` uses those that ship with the product."""
    with store.writing():
        store.database.run("graph.delete_models", since="", trained_after=0)


def fitted(snapshot: Snapshot, through: str | None, without: Collection[str]) -> DiscoveryWeights:
    """The weights that best explain what each release up to `through` added to its source's last."""
    if unknown := set(without) - set(KINDS):
        raise KgError(f"There is no kind of evidence {min(unknown)!r}: choose from {', '.join(KINDS)}.")
    features, steps = features_of(set(KINDS) - set(without)), training_steps(snapshot.catalog, through)
    collected = [cases_of_step(snapshot, old, new, features) for old, new in steps]
    gene_cases, set_cases = ([case for cases in side for case in cases] for side in zip(*collected, strict=True))
    if min(len(gene_cases), len(set_cases)) < FEWEST_CASES:
        raise KgError(f"Training needs {FEWEST_CASES} diseases that got their first gene: load more releases.")
    with step("Fitting the weights"):
        return discovery.fit_discovery(
            gene_cases, set_cases, max(one.date for one in snapshot.catalog.up_to(through) if one.content)
        )


def training_steps(catalog: Catalog, through: str | None) -> list[tuple[Release, Release]]:
    """Each release up to `through`, after the one before it from the same source."""
    releases = [release for release in catalog.up_to(through) if release.content]
    sources = dict.fromkeys(release.source for release in releases)
    steps = [pair for source in sources for pair in pairwise(one for one in releases if one.source == source)]
    # Weights are known by their date, so with equal dates they could be tested on their own cases.
    if not (steps := [(old, new) for old, new in steps if old.date < new.date]):
        raise KgError("Training needs two releases of one source, with different dates: load an older one.")
    return steps


def cases_of_step(
    snapshot: Snapshot, old: Release, new: Release, features: list[Feature]
) -> tuple[list[Case], list[Case]]:
    """What one step teaches of finding genes, and of finding diseases for gene sets."""
    with step(f"Collecting the discoveries of {old.name} → {new.name}"):
        try:
            selection = replace(snapshot.catalog.select(release=old.name), current=False)
            split = Split(snapshot, selection, new.name, all_phenotypes=True)
        except KgError as error:
            log.warning("  This step is left out. %s", error)
            return [], []
        knowledge, gene_cases = assembled(snapshot, selection, FullKnowledge), []
        values, weights = FeatureValues(knowledge, features), _weights(split.pairs["phenotype"])
        for cases in split.gene_cases(knowledge):
            gene_cases += discovery.gene_cases(values, cases.queries, cases.genes, cases.known, weights[cases.rows])
        wider, sets = split.with_new_phenotypes(knowledge), split.first_genes
        targets = np.array([wider.phenotype_position.get(case.phenotype, -1) for case in sets], int)
        weights = _weights(case.phenotype for case in sets)
        return gene_cases, discovery.gene_set_cases(
            FeatureValues(wider, features), query_matrix(wider, sets), targets, weights
        )


def _weights(phenotypes: Iterable[str]) -> Array:
    in_omim = np.array([phenotype.startswith("OMIM:") for phenotype in phenotypes], bool)
    return np.where(in_omim | ~in_omim.any(), 1.0, WEIGHT_OUTSIDE_OMIM)
