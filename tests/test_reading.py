"""Tables, terms and options mean the same through Python, the command and the web tool."""

import io
import json

import httpx
import pandas as pd
import pytest
from playwright.sync_api import expect

from kg import KgError
from tests import world
from tests.conftest import web_tool
from tests.tables import CASES, REFUSED, A, B, written
from tests.test_web_page import names


@pytest.fixture(scope="module")
def url(graph):
    with web_tool(graph, "--read-only") as address:
        yield address


def expected_rows(graph, case):
    sets = {str(name).strip(): genes for name, genes in case.sets.items()}
    return rows_of(graph.rank_phenotypes(sets, method="rcnet", top=3).to_dict("records"))


def rows_of(rows):
    return [(row.get("set"), row["id"], round(row["score"], 8)) for row in rows]


@pytest.mark.parametrize("name", CASES)
def test_a_table_ranks_as_its_sets_do_in_python_and_on_the_web(graph, url, write, name):
    case = CASES[name]
    options, expected = {"method": "rcnet", "top": 3, **case.options}, expected_rows(graph, case)
    assert rows_of(graph.rank_phenotypes(file=write("table.txt", case.text), **options).to_dict("records")) == expected
    answer = httpx.post(f"{url}api/rank/phenotypes", json={"genes": case.text, **options}).json()
    assert rows_of(answer["rows"]) == expected
    assert answer["reading"][0].startswith("Read pasted genes: ")


@pytest.mark.parametrize("name", ["annovar", "magma", "muscat", "columns named by the user", "contrasts pooled"])
def test_the_command_says_how_it_read_the_table_before_the_ranking(cli, graph, write, name):
    case = CASES[name]
    options = [word for option, value in case.options.items() for word in (f"--{option.replace('_', '-')}", value)]
    file = write("table.txt", case.text)
    result = cli("rank", "phenotypes", "--file", file, "--method", "rcnet", "--top", 3, "--format", "json", *options)
    assert rows_of(json.loads(result.out)) == expected_rows(graph, case)
    assert result.err.startswith("Read table.txt: genes from ")


@pytest.mark.parametrize(
    ("name", "reading"), [("scanpy", {"index_col": 0}), ("muscat", {}), ("seurat conserved", {"index_col": 0})]
)
def test_a_dataframe_is_read_like_its_file(graph, name, reading):
    frame = pd.read_csv(io.StringIO(CASES[name].text), **reading)
    ranking = graph.rank_phenotypes(frame, method="rcnet", top=3)
    assert rows_of(ranking.to_dict("records")) == expected_rows(graph, CASES[name])


def test_candidates_come_from_any_table_whatever_their_scores(graph, write):
    for text in (CASES["annovar"].text, written("gene,score⏎{A},0⏎{B},NA")):
        assert set(graph.rank_genes("600101", candidates=write("variants.txt", text))["name"]) == {A, B}


def test_the_page_asks_which_column_and_takes_the_answer(page, url):
    page.goto(url)
    page.fill("#genes", REFUSED["two gene columns"].text)
    page.click("button.primary")
    expect(page.locator("#error")).to_contain_text("name different genes")
    page.fill("#gene_column", "nearest_gene")
    page.click("button.primary")
    assert set(names(page)[:2]) == {"Disease B1", "Disease D1"}
    expect(page.locator("#reading")).to_contain_text("genes from 'nearest_gene'; no filter")


def test_a_denied_sign_is_absent_and_a_contradiction_is_named(graph):
    typed = graph.rank_genes(terms=f"Sign C3, Sign C4; NO Sign C2 ({world.term(3, 2)})")
    assert typed.equals(graph.rank_genes(terms="Sign C3, Sign C4", excluded="Sign C2"))
    assert typed.attrs["ids"][2]["note"] == "absent"
    contradicted = graph.rank_genes(terms="Sign C3, Sign C4", excluded="Sign C0")
    assert any("Sign C0 is excluded, but its subtype" in note for note in contradicted.attrs["notes"])
    assert contradicted.equals(graph.rank_genes(terms="Sign C3, Sign C4"))


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda graph: graph.rank_phenotypes(A, cutoff=0.01), "--cutoff has nothing"),
        (lambda graph: graph.rank_phenotypes(A, trait="x"), "--trait has nothing"),
        (lambda graph: graph.rank_phenotypes(A, keep=True), "add --save"),
        (lambda graph: graph.rank_phenotypes(A, prior=0.5), "--prior bears only"),
        (lambda graph: graph.rank_genes("600101", prior=0.5), "--prior bears only"),
        (lambda graph: graph.rank_genes("600101", gene_column="x"), "without --candidates"),
        (lambda graph: graph.explain("600101", [A, B], terms="Sign A1"), "one gene or one disease at a time"),
        (lambda graph: graph.cross_validate(control_size=10), "--control random"),
    ],
)
def test_an_option_with_nothing_to_act_on_is_refused(graph, call, advice):
    with pytest.raises(KgError, match=advice):
        call(graph)


@pytest.mark.parametrize(
    "words",
    [
        ["rank", "genes", "--candidates", "a.txt", "--candidates", "b.txt"],
        ["rank", "phenotypes", "--file=a.txt", "--file", "b.txt"],
        ["predict", "--top", "1", "--top", "2"],
    ],
)
def test_an_option_given_twice_is_refused(cli, words):
    assert "is given 2 times" in cli(*words, fails=True).err


def test_the_region_is_echoed(cli):
    assert "The region is chr1:1-5,000,000, on " in cli("rank", "genes", "600101", "--region", "chr1:1-5M").err
