"""A result says what it was made with: in its attrs, in its report, and in the run that stores it."""

import hashlib
import json
import subprocess
import sys

import pytest

from kg import KgError
from kg.version import VERSION
from tests import world
from tests.commands import Command


def files_of(result):
    return {one["file"]: one for one in result.attrs["provenance"]["inputs"]}


def test_it_lists_the_files_of_the_chosen_release_with_their_checksums(graph, dataset):
    result = graph.rank_genes("600201", method="prince", release=world.MIDDLE, alpha=0.3)
    record, files = result.attrs["provenance"], files_of(result)
    assert (record["genekg"], record["method"], record["parameters"]) == (VERSION, "prince", {"alpha": 0.3})
    dated = {f"pairs-{world.MIDDLE}.tsv", f"{world.MIDDLE}.hpoa", f"hp-{world.MIDDLE}.obo"}
    assert set(files) == {"genes.tsv", "mondo.tsv", "network.tsv", *dated}
    assert {files[name]["release"] for name in dated} == {world.MIDDLE}
    for name, one in files.items():
        assert one["sha256"] == hashlib.sha256((dataset.parent / name).read_bytes()).hexdigest()


def test_every_kind_of_result_has_it(graph):
    learned = graph.rank_genes(terms="Sign A1")
    assert [one["model"] for one in learned.attrs["provenance"]["weights"]] == ["discovery", "diagnosis"]
    assert "pathways.gmt" in files_of(learned)
    assert set(files_of(graph.rank_functions("FAMA1 FAMA2"))) >= {"genes.tsv", "network.tsv", "pathways.gmt"}
    for result in graph.rank_phenotypes("FAMA1"), graph.explain("600101", "FAMA2"), graph.modules("600101", save=False):
        assert f"pairs-{world.NEW}.tsv" in files_of(result)
    assert [one["method"] for one in graph.leave_one_out(method="degree").attrs["provenance"]] == ["degree"]


def test_a_stored_run_has_the_same_record_and_an_edit_changes_it(fresh):
    result = fresh.rank_phenotypes({"FAMA1": 2, "FAMA2": 1}, save="mine")
    run = fresh.query("MATCH (r:Run) RETURN r")["r"][0]
    assert json.loads(run["provenance"]) == result.attrs["provenance"]
    assert run["gene_weights"] == [2, 1]
    fresh.query("MATCH (:Gene {symbol: 'FAMB1'})-[a:ASSOCIATED_WITH]->() DELETE a", write=True)
    assert fresh.rank_phenotypes("FAMA1").attrs["provenance"]["content"] != result.attrs["provenance"]["content"]


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["phenotypes", "FAMA3", "OLD104", "<i>NOSUCH"], [world.ODD_NAME, "OLD104", "<i>NOSUCH", "unknown: 1"]),
        (["genes", "600103"], [world.ODD_NAME, "FAMA3", f"pairs-{world.NEW}.tsv"]),
        (["functions", "FAMA1", "FAMA2"], ["Pathway A", "pathways.gmt"]),
    ],
)
def test_a_report_is_one_page_that_needs_nothing_else(cli, page, tmp_path, words, shown):
    cli("rank", *words, "--report", tmp_path / "report.html")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    text = page.inner_text("body")
    assert [part for part in (*shown, VERSION) if part not in text] == []
    assert len(requested) == 1


def test_a_report_that_cannot_be_written_is_refused_first(graph, tmp_path):
    for file, reason in ("report.tsv", "must end in .html"), ("nowhere/report.html", "no folder"):
        with pytest.raises(KgError, match=reason):
            graph.rank_genes("600101", report=tmp_path / file)


def test_cite_names_the_sources_that_are_loaded_and_no_others(cli):
    works = {work["for"]: work for work in cli.json("cite")}
    assert works["HGNC"]["files"] == "genes.tsv" and works["HPO"]["doi"] == "10.1093/nar/gkad1005"
    assert "network.tsv" in works["other files"]["files"] and "STRING" not in works
    assert "https://doi.org/10.1371/journal.pcbi.1000641" in cli("cite").out


def test_in_python_only_what_needs_attention_is_printed(graph):
    def printed(genes):
        code = f"import kg; kg.connect().rank_phenotypes({genes!r}, method='rcnet')"
        result = subprocess.run([sys.executable, "-c", code], env=Command(graph.home).environment, capture_output=True)
        return (result.stdout + result.stderr).decode()

    assert printed("FAMA1 FAMA2") == ""
    assert printed("FAMA1 NOSUCH") == "NOSUCH: unknown\n"


def test_the_checksum_does_not_follow_the_order_of_the_edges(fresh):
    def checksum_with_edges(order):
        fresh.query(
            f"""MATCH (a)-[old:INTERACTS_WITH]->(b) WITH a, b, old ORDER BY a.id + b.id {order}
                WITH collect([a, b]) AS pairs, collect(old) AS all FOREACH (old IN all | DELETE old)
                WITH pairs UNWIND pairs AS pair WITH pair[0] AS a, pair[1] AS b
                WITH a, b, exp(toInteger(right(b.id, 3)) % 13) / 7 AS weight
                CREATE (a)-[:INTERACTS_WITH {{network: 'ppi', weight: weight}}]->(b)""",
            write=True,
        )
        return fresh.rank_genes("600209", method="learned").attrs["provenance"]["content"]

    assert checksum_with_edges("ASC") == checksum_with_edges("DESC")
