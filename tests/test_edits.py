"""A write costs only the exports that it touched, and an edit shows in the very next ranking."""

import re
import shutil

import pandas as pd
import pytest

from kg.cypher import statement
from kg.store.schema import INPUT_LABELS
from tests import world

UNRELATED = [
    "CREATE (:Mine)",
    "MATCH (g:Gene {symbol: 'FAMA1'}) CREATE (:Note:A:B:C:D:E:F:G:H:I {text: $long, list: range(0, 99)})-[:ABOUT]->(g)",
    "MATCH (n:Note)-[r]->() SET n.text = 'short', r.why = $long REMOVE n:A",
    "MATCH (g:Gene), (n:Mine) CREATE (n)-[:LIKES]->(g), (n)-[:LIKES]->(g)",
    "MATCH (n:Note|Mine) DETACH DELETE n",
]
FAMA = "(:Gene {symbol: 'FAMA1'})"
EDITS = [
    ("ASSOCIATED_WITH", f"MATCH {FAMA}-[r:ASSOCIATED_WITH]->() SET r.weight = 0.1"),
    ("ASSOCIATED_WITH", f"MATCH {FAMA}-[r:ASSOCIATED_WITH]->() DELETE r"),
    (
        "ASSOCIATED_WITH",
        "MATCH (g:Gene {symbol: 'FAMB1'})-[r:ASSOCIATED_WITH]->(), (p:Phenotype {id: 'OMIM:600102'}) "
        "DELETE r CREATE (g)-[:ASSOCIATED_WITH]->(p)",
    ),
    ("INTERACTS_WITH", f"MATCH {FAMA}-[r:INTERACTS_WITH]-() SET r.weight = 0.001"),
    ("SIMILAR_TO", "MATCH (:Phenotype {id: 'OMIM:600102'})-[r:SIMILAR_TO]-() DELETE r"),
    ("HAS_TERM", "MATCH (:Phenotype {id: 'OMIM:600102'})-[r:HAS_TERM]->() SET r.frequency = 0.01"),
    ("HAS_FUNCTION", f"MATCH {FAMA}-[r:HAS_FUNCTION]->() DELETE r"),
    ("IS_A", "MATCH (:Term {name: 'Sign A1'})-[r:IS_A]->() DELETE r"),
    (None, "MATCH (g:Gene {symbol: 'FAMA3'}) SET g.symbol = 'MINE'"),
    (None, "MATCH (g:Gene {symbol: 'FAMA4'}) REMOVE g:Gene"),
]


def edit(graph, text):
    with graph.database.session(writable=True) as session:
        assert session.run(text, long="long " * 100).consume().counters.contains_updates, text


def rankings(graph):
    return [
        graph.rank_genes("600102", top=0),
        graph.rank_genes("600102", method="prince", top=0),
        graph.rank_phenotypes("FAMA1 FAMA2", top=0),
    ]


def test_results_and_unrelated_writes_keep_all_exports(fresh):
    snapshot = fresh.store.snapshot()
    for text in UNRELATED:
        edit(fresh, text)
        assert fresh.store.snapshot() is snapshot, text
    fresh.rank_phenotypes("FAMA1 FAMA2", save="mine")
    fresh.modules("600101")
    fresh.delete_run(fresh.predict(method="prince", release=world.MIDDLE, top=3)["run"][0])
    edit(fresh, "CREATE (:Mine)")
    assert fresh.store.snapshot() is snapshot


def test_an_edit_outdates_its_own_type_and_gives_the_rankings_of_an_empty_cache(fresh):
    before = rankings(fresh)
    for kind, text in EDITS:
        old = fresh.store.snapshot().versions
        edit(fresh, text)
        new, after = fresh.store.snapshot().versions, rankings(fresh)
        changed = {name for name, version in new.types.items() if old.types.get(name) != version}
        assert (new.nodes == old.nodes, changed) == (bool(kind), {kind} - {None}), text
        assert not all(map(pd.DataFrame.equals, before, after)), text
        shutil.rmtree(fresh.store.snapshot().cache.folder)
        before = rankings(fresh)
        assert all(map(pd.DataFrame.equals, before, after)), text


@pytest.mark.parametrize(
    "texts",
    [
        ["CREATE (:Mine)", "MATCH (n:Mine) DELETE n"],
        ["UNWIND range(1, 50000) AS n CREATE (:Mine {number: n})"],
        ["CREATE INDEX numbers FOR (n:Mine) ON n.number", "DROP INDEX numbers"],
    ],
    ids=["came and went", "too much to read", "no data"],
)
def test_what_the_log_cannot_tell_outdates_everything(fresh, texts):
    old = fresh.store.snapshot().versions
    for text in texts:
        edit(fresh, text)
    assert fresh.store.snapshot().versions.nodes != old.nodes


def test_all_that_the_catalog_reads_is_watched():
    labels = set(re.findall(r"\(n:(\w+)", statement("graph.catalog")))
    assert len(labels) > 5 and labels <= set(INPUT_LABELS)


@pytest.mark.parametrize("megabytes", [0, 40], ids=["within a file of the log", "at the start of the next"])
def test_neo4j_is_asked_for_the_state_only_after_a_write(fresh, megabytes):
    fresh.query("CREATE (:Mine {text: $text})", text="x" * megabytes * 2**20, write=True)
    before = fresh.store.snapshot().state
    assert fresh.store.snapshot().state is before
    edit(fresh, "CREATE (:Mine)")
    assert fresh.store.snapshot().state.transaction > before.transaction
