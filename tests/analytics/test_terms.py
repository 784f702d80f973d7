import numpy as np
import pytest
import scipy.sparse as sp

from kg.analytics.terms import Annotations, ancestors, nearest_neighbours

from . import literal

RANDOM = np.random.default_rng(0)
PARENTS = np.tril(RANDOM.random((300, 300)) < 1.5 / np.arange(1, 301)[:, None], -1)
DIRECT = RANDOM.choice([0, -1, 0.3], (600, 300), p=[0.99, 0.005, 0.005])


def above(term):
    return {term}.union(*map(above, np.flatnonzero(PARENTS[term])))


CLOSURE = np.array([np.isin(np.arange(300), list(above(term))) for term in range(300)])
CLOSED = (DIRECT != 0) @ CLOSURE
SHARE = CLOSED[DIRECT.any(axis=1)].mean(axis=0)
VECTORS = CLOSED * -np.log(np.where(SHARE > 0, SHARE, 1))
UNIT = literal.divided(VECTORS, np.linalg.norm(VECTORS, axis=1, keepdims=True))


@pytest.fixture
def annotations():
    return Annotations(sp.csr_array(DIRECT), ancestors(sp.csr_array(PARENTS * 1.0)))


def test_ancestors_and_information_content(annotations):
    np.testing.assert_equal(annotations.closure.toarray(), CLOSURE)
    np.testing.assert_allclose((annotations.closed.toarray() > 0) * annotations.information, VECTORS)
    np.testing.assert_allclose(annotations.cosines(sp.csr_array(DIRECT[:9])), UNIT[:9] @ UNIT.T)


def test_nearest_neighbours(annotations):
    cosines, found = UNIT @ UNIT.T * (1 - np.eye(600)), nearest_neighbours(annotations.vectors, 10).toarray()
    tenth = np.sort(cosines)[:, -10]
    margin = cosines - np.minimum.outer(tenth, tenth)  # a tie for the last place may go either way
    assert (found == found.T).all() and found[margin > 1e-5].all() and not found[margin < -1e-5].any()
    np.testing.assert_allclose(found[found > 0], cosines[found > 0], atol=2e-6)
    np.testing.assert_allclose(annotations.vectors.toarray(), UNIT)
