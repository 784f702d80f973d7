"""Two real servers for the whole run: one holds the small world and is only read; one is emptied for each test."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

import kg
from tests import world
from tests.commands import Command

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the real data is not beside this checkout")

for variable in [name for name in os.environ if name.startswith(("NEO4J_", "OMIM_")) or name == "KG_HOME"]:
    del os.environ[variable]  # the tests must never reach a developer's own graph

# Most of the tests' servers live too briefly for Java's optimising compiler to repay the processor time that it takes.
os.environ.setdefault("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=200m")


# These restart a server, which then has to plan every statement again.
RESTARTING = ("backup", "concurrency", "faults", "kills", "released_formats")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker reads the starter graph and the small world. The other changes graphs, with its restarts in a row.

    So each server is started once. The tests that need none go to whichever worker is done first.
    """

    def worker(item):
        if "scratch_server" in item.fixturenames or item.path.name == "test_browser.py":
            return "changing"
        return "reading" if {"starter", "world_server"} & set(item.fixturenames) else None

    first = [f"test_{name}.py" for name in ("starter", "browser", *RESTARTING)]
    items.sort(
        key=lambda item: (not worker(item), first.index(item.path.name) if item.path.name in first else len(first))
    )
    for item in items:
        item.add_marker(pytest.mark.xdist_group(worker(item) or item.path.stem))


def serving(home):
    with kg.connect(home) as graph:
        yield graph
        graph.database.server.stop()


def emptied(graph):
    graph.database.connect()
    with graph.database.session(writable=True) as session:
        session.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS").consume()
        session.run("MATCH (n) DELETE n").consume()
    return graph


def contents(graph):
    """All nodes and relationships, in a form that can be compared."""
    nodes = graph.query(
        "MATCH (n) WHERE NOT n:Genekg|GenekgCounter RETURN labels(n) AS labels, properties(n) AS properties"
    )
    links = graph.query(
        "MATCH (a)-[r]->(b) RETURN coalesce(a.id, a.name), type(r), coalesce(b.id, b.name), properties(r)"
    )
    return sorted(json.dumps(row, sort_keys=True) for frame in (nodes, links) for row in frame.to_numpy().tolist())


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    return world.write(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="session")
def world_server(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def graph(world_server, dataset):
    """The small world with its predictions. Tests must leave it as it is."""
    world_server.build(dataset)
    world_server.predict(method="prince", release=world.MIDDLE)
    for method in ("guo", "prince"):
        world_server.predict(method=method)
    world_server.rank_phenotypes("FAMA1 FAMA2", save="aortopathy", method="rcnet-corr")
    world_server.modules("OMIM:600101", method="prince")
    return world_server


@pytest.fixture(scope="session")
def cli(graph):
    return Command(graph.home)


@pytest.fixture(scope="session")
def scratch_server(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("scratch") / "a hôme with spaces")


@pytest.fixture
def empty(scratch_server):
    return emptied(scratch_server)


@pytest.fixture(scope="session")
def built_world(scratch_server, dataset):
    """The nodes and relationships that the world's files give, by their label and their type."""
    emptied(scratch_server).build(dataset)
    with scratch_server.database.session() as session:
        nodes = session.run("MATCH (n) RETURN labels(n)[0], collect([elementId(n), properties(n)])").values()
        links = session.run("MATCH (a)-[r]->(b) RETURN type(r), collect([elementId(a), elementId(b), properties(r)])")
        return nodes, links.values()


@pytest.fixture
def fresh(built_world, empty):
    """The small world, for a test to change. Copying it takes a tenth of the time of loading it."""
    nodes, links = built_world
    with empty.database.session(writable=True) as session:
        ids = {}
        for label, rows in nodes:
            made = session.run(
                f"UNWIND $rows AS row CREATE (n:{label}) SET n = row[1] RETURN row[0], elementId(n)", rows=rows
            )
            ids |= dict(made.values())
        for kind, rows in links:
            session.run(
                f"""UNWIND $rows AS row MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1]
                    CREATE (a)-[r:{kind}]->(b) SET r = row[2]""",
                rows=[(ids[source], ids[target], properties) for source, target, properties in rows],
            ).consume()
    return empty


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write_file


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A page that must get its answers from this machine alone, and raise no error of its own."""
    context = chromium.new_context(
        viewport={"width": 1300, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(
        lambda url: url.startswith("http") and not url.startswith(("http://localhost", "http://127.0.0.1")), refuse
    )
    yield context.new_page()
    context.close()
    assert not outside


@contextmanager
def web_tool(graph, *options):
    process = Command(graph.home).start("serve", "--port", "0", *options, stderr=None)
    try:
        yield re.search(r"http://\S+/", process.stdout.readline())[0]
    finally:
        process.terminate()
        process.wait()
