from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from kg.analytics.errors import AnalysisError
from kg.analytics.evaluation import gene_sets, genes, metrics
from kg.analytics.evaluation.gene_sets import SetCase
from kg.analytics.evaluation.genes import Control
from kg.analytics.methods import METHODS, GeneRanker, PhenotypeRanker, methods_for, rcnet

from . import literal
from .evidence import suited
from .graphs import knowledge_of, matrices, modular

G, P, A = matrices(60, 30, 0.03)
DISEASE = np.r_[np.arange(24), np.arange(6)]  # the last six are twins of the first
A[:, 24:] = np.maximum(A[:, 24:], A[:, :6])
TWINS = replace(knowledge_of(G, P, A), disease=DISEASE)
MODULAR = modular()


@pytest.mark.parametrize("name", literal.TO_PHENOTYPES)
def test_leave_one_out_ranks_as_a_literal_recomputation(name):
    cases = gene_sets.known_sets(TWINS)
    assert len(cases) == len(set(DISEASE[A.any(axis=0)]))
    for case, rank in zip(cases, gene_sets.rank_targets(METHODS[name](TWINS), cases, True)["rank"], strict=True):
        target = int(case.phenotype[1:])
        g = A[:, target == DISEASE].any(axis=1) * 1.0
        visible = A * (g == 0)[:, None]
        scores = pd.Series(literal.TO_PHENOTYPES[name](G, P, visible, g)).groupby(DISEASE).max().round(9)
        assert rank == (rankdata(-scores)[target] if (g @ literal.kernel(G, 0.5) @ visible).any() else np.inf)


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("name", [name for name, method in methods_for(PhenotypeRanker).items() if method.can_hide])
def test_a_hidden_association_leaves_no_trace_that_breaks_a_tie(name, large, monkeypatch):
    monkeypatch.setattr(rcnet, "LARGE_SET_UP", -1 if large else np.inf)
    gene = (G @ A).sum(axis=1).argmax()
    similar, known = np.pad(P, (0, 4)), np.pad(A, ((0, 0), (0, 4)))
    similar[[30, 31, 32, 33], [31, 30, 33, 32]], known[gene, 30] = 0.7, 0.3
    g = np.eye(60)[:, [gene]]
    scores = METHODS[name](suited(METHODS[name], knowledge_of(G, similar, known), bare=True)).score_phenotypes(
        g, g > 0
    )[:, 0]
    assert scores[30] == pytest.approx(scores[32], rel=1e-10, abs=1e-12)


def test_cases_that_cannot_be_scored_are_misses():
    cases = [SetCase("unknown", ["g1"]), SetCase("p1", ["unknown"])]
    assert gene_sets.rank_targets(METHODS["rcnet"](TWINS), cases, False)["rank"].tolist() == [np.inf] * 2
    queries, negatives = TWINS.queries(np.array([0])), Control().negatives(TWINS)
    assert (
        genes.rank_hidden_genes(METHODS["prince"](TWINS), queries, np.array([-1]), negatives, None)["rank"][0] == np.inf
    )


@pytest.mark.parametrize("rank_known", [False, True])
@pytest.mark.parametrize("name", literal.TO_GENES)
def test_cross_validation_hides_a_pair_from_both_twins(name, rank_known):
    pairs = len({(gene, DISEASE[at]) for gene, at in np.argwhere(A)})
    cases = genes.cross_validate(TWINS, METHODS[name], Control(), pairs, rank_known)
    assert len(cases) == pairs
    for case in cases[:12].itertuples():
        gene, at = int(case.gene[1:]), int(case.phenotype[1:])
        own, visible = DISEASE[at] == DISEASE, A.copy()
        visible[gene, own] = 0
        competes = rank_known | ~visible[:, own].any(axis=1)
        scores = literal.TO_GENES[name](G, P, visible, at).round(12)
        assert case.candidates == competes.sum()
        assert case.rank in (np.inf, rankdata(-scores[competes])[competes[:gene].sum()])
    assert np.isfinite(cases["rank"]).mean() > 0.5


@pytest.mark.parametrize("name", methods_for(GeneRanker))
def test_nothing_is_found_where_only_the_hidden_pair_would_tell(name):
    knowledge = replace(
        knowledge_of(np.zeros((20, 20)), np.kron(1 - np.eye(2), np.eye(10)), np.tile(np.eye(20, 10), 2)),
        disease=np.arange(20) % 10,
    )
    knowledge = suited(METHODS[name], knowledge, bare=True)
    assert (genes.cross_validate(knowledge, METHODS[name], Control(), 5)["rank"] >= 6).all()


def test_folds_are_seeded_and_checked():
    first, again, other = (genes.cross_validate(TWINS, METHODS["prince"], Control(seed=seed), 3) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    for folds in (1, 1000):
        with pytest.raises(AnalysisError):
            genes.cross_validate(TWINS, METHODS["prince"], Control(), folds)


def test_random_controls_have_no_associations():
    negatives = Control("random", 100).negatives(MODULAR)
    assert len(set(negatives(0, 5)) - set(MODULAR.disease_genes)) == 100
    assert set(negatives(0, 5)) == set(negatives(0, 5)) != set(negatives(1, 5))
    assert set(genes.cross_validate(MODULAR, METHODS["prince"], Control("random", 100), 2)["candidates"]) == {101}


def test_a_linkage_interval_is_fifty_genes_a_side_on_one_chromosome():
    places = {f"g{at}": (str(at // 300), 5000 - at, 6000) for at in range(900)}
    negatives = Control("linkage", places=places).negatives(MODULAR)
    assert sorted(negatives(0, 150)) == list(range(100, 201))
    assert sorted(negatives(0, 310)) == list(range(300, 361))
    assert len(negatives(0, 950)) == 1000


@pytest.mark.parametrize("control", [Control("other"), Control("linkage"), Control("random", -1)])
def test_bad_controls_are_refused(control):
    with pytest.raises(AnalysisError):
        control.negatives(TWINS)


def test_noise_falls_on_a_fifth_of_the_similarities_and_among_the_chosen_genes(monkeypatch):
    monkeypatch.setattr(genes, "NOISY_GENES", 300)
    noisy = genes.with_noise(MODULAR, 0.05, 0)
    moved = noisy.similarity.matrix - MODULAR.similarity.matrix
    assert moved.nnz / MODULAR.similarity.matrix.nnz == pytest.approx(0.2, abs=0.05)
    assert moved.data.std() == pytest.approx(0.05, rel=0.25) and noisy.similarity.matrix.max() <= 1
    assert 200 < len(set((noisy.network.matrix - MODULAR.network.matrix).indices)) <= 300
    assert genes.with_noise(MODULAR, 0.05, 0).digest == noisy.digest != genes.with_noise(MODULAR, 0.05, 1).digest
    assert genes.with_noise(MODULAR, 5, 0).network.matrix.data.min() > 0


def test_summary():
    ranks = np.tile([1, 1.5, 26, 51, 101, np.inf], 100)
    summary = metrics.summarise(ranks, 0)
    assert summary["roc50"] == pytest.approx((1 + 0.99 + 0.5) / 6)
    assert summary["roc100"] == pytest.approx((1 + 0.995 + 0.75 + 0.5) / 6)
    assert [summary[name] for name in ("cases", "top1", "top5", "top100")] == [600, 100, 200, 400]
    margin = 1.96 * metrics.roc_terms(ranks, 50).std() / np.sqrt(600)
    assert [summary["roc50_low"], summary["roc50_high"]] == pytest.approx([0.415 - margin, 0.415 + margin], abs=0.005)
    assert summary == metrics.summarise(ranks, 0) != metrics.summarise(ranks, 1)
    with pytest.raises(AnalysisError):
        metrics.summarise(ranks[:0], 0)


def test_curves():
    curve = metrics.curves(pd.DataFrame({"rank": [1, 2.5, np.inf], "candidates": [2, 9, 9]}), 3)
    assert curve.to_numpy() == pytest.approx(
        np.array([[1, 1, 1 / 3, 1 / 3], [2, 1, 1 / 3, 1 / 6], [3, 2, 2 / 3, 2 / 8]])
    )


@pytest.mark.parametrize("group", ["phenotype", "gene"])
@pytest.mark.parametrize("seed", range(5))
def test_no_case_has_a_say_in_its_own_parameters(group, seed):
    def chosen(lucky_alpha):
        def run(point):
            ranks = np.full(20, 50 - point["alpha"])
            ranks[:2] = 1 if point["alpha"] == lucky_alpha else 99
            return pd.DataFrame({group: np.arange(20) // 2, "rank": ranks, **point})

        cases, _ = metrics.tuned(METHODS["rcnet"], {"beta": 0.3}, run, seed)
        assert cases.index.tolist() == list(range(20)) and set(cases["beta"]) == {0.3}
        return cases["alpha"]

    for lucky_alpha in (0.1, 0.5):
        assert chosen(lucky_alpha)[:2].tolist() == [0.9, 0.9]
        assert (chosen(lucky_alpha) == lucky_alpha).sum() == 10
