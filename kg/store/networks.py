"""Write a network in many transactions, and publish it in one."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array
from kg.errors import KgError
from kg.progress import track
from kg.store import recovery
from kg.store.database import Database, Transaction, aside
from kg.store.nodes import NodeChanges
from kg.store.schema import NETWORK_WORDS
from kg.store.snapshot import Snapshot

EDGES_PER_WRITE = 40_000
PENDING = "network"  # there is one writer, so one such task at a time


def write_network(
    snapshot: Snapshot,
    kind: str,
    name: str,
    edges: pd.DataFrame,
    nodes: NodeChanges,
    properties: dict[str, Any],
    publish: Callable[[Transaction], None],
) -> None:
    """`edges` has categorical `a` and `b`, sorted, and `weight`. `publish` runs in the publishing transaction."""
    database, words = snapshot.database, NETWORK_WORDS[kind]
    replacing = name in snapshot.catalog.networks[kind]
    tag = f"{name},{secrets.token_hex(4)}" if replacing else name  # no name has a comma
    if not replacing and database.read("networks.is_tag_used", words, tag=name)[0][0]:
        raise KgError(
            f"The graph has {words['type']} relationships of its own with network {name!r}: choose another name."
        )

    def stage(transaction: Transaction) -> None:
        recovery.plan(transaction, PENDING, action="remove edges", kind=kind, tag=tag, new_nodes=list(nodes.new))
        nodes.create(transaction)

    def finish(transaction: Transaction) -> None:
        nodes.update(transaction)
        recovery.done(transaction, PENDING)
        if replacing:
            recovery.plan(transaction, PENDING, action="remove edges", kind=kind, tag=name, successor=tag)
        stored = {**properties, "edges": len(edges), "tags": [tag] if replacing else None}
        transaction.rows("networks.save", name=name, kind=kind, properties=stored)
        publish(transaction)

    database.write(stage)
    for _ in track(write_edges(database, kind, tag, edges), len(edges) // EDGES_PER_WRITE + 1, name):
        pass
    database.write(finish)
    recovery.recover(database)


def write_edges(database: Database, kind: str, tag: str, edges: pd.DataFrame) -> Iterator[None]:
    """Create the edges, a batch in each transaction."""
    ids = edges["a"].cat.categories.to_numpy()
    a, b, weights = edges["a"].cat.codes.to_numpy(), edges["b"].cat.codes.to_numpy(), edges["weight"].to_numpy()

    def write(transaction: Transaction, batch: Array) -> None:
        used, ends = np.unique([a[batch], b[batch]], return_inverse=True)
        first, second = ends.reshape(2, -1).tolist()
        parameters = {"ids": ids[used].tolist(), "a": first, "b": second, "weights": weights[batch].tolist()}
        transaction.create_links("networks.create", NETWORK_WORDS[kind], len(batch), tag=tag, **parameters)

    starts = range(0, len(edges), EDGES_PER_WRITE)
    return database.write_batches(
        aside(write), (np.arange(start, min(start + EDGES_PER_WRITE, len(edges))) for start in starts)
    )


def unpublish_network(transaction: Transaction, kind: str, name: str) -> None:
    """The network is gone for readers at once; `recovery.recover` then removes its edges."""
    transaction.rows("networks.delete", name=name, kind=kind)
    transaction.rows("graph.delete_sources", name=name, kinds=[kind])
    recovery.plan(transaction, PENDING, action="remove edges", kind=kind, tag=name)
