"""What every registered method promises."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp

from kg.analytics.errors import AnalysisError
from kg.analytics.methods import METHODS, GeneRanker, PhenotypeRanker, methods_for
from kg.analytics.methods.enrichment import SetTest
from kg.analytics.queries import GeneQuery

from .evidence import suited
from .graphs import gene_sets, knowledge_of, matrices, weights

G, P, A = matrices(60, 30, 0.015)
KNOWLEDGE = knowledge_of(G, P, A)
KNOWN = KNOWLEDGE.queries(np.arange(5))
OUTSIDERS = GeneQuery(sp.csr_array(weights(np.random.default_rng(0), (30, 3), [0, 0.3, 1])))
GENES = np.c_[gene_sets(60), np.zeros(60)]


def built(name, knowledge=KNOWLEDGE, **given):
    return METHODS[name](suited(METHODS[name], knowledge), **given)


def error(name):
    """The fitted models work in single precision."""
    return 1e-4 if built(name).weights else 1e-7


@pytest.mark.parametrize("hide", [False, True])
@pytest.mark.parametrize("name", methods_for(PhenotypeRanker))
def test_gene_sets_in_a_block_score_as_alone(name, hide):
    method, genes = built(name), GENES.copy()
    if hide and not method.can_hide:
        with pytest.raises(AnalysisError, match="cannot hide"):
            method.score_phenotypes(genes, genes > 0)
        return
    block = method.score_phenotypes(genes, genes > 0 if hide else None)
    alone = [method.score_phenotypes(g[:, None], g[:, None] > 0 if hide else None) for g in genes.T]
    assert block.shape == (30, 7) and (genes == GENES).all()
    np.testing.assert_allclose(block, np.hstack(alone), atol=error(name))
    assert np.isfinite(block[:, -2]).all()
    assert np.isnan(block[:, -1]).all() or name == "degree"


@pytest.mark.parametrize("name", methods_for(GeneRanker))
def test_phenotypes_in_a_block_score_as_alone(name):
    method = built(name)
    for queries in KNOWN, OUTSIDERS:
        block = method.score_genes(queries)
        assert block.shape == (60, len(queries))
        alone = np.hstack([method.score_genes(queries[[at]]) for at in range(len(queries))])
        np.testing.assert_allclose(block, alone, atol=error(name))
    np.testing.assert_allclose(method.bulk_scorer()(KNOWN), method.score_genes(KNOWN), atol=error(name))
    assert np.isfinite(block[:, -1]).all()
    assert np.isnan(block[:, 0]).all() or name == "degree"


@pytest.mark.parametrize("name", sorted(set(methods_for(PhenotypeRanker)) - set(methods_for(SetTest)) - {"degree"}))
def test_the_response_is_linear(name):
    method, mixture = built(name), np.linspace(-1, 2, 7)[:, None]
    np.testing.assert_allclose(
        method.response(GENES @ mixture), method.response(GENES) @ mixture, atol=100 * error(name)
    )


@pytest.mark.parametrize("query", [KNOWN[[0]], KNOWN[[1]], OUTSIDERS[[2]]])
@pytest.mark.parametrize("name", sorted(set(methods_for(GeneRanker)) - {"degree"}))
def test_carriers_sum_to_the_score(name, query):
    method = built(name)
    scores = method.score_genes(query)[:, 0]
    for gene in np.flatnonzero(scores > 0)[::3]:
        carriers = method.carriers(query, gene)
        # A fitted model may rank a gene by its traits alone, which no association carries.
        is_by_traits = carriers.kinds and not carriers.associations.sum()
        assert is_by_traits or carriers.associations.sum() == pytest.approx(scores[gene], abs=error(name))
        assert not carriers.associations.toarray()[A == 0].any()
        assert not carriers.neighbours[G[gene] == 0].any()
        if name in ("prince", "rwr") and not A[gene].any():
            assert carriers.neighbours.sum() == pytest.approx(scores[gene], abs=error(name))


@pytest.mark.parametrize("name", methods_for(GeneRanker))
def test_a_group_of_one_phenotype_scores_as_that_phenotype(name):
    groups = KNOWLEDGE.group_queries(KNOWN.members)
    np.testing.assert_allclose(built(name).score_genes(groups), built(name).score_genes(KNOWN), atol=error(name))


@pytest.mark.parametrize("name", METHODS)
def test_bad_parameters_are_refused(name):
    bad = [{"unheard_of": 0.5}]
    for parameter, limits in METHODS[name].parameters.items():
        bad += [{parameter: value} for value in (limits.lowest - 1, limits.highest + 1, np.nan, "0.5")]
    for given in bad:
        with pytest.raises(AnalysisError):
            built(name, **given)


@pytest.mark.parametrize("name", METHODS)
def test_a_lasting_memo_never_answers_for_other_inputs(name):
    kept = {}

    def memo(key, compute):
        return kept[key] if key in kept else kept.setdefault(key, compute())

    def scores(knowledge, given):
        method = built(name, knowledge, **given)
        if isinstance(method, PhenotypeRanker):
            yield method.score_phenotypes(GENES, GENES > 0 if method.can_hide else None)
            yield method.score_phenotypes(GENES)
        if isinstance(method, GeneRanker):
            yield method.score_genes(knowledge.queries(np.arange(30)))

    other = matrices(60, 30, 0.03, seed=1)
    for graph in (G, P, A), (other[0], P, A), (G, other[1], A), (G, P, A * (A > 0.4)), (G, P, A**2):
        for given in [{}, *({parameter: 0.05} for parameter in METHODS[name].parameters)]:
            fresh = knowledge_of(*graph)
            np.testing.assert_equal(list(scores(replace(fresh, memo=memo), given)), list(scores(fresh, given)))
