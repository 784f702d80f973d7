"""A machine that is not as it should be: its disk, its files, its ports and its Java."""

import json
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

import kg
from kg.server import jars, java
from kg.server.processes import has_ended
from tests.commands import Command
from tests.conftest import contents
from tests.kills import heed_interrupts
from tests.mirror import Mirror
from tests.world import table

RANK = ("rank", "genes", "600101", "--method", "prince")


def no_file_may_grow():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.fixture
def small_disk(tmp_path):
    """Room for Browser's files, and not for a database."""
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=56m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("this user cannot mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="only Linux can limit another process's files")
def test_a_disk_that_fills_during_a_load_loses_nothing(fresh, write):
    before, server = contents(fresh), fresh.database.server
    log = max((server.data / "transactions/neo4j").glob("neostore*"), key=lambda file: int(file.suffix[1:]))
    psutil.Process(server.pid).rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 5000,) * 2)
    pairs = [(100 + a, 100 * family + b) for a in range(1, 13) for family in range(2, 7) for b in range(1, 13)]
    with pytest.raises(kg.ServerError, match="make room"):
        fresh.load_interactions(write("more.tsv", table(("entrez_a", "entrez_b"), *pairs)), "more")
    with log.open("ab") as file:  # once there is room, Neo4j flushes its buffer again, behind the torn write
        file.write(b"\xe0" * 50_000)
    assert contents(fresh) == before


def test_a_full_disk_is_named_at_the_start_and_in_the_download(small_disk):
    command = Command(small_disk / "home")
    assert "is full" in command("db", "start", fails=True).err
    assert not command.json("db", "status")[0]["running"]
    command.environment |= {"KG_DOWNLOADS": str(small_disk / "jars"), "KG_MAVEN_MIRROR": Mirror().url}
    assert "set KG_DOWNLOADS" in command("db", "start", fails=True).err


def test_a_cache_that_is_damaged_stale_or_cannot_be_written_changes_no_ranking(fresh, tmp_path):
    command, cache = Command(fresh.home), fresh.home / "cache"
    shutil.rmtree(cache)
    expected = command(*RANK, preexec_fn=no_file_may_grow).out
    assert not list(cache.glob("*"))
    assert command(*RANK).out == expected
    stale = shutil.copytree(cache, tmp_path / "stale")
    files = sorted(cache.iterdir())
    assert len(files) >= 3
    for number, file in enumerate(files):
        whole = file.read_bytes()
        half = len(whole) // 2
        file.write_bytes((whole[:half], b"", whole[:half] + b"\xff" * 64 + whole[half + 64 :])[number % 3])
    assert command(*RANK).out == expected
    # An edit that changes no count.
    fresh.query("MATCH (:Gene {symbol: 'FAMA1'})-[r:INTERACTS_WITH]-() SET r.weight = 0.001", write=True)
    shutil.copytree(stale, cache, dirs_exist_ok=True)
    edited = command(*RANK).out
    shutil.rmtree(cache)
    assert command(*RANK).out == edited != expected


def test_a_moved_home_then_taken_ports_and_a_pid_that_now_names_another_process(empty, tmp_path):
    server, command = empty.database.server, Command(empty.home)
    process, moved = psutil.Process(server.pid), empty.home.rename(tmp_path / "moved")
    try:
        Command(moved)("db", "stop")
        assert has_ended(process)
    finally:
        moved.rename(empty.home)
    file = empty.home / "server.json"
    record = json.loads(file.read_text())
    with (
        socket.create_server(("127.0.0.1", record["bolt_port"])),
        socket.create_server(("127.0.0.1", record["http_port"])),
        subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as other,
    ):
        file.write_text(json.dumps({**record, "pid": other.pid, "wanted": True}))
        assert not command.json("db", "status")[0]["running"]
        command("db", "stop")
        assert not empty.status()["server"][0].endswith(f":{record['bolt_port']}")
        assert other.poll() is None


def test_a_running_server_whose_record_is_lost(empty):
    (empty.home / "server.json").write_text("")
    assert empty.status()["genes"][0] == 0


def test_a_wrong_password_names_its_file_and_not_the_password(empty):
    file, right = empty.home / "password", empty.database.server.password()
    file.write_text("not-the-password")
    try:
        message = Command(empty.home)("status", fails=True).err
    finally:
        file.write_text(right)
    assert str(file) in message
    assert "not-the-password" not in message
    assert Command(empty.home).json("status")[0]["genes"] == 0


def test_jars_that_are_missing_or_wrong_are_downloaded_again(tmp_path, monkeypatch):
    mirror = Mirror()
    monkeypatch.setenv("KG_DOWNLOADS", str(tmp_path))
    monkeypatch.setenv("KG_MAVEN_MIRROR", mirror.url)
    (tmp_path / f"neo4j-{jars.NEO4J_VERSION}/lib").mkdir(parents=True)
    name, other = sorted(mirror.jars)[:2]
    right, mirror.jars[name] = mirror.jars[name], mirror.jars[other]
    with pytest.raises(kg.ServerError, match="checksum is wrong"):
        jars.neo4j_folder()
    mirror.jars[name] = right
    assert (jars.neo4j_folder() / "lib" / name).read_bytes() == right.read_bytes()


@pytest.mark.parametrize("banner", [None, 'java version "1.8.0_402"', 'openjdk version "25" 2025', "No Java runtime"])
def test_with_no_java_or_a_wrong_one_a_private_one_is_installed_once(banner, tmp_path, monkeypatch):
    real, installs = java.find_java(), []

    def install(prefix):  # in place of a download of 240 MB
        installs.append(prefix)
        (prefix / "lib/jvm/bin").mkdir(parents=True)
        (prefix / "lib/jvm/bin/java").symlink_to(real)

    (tmp_path / "bin").mkdir()
    if banner:
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)
    (tmp_path / "java-21/lib/jvm/bin").mkdir(parents=True)  # left by a killed install
    for name, value in {"PATH": tmp_path / "bin", "JAVA_HOME": tmp_path, "KG_DOWNLOADS": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(java, "_install", install)
    assert java.find_java() == java.find_java() == str(tmp_path / "java-21/lib/jvm/bin/java")
    assert len(installs) == 1


def test_a_slow_query_shows_life_and_stops_at_the_first_interrupt(graph, cli):
    def running():
        return len(graph.query("SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH 'UNWIND range'"))

    endless = "UNWIND range(1, 100000000000) AS n RETURN sum(n % 7)"
    process = cli.start("query", endless, preexec_fn=heed_interrupts)
    try:
        while not running() and process.poll() is None:
            time.sleep(0.1)
        assert any("still working" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1] and process.returncode
    finally:
        process.kill()
    assert any(not running() or time.sleep(0.1) for _ in range(600))


def test_what_a_killed_restore_left_goes_with_the_next_command(graph, cli):
    (graph.database.server.scratch / "data").mkdir(parents=True)
    cli("status")
    assert not graph.database.server.scratch.exists()


def test_a_bookmark_that_the_server_does_not_know_is_forgotten(graph, tmp_path):
    uri = graph.database.server.bolt.replace("bolt:", "neo4j:")
    with kg.connect(tmp_path, uri=uri, password=graph.database.server.password()) as remote:
        expected = remote.releases()
        remote.database._connected[1].execute_query_bookmark_manager.update_bookmarks([], ["of another history"])
        assert remote.releases().equals(expected)
