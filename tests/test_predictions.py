"""What is written back, and when it is replaced, confirmed or stale."""

import pytest

from tests import world
from tests.world import MIDDLE, NEW, table

STORED = """MATCH (g:Gene)-[p:PREDICTED_FOR {method: $method}]->(:Phenotype {id: $id})
            RETURN g.id AS id, p.score AS score, p.known AS known, p.run AS run ORDER BY p.rank"""


@pytest.mark.parametrize("method", ["prince", "guo"])
def test_stored_predictions_are_the_ranking(graph, method):
    stored = graph.query(STORED, method=method, id="OMIM:600101").head(10)
    ranking = graph.rank_genes("OMIM:600101", method=method, top=10)
    assert stored[["id", "known"]].to_numpy().tolist() == ranking[["id", "known"]].to_numpy().tolist()
    assert list(stored["score"]) == pytest.approx(list(ranking["score"]), rel=1e-4)
    assert graph.query(STORED, method=method, id=world.WITHOUT_EVIDENCE).empty


def test_a_run_records_its_inputs_and_an_old_release_is_kept_apart(graph):
    runs = graph.runs()
    assert runs[["method", "release", "live", "status", "stale"]].head(2).to_numpy().tolist() == [
        ["prince", MIDDLE, False, "complete", False],
        ["guo", NEW, True, "complete", False],
    ]
    assert (runs["network"][0], runs["parameters"][0]) == ("ppi", '{"alpha": 0.6}')
    types = graph.query("MATCH ()-[p {run: $run}]->() RETURN DISTINCT type(p) AS type", run=runs["id"][0])
    assert list(types["type"]) == ["WAS_PREDICTED_FOR"]


def test_the_diff_shows_gains_losses_and_confirmed_predictions(graph):
    changes = graph.diff_releases(MIDDLE, NEW)
    assert len(changes) == len(world.pairs(NEW) - world.pairs(MIDDLE))
    confirmed = changes[changes["confirmed"]].set_index("symbol")
    then = graph.rank_genes("600207", method="prince", release=MIDDLE, top=0).set_index("name")
    assert confirmed.loc["FAMB7", "rank"] == then.loc["FAMB7", "rank"]
    assert "FAMB8" not in confirmed.index  # its disease was not described yet
    lost = graph.diff_releases(world.OLD, MIDDLE).query("change == 'lost'")
    assert list(lost["symbol"]) == ["FAMF12"]


def test_a_load_refreshes_known_and_a_run_replaces_its_forerunner(fresh, write):
    first = fresh.predict(method="prince", top=20)["run"][0]
    fresh.predict(method="prince", top=3, keep=True)
    rows = [pair for pair in world.pairs(NEW) if pair[0] // 100 != 6 and pair[0] != 201] + [(209, "OMIM:600209")]
    fresh.load_associations(write("pairs.tsv", table(("entrez_id", "disease_id"), *rows)), "2025")

    def known(phenotype):
        return list(fresh.query(STORED, method="prince", id=phenotype).query("known")["id"])

    assert (known("OMIM:600209"), known("OMIM:600201")) == (["NCBIGene:209"], [])
    assert list(fresh.runs()["stale"]) == [True, False]
    second = fresh.predict(method="prince", top=5)["run"][0]
    assert list(fresh.query(STORED, method="prince", id="OMIM:600209")["run"]) == [second] * 6  # one is known
    assert fresh.query(STORED, method="prince", id="OMIM:600601").empty  # it has lost its evidence
    assert fresh.runs().set_index("id").loc[first, "status"] == "replaced"
    fresh.delete_run(second)
    assert list(fresh.query("MATCH ()-[p]->() WHERE p.run IS NOT NULL RETURN DISTINCT type(p) AS t")["t"]) == [
        "WAS_PREDICTED_FOR"
    ]


def test_a_saved_set_has_one_live_ranking_per_method(fresh):
    def stored():
        rows = "MATCH (:GeneSet {name: $name})-[p:PREDICTED_FOR]->() RETURN p.method, count(*) ORDER BY p.method"
        return fresh.query(rows, name=world.ODD_NAME).to_numpy().tolist()

    for method, top in (("rcnet", 2), ("rwr", 4), ("rcnet", 3)):
        fresh.rank_phenotypes({"FAMB1": 2.5, "FAMB2": 1}, method=method, top=top, save=world.ODD_NAME)
    assert stored() == [["rcnet", 3], ["rwr", 4]]
    assert fresh.query("MATCH (:GeneSet)-[c:CONTAINS]->() RETURN sum(c.weight) AS w")["w"][0] == 3.5
    fresh.rank_phenotypes("FAMC1", method="rcnet", top=1, save=world.ODD_NAME)
    assert stored() == [["rcnet", 1]]


def test_a_users_own_edit_shows_in_the_next_ranking(fresh):
    def best():
        return fresh.rank_phenotypes("FAMB11", method="rcnet")["id"][0], fresh.rank_genes("600509", method="prince")[
            "name"
        ][0]

    before = best()
    edit = """MATCH (g:Gene {symbol: 'FAMB11'}), (p:Phenotype {id: 'OMIM:600509'})
              CREATE (g)-[:ASSOCIATED_WITH {by: 'me'}]->(p)"""
    with fresh.database.session(writable=True) as session:
        session.run(edit).consume()
        assert best() == ("OMIM:600509", "FAMB11") != before
        session.run("MATCH ()-[a:ASSOCIATED_WITH {by: 'me'}]->() SET a.weight = 1e-9").consume()
        assert best()[1] == before[1]


def test_runs_of_one_second_are_listed_in_their_order(fresh):
    runs = [fresh.predict(method="degree", top=1, keep=True)["run"][0] for _ in range(2)]
    for order in (runs, runs[::-1]):
        fresh.query(
            """UNWIND [0, 1] AS place MATCH (run:Run {id: $ids[place]})
               SET run.created = datetime({epochMillis: place})""",
            ids=order,
            write=True,
        )
        assert list(fresh.runs()["id"]) == order
