"""The reference figures, on the data of the two papers."""

import numpy as np
import pandas as pd
import pytest

from kg.analytics.arrays import in_blocks
from kg.analytics.evaluation import gene_sets, genes, metrics
from kg.analytics.methods import METHODS
from kg.analytics.network import BULK

from .graphs import PAPERS, papers, papers_table

pytestmark = pytest.mark.skipif(not PAPERS.is_dir(), reason="the papers' data is absent")

FIRST_FOUR = {
    "rcnet": {"114480": 0.499386, "227650": 0.366336, "608615": 0.167966, "120435": 0.0244812},
    "rcnet-corr": {"227650": 0.358894, "194350": 0.315203, "205900": 0.271387, "277465": 0.263503},
    "rcnet-lap": {"260400": -0.799118, "205900": -0.799667, "194350": -0.799756, "127550": -0.800701},
}
# ROC50 and ROC100: of leave-one-out, then of the time split.
ROC = {
    "rcnet": [0.173, 0.232, 0.131, 0.170],
    "rcnet-corr": [0.195, 0.266, 0.149, 0.205],
    "rcnet-lap": [0.187, 0.212, 0.144, 0.177],
}


@pytest.fixture(scope="module")
def knowledge():
    return papers()


def by_symbol(knowledge, name, phenotype):
    queries = knowledge.queries(np.array([knowledge.phenotype_position[phenotype]]))
    return pd.Series(METHODS[name](knowledge).score_genes(queries)[:, 0], papers_table("genes").symbol)


@pytest.mark.parametrize("name", FIRST_FOUR)
def test_rcnet(knowledge, name):
    method = METHODS[name](knowledge)
    query = papers_table("genes").symbol.isin(["BARD1", "BRIP1", "FANCD2", "RAD51C"]).to_numpy(float)
    scores = pd.Series(method.score_phenotypes(query[:, None])[:, 0], knowledge.phenotypes)
    assert scores.nlargest(4).to_dict() == pytest.approx(FIRST_FOUR[name], abs=2e-6)

    old, new = papers_table("associations-2007"), papers_table("associations-2010")
    later = gene_sets.as_sets(new.loc[~new.mim.isin(old.mim), ["hprd_id", "mim"]].to_numpy())
    left_out = gene_sets.rank_targets(method, gene_sets.known_sets(knowledge), True)["rank"]
    split = gene_sets.rank_targets(method, later, False)["rank"]
    assert (len(left_out), len(split)) == (1126, 422)
    found = [metrics.roc_terms(ranks, limit).mean() for ranks in (left_out, split) for limit in (50, 100)]
    assert found == pytest.approx(ROC[name], abs=6e-4)


@pytest.mark.parametrize(
    ("name", "phenotype", "expected"),
    [
        ("guo", "114480", {"BRCA1": 0.43576, "RAD51": 0.41823, "BRCA2": 0.41728}),
        ("guo", "104300", {"APP": 0.42218, "PSEN2": 0.41750, "CASP3": 0.016024}),
        ("prince", "114480", {"BRCA1": 0.45540, "RAD51": 0.44551, "BRCA2": 0.44079}),
    ],
)
def test_gene_scores(knowledge, name, phenotype, expected):
    assert by_symbol(knowledge, name, phenotype)[list(expected)].to_dict() == pytest.approx(expected, rel=4e-5)


def test_guo_ranks_for_breast_cancer(knowledge):
    ranks = by_symbol(knowledge, "guo", "114480").rank(ascending=False)
    assert ranks[["BRCA1", "RAD51", "BRCA2", "NBN", "BRIP1", "PIK3CA", "PTEN"]].tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert ranks[["TP53", "ATM", "AR", "CHEK2", "AKT1", "BARD1", "STK11"]].tolist() == [10, 11, 12, 22, 23, 66, 166]


def test_guo_has_no_evidence_for_760_phenotypes(knowledge):
    method = METHODS["guo"](knowledge, BULK)
    assert sum(in_blocks(lambda block: np.isnan(method.score_genes(knowledge.queries(block))[0]).sum(), 5080)) == 760


@pytest.mark.parametrize(("name", "expected"), [("guo", [199, 384, 448, 609]), ("prince", [233, 480, 589, 796])])
def test_ten_folds(knowledge, name, expected):
    ranks = genes.cross_validate(knowledge, lambda known: METHODS[name](known, BULK), genes.Control())["rank"]
    assert [(ranks <= top).sum() for top in metrics.TOPS] == pytest.approx(expected, rel=0.05)
