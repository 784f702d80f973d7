"""Neo4j Browser with the project's style and guide: the local server's, and one set up as the compose file says."""

import re
import shutil
import socket
import subprocess
import sys
import time

import pytest
import yaml
from playwright.sync_api import expect

import kg
from kg.cypher.library import library
from kg.server import local, settings
from kg.server.jars import NEO4J_VERSION
from tests.commands import Command
from tests.conftest import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def compose_settings():
    names = {key: value for key, value in COMPOSE["neo4j"]["environment"].items() if key != "NEO4J_AUTH"}
    return {
        re.sub("__?", lambda mark: "._"[len(mark[0]) - 1], key.removeprefix("NEO4J_")): value
        for key, value in names.items()
    }


def draws_a_guide_query(page, graph):
    graph.query("MATCH (p:Phenotype {id: 'OMIM:600202'}) SET p.id = 'OMIM:154700'", write=True)  # the guide's example
    for method in ("guo", "prince"):
        graph.predict(method=method, top=5)
    page.goto(graph.database.server.browser)
    page.fill("[data-testid=username]", "neo4j")
    page.fill("[data-testid=password]", graph.database.server.password())
    page.click("[data-testid=connect]")
    page.click("pre.runnable >> nth=0")
    page.click("[data-testid=editor-Run]")
    page.wait_for_selector("svg g.node >> text=FAMB2")
    assert page.locator("svg g.node circle[fill='#0B6E75']").count() == 6
    assert page.locator("svg g.relationship", has_text="known").count() == 1
    assert page.locator("svg g.relationship path[fill='#F08A24']").count() == 5


def drawn(page, query):
    """The numbers of nodes and of relationships that Browser draws."""
    frames = page.locator("[data-testid=frame]")
    before = frames.count()
    page.click("#monaco-main-editor")
    page.keyboard.insert_text(query)
    page.click("[data-testid=editor-Run]")
    expect(frames).to_have_count(before + 1)
    frames.first.locator("svg g.node").first.wait_for()
    page.wait_for_timeout(500)  # Browser would add more relationships by a query of its own
    return tuple(frames.first.locator(f"svg g.{part}").count() for part in ("node", "relationship"))


def test_the_local_browser_draws_just_what_a_query_returns(page, fresh):
    draws_a_guide_query(page, fresh)
    paths = library()["prediction-paths"].example().replace("TGFBR1", "FAMB11")
    for query in (paths, fresh.explain("OMIM:154700", "FAMB11").attrs["cypher"]):
        returned = fresh.query(query).attrs["graph"]
        assert drawn(page, query) == (len(returned["nodes"]), len(returned["relationships"]))
        assert len(returned["relationships"]) > 5


def test_the_compose_file_has_the_same_version_and_safe_defaults():
    expected = {**settings.SAFE_DEFAULTS, **settings.browser_settings(7687, 7474, "http://localhost:7475")}
    assert compose_settings() == {**expected, "server.memory.heap.max_size": settings.HEAP}
    assert COMPOSE["neo4j"]["image"] == f"neo4j:{NEO4J_VERSION}-community"
    assert all(port.startswith("127.0.0.1:") for service in COMPOSE.values() for port in service["ports"])
    assert ":?" in COMPOSE["neo4j"]["environment"]["NEO4J_AUTH"]


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
def test_compose_accepts_the_file(monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "a-test-password")
    assert (
        "neo4j/a-test-password"
        in subprocess.run(["docker-compose", "config"], cwd=ROOT, capture_output=True, text=True).stdout
    )


def test_a_server_with_the_compose_settings_through_neo4j_uri(page, dataset, tmp_path, monkeypatch):
    (guide_port,) = local._free_ports(0)
    own_settings = local.local_settings

    def as_composed(bolt, http):
        ports = {"7687": bolt, "7474": http, "7475": guide_port}
        moved = {
            key: re.sub("7687|747[45]", lambda port: str(ports[port[0]]), value)
            for key, value in compose_settings().items()
        }
        return {**own_settings(bolt, http), **moved}

    monkeypatch.setattr(local, "local_settings", as_composed)
    with kg.connect(tmp_path / "server") as graph:
        server = graph.database.server
        server.start()
        arguments = [
            *COMPOSE["guide"]["command"][1:3],
            "127.0.0.1",
            str(guide_port),
            server.browser.removesuffix("/browser/"),
        ]
        guide = subprocess.Popen([sys.executable, *arguments], cwd=ROOT)
        try:
            remote = Command(
                tmp_path / "client", NEO4J_URI=server.bolt, NEO4J_PASSWORD=server.password(), NEO4J_DATABASE="neo4j"
            )
            remote("build", dataset)
            assert remote.json("rank", "genes", "600202")[0]["name"] == "FAMB2"
            assert not (tmp_path / "client/neo4j").exists()
            wrong = Command(tmp_path / "client", NEO4J_URI=server.bolt, NEO4J_PASSWORD="not-the-password")(
                "status", fails=True
            )
            assert "NEO4J_PASSWORD" in wrong.err
            while socket.socket().connect_ex(("127.0.0.1", guide_port)) and guide.poll() is None:
                time.sleep(0.1)
            draws_a_guide_query(page, graph)
        finally:
            guide.kill()
            server.stop()
        assert "does not answer" in remote("status", fails=True).err
