"""What the product must leave alone: a newer format, other people's data, and what the user did not agree to lose."""

import pytest

import kg
from kg import KgError
from tests import world
from tests.commands import Command
from tests.conftest import contents
from tests.kills import rows

# With the product's own labels, types and names, as far as they are common words.
THEIRS = """
CREATE (a:Theirs:Gene {name: 'no id'}), (b:Theirs:Gene {id: 'FlyBase:1', symbol: 'wg'}), (c:Theirs:Person),
  (p:Theirs:Phenotype {id: 'FBcv:1'}), (:Theirs:Release {name: '2020-01-01'}), (:Theirs:Network {name: 'ppi'}),
  (:Theirs:Run {id: 'marathon', method: 'prince', status: 'complete'}), (:Theirs:GeneSet {name: 'theirs'}),
  (t:Theirs:Term {id: 'spring'})-[:IS_A]->(:Theirs:Term {id: 'season'}), (p)-[:HAS_TERM]->(t),
  (a)-[:INTERACTS_WITH]->(b), (c)-[:INTERACTS_WITH {network: 'ppi'}]->(c), (b)-[:ASSOCIATED_WITH]->(p),
  (b)-[:PREDICTED_FOR {method: 'prince', known: false}]->(p)
"""


def theirs(graph):
    nodes = rows(graph, "MATCH (n:Theirs) RETURN elementId(n) AS id, labels(n), properties(n) ORDER BY id")
    return nodes, rows(graph, "MATCH (:Theirs)-[r]-(:Theirs) RETURN elementId(r) AS id, properties(r) ORDER BY id")


def test_other_peoples_data_on_the_same_server_is_untouched(empty, dataset, tmp_path):
    empty.query(THEIRS, write=True)
    before, server = theirs(empty), empty.database.server
    with kg.connect(tmp_path, uri=server.bolt, password=server.password()) as graph:
        graph.build(dataset)
        run = graph.predict(method="prince")["run"][0]
        graph.rank_phenotypes("FAMA1 FAMA2", save="ours", method="rcnet-corr")
        graph.load_interactions(dataset.parent / "network.tsv", "ppi", min_score=0.5, replace=True)
        assert list(graph.releases()["name"]) == list(world.RELEASES)
        assert "marathon" not in list(graph.runs()["id"])
        graph.delete_run(run)
        graph.delete_network("ppi")
        for release in world.RELEASES:
            graph.delete_release(release)
    assert theirs(empty) == before


def test_other_peoples_clashing_ids_stop_a_load_with_the_reason(empty, dataset):
    empty.query("DROP CONSTRAINT genekg_function IF EXISTS", write=True)
    empty.query("CREATE (:Function {id: 'main'}), (:Function {id: 'main'})", write=True)
    before = contents(empty)
    with pytest.raises(kg.KgError, match=r"use another database.*Function"):
        empty.build(dataset)
    assert contents(empty) == before


def test_a_newer_format_is_refused_untouched(fresh, dataset):
    fresh.query("MATCH (n:Genekg) SET n.format = 999 CREATE (:GenekgPending {action: 'a new kind'})", write=True)

    def last_write():
        with fresh.database.session() as session:
            session.run("RETURN 1").consume()
            return session.last_bookmarks().raw_values

    before = last_write()
    for verb in (
        fresh.status,
        lambda: fresh.rank_genes("600101", method="prince"),
        lambda: fresh.predict(method="prince"),
        lambda: fresh.build(dataset),
        lambda: fresh.delete_release(world.OLD),
        lambda: fresh.query("CREATE (:Note)", write=True),
    ):
        with pytest.raises(kg.KgError, match="upgrade genekg"):
            verb()
    assert last_write() == before


def test_destructive_commands_say_what_they_remove_and_ask(fresh, write):
    command, run = Command(fresh.home), fresh.predict(method="prince", top=3)["run"][0]
    before, file = contents(fresh), write("a.dump", "kept")
    for words, what in {
        ("releases", "delete", world.OLD): f"{len(world.pairs(world.OLD))} associations",
        ("networks", "delete", "ppi"): "all its edges",
        ("runs", "delete", run): "predictions",
        ("db", "restore", file): "the whole graph",
        ("db", "backup", file): "overwrites",
    }.items():
        assert what in command(*words, fails=True).err.partition("Go on?")[0]
    with write("no", "no\n").open() as no, write("yes", "y\n").open() as yes:
        command("runs", "delete", run, stdin=no, fails=True)
        assert (contents(fresh), file.read_text()) == (before, "kept")
        command("runs", "delete", run, stdin=yes)
    assert fresh.runs().empty


def test_saving_a_ranking_leaves_a_users_own_gene_set_alone(fresh):
    fresh.query("MATCH (g:Gene {symbol: 'FAMA1'}) CREATE (:GeneSet {name: 'mine'})-[:CONTAINS]->(g)", write=True)
    before = contents(fresh)
    with pytest.raises(KgError, match="another name"):
        fresh.rank_phenotypes("FAMB1", save="mine")
    assert contents(fresh) == before
