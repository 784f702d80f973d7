import threading
import time

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.stats import false_discovery_control, rankdata

from kg.analytics import arrays
from kg.analytics.arrays import in_blocks, max_product, once, scaled, undirected
from kg.analytics.ranks import best_first, false_discovery_rates, mean_rank

from .graphs import weights


def test_loops_are_dropped_and_a_repeated_edge_counts_once():
    matrix = undirected(np.array([0, 1, 2, 0]), np.array([1, 0, 2, 2]), np.array([1.0, 3, 5, 0]), 3)
    assert matrix.nnz == 2 and matrix[0, 1] == matrix[1, 0] == 3


def test_max_product():
    left, right = (weights(np.random.default_rng(size), (size, 9), 0.2) for size in (7, 8))
    found = max_product(sp.csr_array(left), sp.csr_array(right.T))
    np.testing.assert_equal(found.toarray(), (left[:, None] * right).max(axis=2))


def test_using_a_scaled_matrix_leaves_the_original_alone():
    unsorted = sp.csr_array(([1.0, 2.0], [1, 0], [0, 2]), shape=(1, 2))
    scaled(unsorted, np.array([2.0])).max(axis=1)
    assert unsorted.toarray().tolist() == [[2, 1]]


def test_blocks_keep_their_order_and_nest_on_one_thread(monkeypatch):
    monkeypatch.setattr(arrays, "THREADS", 4)

    def work(block):
        assert set(in_blocks(lambda _: threading.get_ident(), 5, 1)) == {threading.get_ident()}
        return block

    assert np.concatenate(list(in_blocks(work, 50, 3))).tolist() == list(range(50))


def test_shared_set_up_runs_once_and_on_threads_of_its_own(monkeypatch):
    monkeypatch.setattr(arrays, "THREADS", 4)
    runs = []

    class Shared:
        @once
        def threads(self):
            runs.append(threading.get_ident())
            time.sleep(0.02)
            return set(in_blocks(lambda _: threading.get_ident(), 5, 1))

    shared = Shared()
    assert all(runs[0] not in threads for threads in in_blocks(lambda _: shared.threads, 8, 1))
    assert len(runs) == 1


def test_ranks_with_ties():
    scores = np.random.default_rng(0).integers(-3, 4, 40) / 10
    blurred = scores * (1 + 1e-15 * (np.arange(40) % 3))
    assert [mean_rank(blurred[at], np.delete(blurred, at)) for at in range(40)] == rankdata(-scores).tolist()
    assert mean_rank(np.nan, scores) == np.inf
    for top in (0, 7, 99):
        assert best_first(blurred, top).tolist() == np.argsort(-scores, kind="stable")[: top or None].tolist()


def test_false_discovery_rates():
    p_values = np.random.default_rng(0).random(30) ** 4
    assert false_discovery_rates(p_values) == pytest.approx(false_discovery_control(p_values))
    assert false_discovery_rates(p_values, 50) == pytest.approx(false_discovery_control([*p_values, *[1] * 20])[:30])
