"""The web tool in a real browser, and its API."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from kg.web.guard import MAX_REQUEST_BYTES
from tests import world
from tests.conftest import Command


@contextmanager
def web_tool(graph, *options):
    process = Command(graph.home).start("serve", "--port", "0", *options, stderr=None)
    try:
        yield re.search(r"http://\S+/", process.stdout.readline())[0]
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def url(graph):
    with web_tool(graph, "--read-only") as address:
        yield address


def names(page):
    page.wait_for_selector("#ranking td")
    return page.locator("#ranking td button").all_inner_texts()


def test_genes_to_a_sorted_table_an_explanation_a_download_and_a_link(page, url, graph):
    page.goto(url)
    page.select_option("#method", "rcnet")
    page.fill("#genes", "FAMA3\nold102\nNOSUCH1")
    page.click("button.primary")
    expected = list(graph.rank_phenotypes("FAMA3 FAMA2", method="rcnet", top=100)["name"])
    assert names(page) == expected
    assert world.ODD_NAME in expected
    expect(page.locator("#fates")).to_contain_text("NOSUCH1: unknown")
    assert page.locator("#ranking .known").count() == 2
    assert page.locator("#ranking .gene-list", has_text="Known genes: ").count() == 2
    assert page.get_attribute("#ranking a >> text=OMIM:600103", "href") == "https://omim.org/entry/600103"
    page.click("#sort-rank")
    assert names(page) == expected[::-1]
    page.click("#ranking td button >> text=Disease A2")
    page.hover("#picture .node[data-id='NCBIGene:103']")
    assert 0 < page.locator("#picture .node.faded").count() < page.locator("#picture .node").count()
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.click("#download")
    assert "\t\"'=1+1" in download.value.path().read_text()
    page.click("#share")
    other = page.context.new_page()
    other.goto(page.evaluate("navigator.clipboard.readText()"))
    assert names(other) == expected


def test_a_disease_and_symptoms_by_keyboard_on_a_narrow_screen(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    expect(page.locator("#network")).to_have_value("ppi")
    for key in ("Tab", "Tab", "ArrowRight", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("disease b2")
    expect(page.locator("[role=option]")).to_have_count(1)
    page.keyboard.press("Enter")
    assert names(page)[0] == "FAMB2"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#ranking td button >> nth=1").press("Enter")
    expect(page.locator("#reasons")).to_contain_text("association")
    page.keyboard.press("Escape")
    page.check("[value=symptoms]")
    for term in ("sign d4", "sign d6"):
        page.locator("#term").press_sequentially(term)
        expect(page.locator("[role=option]")).to_have_count(1)
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#ranking tbody tr").first).to_contain_text("Disease D4")


def test_upload_save_and_errors(page, fresh, write):
    with web_tool(fresh) as address:
        page.goto(address)
        page.click("button.primary")
        expect(page.locator("#error")).to_contain_text("at least one gene")
        page.set_input_files("#file", write("genes.csv", "gene;weight\nFAME1;2,5\nFAME2;1\n"))
        page.click("button.primary")
        assert names(page)[0].startswith("Disease E")
        page.fill("#save-name", "mine")
        page.click("#save button")
        expect(page.locator("#status")).to_contain_text("Saved")
    assert fresh.query("MATCH (:GeneSet {name: 'mine'})-[c:CONTAINS]->() RETURN sum(c.weight) AS w")["w"][0] == 3.5


def test_the_guards(url, graph):
    rank = f"{url}api/rank/phenotypes"
    body = {"genes": "FAMA1"}
    assert httpx.post(rank, json=body, headers={"Origin": url.rstrip("/")}).status_code == 200
    assert httpx.post(rank, json=body, headers={"Origin": "http://other.example"}).status_code == 403
    assert httpx.get(url, headers={"Host": "other.example"}).status_code == 403
    assert httpx.post(rank, json={**body, "save": "x"}).status_code == 403
    assert httpx.post(rank, content=b" " * (MAX_REQUEST_BYTES + 1)).status_code == 413
    assert httpx.post(rank, content=iter([b"{}"])).status_code == 411
    for path in ("", "openapi.json", "api/options"):
        assert graph.database.server.password() not in httpx.get(url + path).text


def test_the_api_keeps_to_its_description(url, tmp_path):
    # A well-formed request may still name a gene that does not exist, so acceptance is not checked.
    options = [
        "--max-examples",
        "25",
        "--seed",
        "1",
        "--generation-database",
        "none",
        "--exclude-checks",
        "positive_data_acceptance",
    ]
    line = [
        sys.executable,
        "-c",
        "from schemathesis.cli import schemathesis; schemathesis()",
        "run",
        f"{url}openapi.json",
    ]
    result = subprocess.run(
        [*line, *options, "--phases", "examples,coverage,fuzzing"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


def test_twenty_clients_see_the_old_graph_or_the_new_during_a_load(fresh, write):
    with web_tool(fresh) as address, ThreadPoolExecutor(21) as pool, httpx.Client(timeout=120) as client:

        def ask(_=None):
            answer = client.post(f"{address}api/rank/genes", json={"phenotype": "600202", "method": "prince", "top": 8})
            return tuple((row["id"], row["score"]) for row in answer.raise_for_status().json()["rows"])

        old = ask()
        load = pool.submit(fresh.load_interactions, write("new.tsv", world.interactions(1)), "ppi", replace=True)
        seen = set()
        while not load.done():
            seen |= set(pool.map(ask, range(20)))
        load.result()
        new = ask()
    assert old != new
    assert seen
    assert seen <= {old, new}
