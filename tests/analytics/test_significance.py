from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from kg.analytics.methods import METHODS
from kg.analytics.network import ROUGH
from kg.analytics.queries import Background, GeneSetQuery
from kg.analytics.ranks import false_discovery_rates
from kg.analytics.significance import Significance

from .evidence import random_weights, with_evidence
from .graphs import knowledge_of, matrices, modular

SIZE = 600
WEIGHTS = random_weights({"phenotype", "network"})
FOR_GENE_SETS = dict(zip(WEIGHTS.gene_sets, (0.2, 0.15, 0.2, 0), strict=True))
KNOWLEDGE = with_evidence(modular(modules=24), True, replace(WEIGHTS, gene_sets=FOR_GENE_SETS))
HUBS = np.argsort(-KNOWLEDGE.network.strength)


def significance(name, knowledge=KNOWLEDGE):
    return Significance(METHODS[name](knowledge), METHODS[name](knowledge, ROUGH))


@pytest.mark.parametrize(
    ("name", "hide_own"), [("rcnet", False), *product(["rcnet-corr", "rwr", "learned"], [False, True])]
)
def test_random_sets_have_uniform_p_values_and_few_discoveries(name, hide_own):
    test, random, p_values = significance(name), np.random.default_rng(0), []
    for _ in range(60):
        genes = np.zeros(SIZE)
        genes[np.r_[random.choice(HUBS[:150], 8), random.choice(SIZE, 6)]] = random.uniform(1, 3, 14)
        p_values.append(test.p_values(GeneSetQuery.of_weights(genes), hide_own))
    p_values = np.array(p_values)
    for level, margin in (0.5, 0.1), (0.05, 0.25), (0.01, 0.4):
        assert (p_values <= level).mean() == pytest.approx(level, rel=margin)
    assert (p_values <= 0.002).mean() < 0.0036  # a few modules are expected here, so none is no surprise
    assert (p_values <= 0.05).mean(axis=0).max() < 0.3  # no phenotype wins by default
    assert np.mean([false_discovery_rates(row).min() <= 0.05 for row in p_values]) <= 0.12


@pytest.mark.parametrize("hide_own", [False, True])
@pytest.mark.parametrize("name", ["rcnet-corr", "learned"])
def test_a_planted_signal_is_discovered(name, hide_own):
    genes = (np.arange(SIZE) < 15) * 1.0
    rates = false_discovery_rates(significance(name).p_values(GeneSetQuery.of_weights(genes), hide_own))
    assert rates.min() <= (0.1 if hide_own else 0.05) and rates.argmin() < 5


def test_a_draw_keeps_the_weights_and_about_the_degrees():
    genes, test = np.zeros(SIZE), significance("rcnet-corr")
    genes[HUBS[:10]] = np.arange(1, 11)
    draw = test.sampler(GeneSetQuery.of_weights(genes))
    drawn = draw(0)
    assert sorted(drawn) == sorted(genes) and set(np.flatnonzero(drawn)) <= set(HUBS[:40])
    assert (drawn == draw(0)).all() and (drawn != draw(1)).any()


@pytest.mark.parametrize("hide_own", [False, True])
def test_a_set_of_all_genes_is_not_significant(hide_own):
    test = significance("rcnet-corr", knowledge_of(*matrices()))
    assert (test.p_values(GeneSetQuery.of_weights(np.full(60, 0.7)), hide_own) == 1).all()


def test_false_discovery_rates_are_scipys():
    p_values = np.random.default_rng(0).random(500) ** 4
    np.testing.assert_allclose(false_discovery_rates(p_values), false_discovery_control(p_values))


def test_a_background_and_loci_take_away_what_they_explain():
    test, random = significance("rcnet-corr"), np.random.default_rng(0)
    expressed = np.arange(100)  # four modules
    genes, ones = random.choice(expressed, 50, replace=False), np.ones(50)

    def least_rate(*query):
        return false_discovery_rates(test.p_values(GeneSetQuery(*query))).min()

    assert least_rate(genes, ones, np.arange(50)) < 0.05 < least_rate(genes, ones, np.arange(50), Background(expressed))
    assert least_rate(np.arange(15), ones[:15], np.zeros(15, int)) > 0.05
