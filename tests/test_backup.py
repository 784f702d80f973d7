"""kg db backup and kg db restore."""

import time
from types import SimpleNamespace

import pytest

import kg
from tests.commands import Command
from tests.conftest import contents, emptied

ADDITIONS = """
MATCH (g:Gene {symbol: 'FAMA1'})-[a:ASSOCIATED_WITH]->() SET g.mine = [1, 2], a.checked = true
MERGE (g)-[:NOTED {by: 'Zoë'}]->(:Note {name: 'ask the lab'})
"""


def rank_after_an_edit(graph, weight):
    graph.query("MATCH (:Gene {symbol: 'FAMA1'})-[r:INTERACTS_WITH]-() SET r.weight = $to", to=weight, write=True)
    return list(graph.rank_genes("600101", method="prince")["score"])


@pytest.fixture(scope="module")
def backup(scratch_server, dataset, tmp_path_factory):
    graph, file = emptied(scratch_server), tmp_path_factory.mktemp("backup") / "my gräph.dump"
    graph.build(dataset)
    graph.predict(method="prince", top=5)
    graph.query(ADDITIONS, write=True)
    graph.query("CREATE INDEX mine IF NOT EXISTS FOR (n:Note) ON (n.name)", write=True)
    before = contents(graph)
    Command(graph.home)("db", "backup", file)
    with kg.connect(graph.home) as notebook:
        yield SimpleNamespace(file=file, contents=before, notebook=notebook, scores=rank_after_an_edit(notebook, 0.01))


def test_a_restore_brings_back_everything_though_the_first_try_is_killed(backup, fresh):
    command, server, live = Command(fresh.home), fresh.database.server, contents(fresh)
    fresh.query("DROP INDEX mine IF EXISTS", write=True)
    process = command.start("db", "restore", backup.file, "--yes")
    while not (server.scratch / "data/databases/neo4j").exists() and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.communicate()
    assert contents(fresh) in (live, backup.contents)
    command("db", "restore", backup.file, "--yes")
    assert contents(fresh) == backup.contents != live
    assert "mine" in list(fresh.query("SHOW INDEXES YIELD name")["name"])
    assert list(fresh.runs()["stale"]) == [False]
    # This edit has the same transaction number as the one that followed the backup.
    assert rank_after_an_edit(backup.notebook, 0.9) != backup.scores
    assert not server.scratch.exists()


def test_a_killed_backup_leaves_the_old_file_and_a_graph_that_opens(fresh, write):
    before, file, server = contents(fresh), write("old.dump", "old"), fresh.database.server
    process = Command(fresh.home).start("db", "backup", file, "--yes")
    while not any(server.scratch.glob("*")) and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.communicate()
    assert contents(fresh) == before
    assert file.read_bytes() == b"old"
    assert not server.scratch.exists()


@pytest.mark.parametrize("damage", ["cut short", "altered"])
def test_a_bad_backup_leaves_the_graph_as_it_was(backup, empty, tmp_path, damage):
    whole = backup.file.read_bytes()
    half, file = len(whole) // 2, tmp_path / "bad.dump"
    altered = whole[:half] + bytes([whole[half] ^ 1]) + whole[half + 1 :]
    file.write_bytes(altered if damage == "altered" else whole[:-200])
    empty.query("CREATE (:Note {name: 'live'})", write=True)
    before = contents(empty)
    assert "the graph is unchanged" in Command(empty.home)("db", "restore", file, "--yes", fails=True).err
    assert contents(empty) == before


def test_there_must_be_a_local_graph_and_a_folder(tmp_path):
    command = Command(tmp_path / "home")
    assert "no graph" in command("db", "backup", tmp_path / "a.dump", fails=True).err
    assert "folder that exists" in command("db", "backup", tmp_path / "missing/a.dump", fails=True).err
    remote = Command(tmp_path / "home", NEO4J_URI="bolt://localhost")
    assert "does not manage" in remote("db", "backup", tmp_path / "a.dump", fails=True).err
