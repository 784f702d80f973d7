"""The default test of gene sets: against its formula, under its null, and in the rows that it gives."""

from itertools import combinations

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.stats import fisher_exact

from kg.analytics import null
from kg.analytics.arrays import sparse
from kg.analytics.enrichment.bayes import BayesFactor
from kg.analytics.enrichment.rows import Overlaps
from kg.analytics.methods import METHODS
from kg.analytics.models.affinity import affinities
from kg.analytics.queries import Background, GeneSetQuery

from .evidence import with_evidence, with_hierarchy
from .graphs import knowledge_of, matrices, modular, weights

STRENGTHS = weights(np.random.default_rng(0), (12, 5), 0.3)
IS_ANNOTATED = np.arange(12) < 5
FACTOR = BayesFactor(sp.csr_array(STRENGTHS, dtype=np.float32), (2, 50), IS_ANNOTATED)
# Each module's five phenotypes are the subtypes of a group.
MODULAR = with_hierarchy(modular(), sparse(np.arange(200), 200 + np.arange(200) // 5, 1, (240, 240)))
METHOD = METHODS["enrichment"](MODULAR)


def query(genes, loci=None, background=None, weights=None):
    genes = np.array(genes)
    loci = np.arange(len(genes)) if loci is None else np.array(loci)
    return GeneSetQuery(genes, np.ones(len(genes)) if weights is None else np.array(weights), loci, background)


def test_the_bayes_factor_follows_its_formula():
    def ratio(effect, genes):
        like_them = STRENGTHS[IS_ANNOTATED[genes[0]] == IS_ANNOTATED]
        return (1 + effect * STRENGTHS[genes].mean(axis=0)) / (1 + effect * like_them.mean(axis=0))

    # Gene 9 shares a locus with two annotated genes, and gene 7 has half of the mean weight.
    expected = np.mean(
        [ratio(effect, [0, 1]) * ratio(effect, [3]) * ratio(effect, [7]) ** 0.5 for effect in (2, 50)], 0
    )
    found = FACTOR.logarithms(query([0, 1, 9, 3, 7], [0, 0, 0, 1, 2], weights=[5, 5, 5, 5, 2]))
    np.testing.assert_allclose(np.exp(found), expected, rtol=1e-4)


@pytest.mark.parametrize("loci", [[0, 1, 2], [0, 0, 1], [0, 0, 0]])
@pytest.mark.parametrize("background", [None, Background(np.arange(2, 10))])
def test_over_all_possible_sets_its_mean_is_at_most_one(background, loci):
    genes = range(12) if background is None else background.genes
    sets = [np.roll(chosen, shift) for chosen in combinations(genes, 3) for shift in range(3)]
    means = np.mean([np.exp(FACTOR.logarithms(query(one, loci, background))) for one in sets], axis=0)
    assert (means <= 1 + 1e-5).all() and (means > 0.2).all()


def least_rate(tested):
    return METHOD.significance(METHOD.test(tested))[1].min()


def test_random_sets_find_nothing_and_a_group_is_found_by_its_subtypes_genes():
    random = np.random.default_rng(0)
    assert sum(least_rate(query(random.choice(1000, size, replace=False))) <= 0.05 for size in range(3, 300, 3)) <= 5
    genes = np.intersect1d(MODULAR.disease_genes, np.arange(50, 75))
    assert METHOD.targets.numbers[METHOD.test(query(genes)).argmax()] == 202
    assert least_rate(query(genes)) < 1e-4 and least_rate(query(genes, loci=0 * genes)) > 0.05


def test_without_any_overlap_the_network_leads_to_the_module():
    genes = np.setdiff1d(np.arange(50, 75), MODULAR.disease_genes)
    assert METHOD.targets.numbers[METHOD.test(query(genes)).argmax()] in (202, *range(10, 15))


def test_genes_that_are_found_for_being_expressed_point_nowhere():
    genes = np.random.default_rng(0).choice(500, 400, replace=False)
    by_level = Background(np.arange(1000), -np.arange(1000.0))
    large = with_hierarchy(modular(), sparse(np.arange(200), 200 + np.arange(200) // 50, 1, (204, 204)))
    best = [METHODS["enrichment"](large).test(query(genes, background=one)).max() for one in (None, by_level)]
    assert best[0] > 5 and best[1] < 2.5


def test_fishers_test_is_scipys():
    fisher, genes, background = METHODS["fisher"](MODULAR), np.arange(40, 90), Background(np.arange(300))
    members = fisher.targets.strengths.toarray()[:300] > 0
    for target, score in list(enumerate(fisher.test(query(genes, background=background))))[::7]:
        overlap, size = members[genes, target].sum(), members[:, target].sum()
        table = [[overlap, size - overlap], [50 - overlap, 250 - size + overlap]]
        assert 10**-score == pytest.approx(fisher_exact(table, alternative="greater").pvalue)


def test_a_parent_and_a_subtype_with_the_same_genes_take_one_row():
    """0 and 1 are subtypes of 2, which has gene 0 itself. Gene 2 is a lead for 1, and 3 only repeats 2."""
    associations = np.zeros((40, 3))
    associations[[0, 0, 1], [0, 2, 1]] = 1
    plain = knowledge_of(np.zeros((40, 40)), np.zeros((3, 3)), associations)
    method = METHODS["enrichment"](
        with_hierarchy(plain, sparse([0, 1, 2], [2, 2, 3], 1, (4, 4)), sparse([2], [1], 1, (40, 4)))
    )
    numbers = method.targets.numbers

    def rows(*genes):
        found = Overlaps(method.targets, np.array(genes), method.related).rows(method.test(query(genes)))
        return {int(numbers[row.target]): numbers[row.merged].tolist() for row in found}

    assert rows(0) == {2: [0]}
    assert rows(1, 2) == {1: []}
    assert rows(0, 1) == {0: [], 1: [], 2: []}
    assert rows(30) == {}


def test_affinities_are_the_models_probabilities_for_single_genes():
    knowledge = with_evidence(knowledge_of(*matrices(60, 30, 0.03)))
    discovery = METHODS["learned"](knowledge).discovery
    odds = np.exp(discovery.single_gene_logits(knowledge.queries(np.arange(30))))
    found = affinities(knowledge).toarray()
    assert (np.count_nonzero(found, axis=1) >= 20).all()
    np.testing.assert_allclose(found[found > 0], (odds / odds.mean(axis=1, keepdims=True))[found > 0], rtol=1e-3)
    assert np.corrcoef(np.log(odds).ravel(), discovery.phenotype_logits(np.eye(60), None).T.ravel())[0, 1] > 0.99


def test_neighbours_on_one_chromosome_are_one_locus():
    starts = np.array([9e6, 1e6, 1.2e6, np.nan, 1e6, 3.1e6, np.nan])
    ends = np.array([9.1e6, 3e6, 1.3e6, np.nan, 1.1e6, 3.2e6, np.nan])
    loci = null.loci(np.array([1, 1, 1, 0, 2, 1, 0]), starts, ends)
    assert loci[1] == loci[2] == loci[5] and sorted(set(loci)) == [0, 1, 2, 3, 4]
