"""The web tool's API."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from kg.server.processes import has_ended
from kg.web.guard import MAX_REQUEST_BYTES
from kg.web.turns import Turns
from tests import world
from tests.conftest import web_tool


@pytest.fixture(scope="module")
def url(graph):
    with web_tool(graph, "--read-only") as address:
        yield address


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


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_the_other_workers_answer_and_end_with_the_first(cli, blow):
    process = cli.start("serve", "--port", "0", start_new_session=True)
    address = re.search(r"http://\S+/", process.stdout.readline())[0]
    first = psutil.Process(process.pid)
    while not any(len(child.net_connections()) > 1 for child in first.children()):
        assert httpx.get(f"{address}api/options", timeout=120).is_success  # until another has connected to Neo4j
    children = first.children()
    first.suspend()
    try:
        answer = httpx.post(f"{address}api/rank/genes", json={"phenotype": "600101"}, timeout=120)
    finally:
        first.resume()
        os.killpg(process.pid, blow) if blow == signal.SIGINT else process.kill()
    assert answer.json()["rows"][0]["name"] == "FAMA1"
    assert "Traceback" not in process.communicate(timeout=120)[1]  # which also waits for all that share its output
    assert not [child for child in psutil.wait_procs(children, 2)[1] if not has_ended(child)]


def test_a_long_request_holds_up_no_other():
    async def requests():
        answered = asyncio.Event()

        async def app(scope, receive, send):
            await answered.wait() if scope["path"] == "/long" else answered.set()

        turns = Turns(app)
        await asyncio.gather(*(turns({"method": "POST", "path": path}, None, None) for path in ("/long", "/short")))
        return answered.is_set()

    with ThreadPoolExecutor(1) as thread:  # Playwright keeps a loop running on the main one
        assert thread.submit(asyncio.run, asyncio.wait_for(requests(), 60)).result()
