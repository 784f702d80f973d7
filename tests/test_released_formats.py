"""A graph that a released genekg stored opens whole. That release's own code, from the history, builds it."""

import json
import os
import subprocess
import sys

import pytest

from kg.cli.quickstart import usable_runs
from tests import world
from tests.commands import Command
from tests.conftest import ROOT, contents

RELEASED = {1: "1c2786e"}
BUILD = """
import json, pathlib, sys, kg, kg.server.backup
with kg.connect() as graph:
    graph.build(sys.argv[1])
    graph.train()
    graph.predict(method="prince", top=5)
    graph.rank_phenotypes("FAMA1 FAMA2", save="mine", method="rcnet")
    graph.query("MATCH (g:Gene {symbol: 'FAMA1'}) CREATE (:Note {name: 'mine'})-[:ABOUT]->(g)", write=True)
    print(json.dumps(graph.rank_genes("600209")[["id", "score"]].to_numpy().tolist()))
    kg.server.backup.backup(graph.database.server, pathlib.Path("released.dump").resolve())
"""


@pytest.mark.parametrize("version", RELEASED)
def test_a_released_graph_and_its_backup_open_whole_and_can_be_written(empty, dataset, tmp_path, version):
    archive = subprocess.run(["git", "archive", RELEASED[version]], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy lacks the project's history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=tmp_path, check=True)
    environment = {**os.environ, "KG_HOME": str(empty.home), "PYTHONPATH": str(tmp_path)}
    built = subprocess.run([sys.executable, "-c", BUILD, dataset], cwd=tmp_path, env=environment, capture_output=True)
    assert built.returncode == 0, built.stderr.decode()
    assert empty.status()["format"][0] == version
    before, ranking = contents(empty), empty.rank_genes("600209")
    assert dict(zip(ranking["id"], ranking["score"], strict=True)) == pytest.approx(
        dict(json.loads(built.stdout)), rel=1e-4
    )
    assert ranking.attrs["weights"].startswith("trained here")
    assert not empty.runs()["stale"].any()
    assert usable_runs(empty).empty  # so `kg quickstart` predicts anew
    empty.use_network("ppi")
    # The one change of format 2 to what is stored: a saved set's weights have a name of their own.
    [run] = empty.query("MATCH (r:Run {target: 'gene set mine'}) RETURN r")["r"]
    assert run["gene_weights"] == [1, 1] and "weights" not in run
    empty.query(
        "MATCH (r:Run {id: $id}) SET r.weights = r.gene_weights REMOVE r.gene_weights", id=run["id"], write=True
    )
    assert contents(empty) == before
    assert empty.status()["format"][0] > version
    empty.build(dataset)
    empty.delete_release(world.NEW)
    assert list(empty.releases()["name"]) == [world.OLD, world.MIDDLE]
    Command(empty.home)("db", "restore", tmp_path / "released.dump", "--yes")
    assert contents(empty) == before and empty.rank_genes("600209").equals(ranking)
