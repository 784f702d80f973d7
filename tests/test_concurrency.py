"""Several commands at once."""

import threading

import pytest

import kg
from kg.store.database import Database
from tests import kills
from tests.commands import Command
from tests.conftest import contents
from tests.world import table


def at_once(command, *lines):
    processes = [command.start(*words) for words in lines]
    outputs = [process.communicate(timeout=900) for process in processes]
    assert not any(process.returncode for process in processes), outputs
    return [output for output, _ in outputs]


def star(write, name, edges):
    return write(f"{name}.tsv", table(("entrez_a", "entrez_b"), *((101, 102 + k) for k in range(edges))))


def during_the_load(monkeypatch, action):
    """Run `action` once a load has written its edges, and has yet to publish them."""
    write_batches = Database.write_batches

    def then_act(database, work, batches):
        yield from write_batches(database, work, batches)
        action()

    monkeypatch.setattr(Database, "write_batches", then_act)


def test_two_loads_of_one_file_and_a_third_of_another(fresh, write):
    loads = [("load", "interactions", star(write, *file), "--network", file[0]) for file in (("a", 5), ("b", 9))]
    at_once(Command(fresh.home), *loads, loads[0])
    edges = "MATCH ()-[r:INTERACTS_WITH WHERE r.network <> 'ppi']->() RETURN r.network, count(*)"
    assert dict(kills.rows(fresh, edges)) == {"a": 5, "b": 9}


def test_of_two_predictions_the_later_replaces_the_earlier(empty, tmp_path):
    kills.build(empty, tmp_path)
    at_once(Command(empty.home), *(("predict", "--method", "prince", "--top", top) for top in (10, 20)))
    runs = empty.runs()
    assert list(runs["status"]) == ["replaced", "complete"]
    stored = kills.rows(empty, "MATCH ()-[r:PREDICTED_FOR]->() RETURN r.run, count(*)")
    assert stored == [[runs["id"][1], (runs["top"][1] + 1) * kills.PHENOTYPES]]


def test_a_ranking_during_a_load_sees_nothing_of_it_and_does_not_wait(fresh, write, monkeypatch):
    command, words, seen = Command(fresh.home), ("rank", "genes", "600101", "--method", "prince"), []
    before = command.json(*words)
    during_the_load(monkeypatch, lambda: seen.append(command.json(*words)))
    fresh.load_interactions(star(write, "star", 9), "ppi", replace=True)
    assert seen == [before]
    assert command.json(*words) != before


def test_a_writer_waits_for_another_thread(fresh, write, monkeypatch):
    waiter, was_waiting = threading.Thread(target=fresh.delete_network, args=["star"]), []

    def delete_it():
        waiter.start()
        waiter.join(0.5)
        was_waiting.append(waiter.is_alive())

    during_the_load(monkeypatch, delete_it)
    fresh.load_interactions(star(write, "star", 9), "star")
    waiter.join()
    assert was_waiting == [True]
    assert "star" not in list(fresh.networks()["name"])


def test_a_load_that_lost_its_server_does_not_go_on_with_the_next(fresh, write, monkeypatch):
    """The next server is started twice at once, and its first command undoes the load."""
    before, command, addresses = contents(fresh), Command(fresh.home), []

    def crash_and_restart():
        fresh.database.server.stop(at_once=True)
        addresses.extend(at_once(command, ("db", "start"), ("db", "start")))
        command("status")

    during_the_load(monkeypatch, crash_and_restart)
    with pytest.raises(kg.ServerError, match="run the command again"):
        fresh.load_interactions(star(write, "star", 9), "star")
    assert contents(fresh) == before
    assert len(addresses) == 2
    assert all(command.json("db", "status")[0]["browser"] in address for address in addresses)


def test_a_ranking_does_not_wait_for_what_a_killed_load_left(fresh):
    before = fresh.rank_genes("600201", method="prince")
    fresh.query(
        """MATCH (a:Gene {symbol: 'FAMB1'}), (b:Gene {symbol: 'FAMF1'})
           CREATE (a)-[:INTERACTS_WITH {network: 'cut'}]->(b),
           (:GenekgPending {name: 'network', action: 'remove edges', kind: 'interactions', tag: 'cut'})""",
        write=True,
    )
    assert fresh.rank_genes("600201", method="prince").equals(before) and fresh.store.snapshot().state.pending
    assert fresh.query("MATCH ()-[r {network: 'cut'}]->() RETURN r").empty
