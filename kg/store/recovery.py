"""Finish or undo writes that take several transactions.

Each such write first leaves a GenekgPending node that says what to do should it never end. All steps can be repeated.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from kg.progress import step, track
from kg.store.database import Database, Transaction
from kg.store.schema import NETWORK_WORDS, PROPERTIES
from kg.store.snapshot import nodes_in_batches

EDGES_PER_DELETE = 50_000
PHENOTYPES_PER_DELETE = 400


def plan(transaction: Transaction, name: str, **task: Any) -> None:
    """Note a task that the next command must finish if this one is killed."""
    transaction.rows("graph.save", {"label": "GenekgPending"}, name=name, properties=task)


def done(transaction: Transaction, name: str) -> None:
    """Strike that task off."""
    transaction.rows("graph.delete", {"label": "GenekgPending"}, name=name)


def recover(database: Database) -> None:
    """Finish or undo whatever is still noted."""
    while tasks := database.read("graph.pending"):
        task = tasks[0]["pending"]
        actions = {
            "remove edges": _remove_edges,
            "retag edges": _retag_edges,
            "remove nodes": _remove_nodes,
            "end run": _end_run,
        }
        actions[task["action"]](database, task)


def _each_edge_batch(database: Database, statement: str, task: Mapping[str, Any], **parameters: Any) -> None:
    words = NETWORK_WORDS[task["kind"]]
    batches = nodes_in_batches(database.read("networks.degrees", words)[0], EDGES_PER_DELETE)
    # Deleting locks both ends of an edge, so two writers would only deadlock.
    for nodes in track(batches, len(batches), "edges"):
        database.run_aside(statement, words, nodes=nodes, **parameters)


def _remove_edges(database: Database, task: Mapping[str, Any]) -> None:
    """The edges of a load that was never published, or of a network that was deleted or replaced."""
    with step("Removing the edges of an unfinished, deleted or replaced network"):
        _each_edge_batch(database, "networks.delete_edges", task, tag=task["tag"])

    def finish(transaction: Transaction) -> None:
        transaction.rows("nodes.delete_unlinked", NETWORK_WORDS[task["kind"]], ids=task.get("new_nodes", []))
        done(transaction, task["name"])
        if successor := task.get("successor"):
            _set_tags(transaction, task["kind"], task["tag"], [successor, task["tag"]])
            plan(transaction, task["name"], action="retag edges", kind=task["kind"], tag=successor, network=task["tag"])

    database.write(finish)


def _remove_nodes(database: Database, task: Mapping[str, Any]) -> None:
    """The nodes that only a deleted load had brought. Each batch is published, as readers number the nodes."""
    label, ids = task["label"], task["ids"]
    own_properties = ["id", "symbol"] if label == "Gene" else list(PROPERTIES[label])

    def remove(transaction: Transaction, batch: list[str]) -> None:
        transaction.rows("contributions.remove_orphans", {"label": label}, ids=batch, properties=own_properties)
        transaction.rows("graph.publish", settings={})

    for start in range(0, len(ids), PHENOTYPES_PER_DELETE):
        database.write(partial(remove, batch=ids[start : start + PHENOTYPES_PER_DELETE]))
    database.write(lambda transaction: done(transaction, task["name"]))


def _retag_edges(database: Database, task: Mapping[str, Any]) -> None:
    """A replacement was staged under another tag, and takes the network's name once the old edges are gone."""
    _each_edge_batch(database, "networks.retag", task, tag=task["tag"], name=task["network"])

    def finish(transaction: Transaction) -> None:
        _set_tags(transaction, task["kind"], task["network"], None)
        done(transaction, task["name"])

    database.write(finish)


def _set_tags(transaction: Transaction, kind: str, name: str, tags: list[str] | None) -> None:
    transaction.rows("networks.save", name=name, kind=kind, properties={"tags": tags})
    transaction.rows("graph.publish", settings={})


def _end_run(database: Database, task: Mapping[str, Any]) -> None:
    """A killed live run keeps the phenotypes that it finished. A kept run is whole or has no rows."""
    run = task["name"]
    if task["remove_rows"]:
        ids = database.read("predictions.targets")[0][0]
        batches = [ids[start : start + PHENOTYPES_PER_DELETE] for start in range(0, len(ids), PHENOTYPES_PER_DELETE)]
        for batch in track(batches, len(batches), "removing predictions"):
            database.run_aside("predictions.delete_rows", phenotypes=batch, run=run)

    def finish(transaction: Transaction) -> None:
        if task.get("remove_run"):
            transaction.rows("predictions.delete_run", id=run)
        else:
            transaction.rows("predictions.set_status", id=run, status="incomplete", rows=None)
        done(transaction, run)

    database.write_aside(finish)
