"""Write rankings back as relationships, with the run that made them."""

import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from analytics.arrays import Array, digest
from analytics.methods import Method
from kg.errors import KgError
from kg.store import recovery
from kg.store.catalog import Selection
from kg.store.database import Database, Transaction
from kg.store.matrices import described

ALL_PHENOTYPES = "all phenotypes"


@dataclass(frozen=True)
class Run:
    method: Method
    selection: Selection
    target: str
    top: int
    keep: bool
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def live(self) -> bool:
        return self.selection.current and not self.keep

    @property
    def words(self) -> dict[str, str]:
        return {"type": "PREDICTED_FOR" if self.live else "WAS_PREDICTED_FOR"}

    def save(self, transaction: Transaction, status: str, **more: Any) -> None:
        properties = {
            "id": self.id,
            "method": self.method.name,
            "parameters": json.dumps(self.method.settings),
            "network": self.selection.network,
            "similarity": self.selection.similarity,
            "release": self.selection.release,
            "selection": json.dumps(asdict(self.selection)),
            "inputs": inputs_of(self.method),
            "weights": described(self.method, self.selection).get("weights"),
            "target": self.target,
            "top": self.top,
            "live": self.live,
            "status": status,
        }
        transaction.rows("predictions.save_run", properties={**properties, **more})


def inputs_of(method: Method) -> str:
    return digest(method.knowledge.digest, method.identity)


@dataclass(frozen=True)
class Rankings:
    """For each phenotype, its best genes as positions in the method's knowledge. Empty where there is no evidence."""

    phenotypes: list[str]
    genes: list[Array]
    scores: list[list[float]]
    known: list[list[bool]]


def write_run(database: Database, run: Run, batches: Iterable[Rankings]) -> int:
    """Replace each phenotype's predictions in one transaction, so that a reader sees the old ones or the new."""

    def start(transaction: Transaction) -> None:
        run.save(transaction, "running")
        recovery.plan(transaction, run.id, action="end run", remove_rows=not run.live)

    def finish(transaction: Transaction) -> None:
        transaction.rows("predictions.set_status", id=run.id, status="complete", rows=rows)
        recovery.done(transaction, run.id)
        if run.live:
            transaction.rows("predictions.supersede", id=run.id, method=run.method.name, target=run.target)
            transaction.rows("graph.save", {"label": "Genekg"}, name="graph", properties={"method": run.method.name})

    database.write(start)
    rows = sum(write_rankings(database, run, batches))
    database.write(finish)
    return rows


def write_rankings(database: Database, run: Run, batches: Iterable[Rankings]) -> Iterable[int]:
    ids = np.array(run.method.knowledge.genes, dtype=object)

    def write(transaction: Transaction, batch: Rankings) -> int:
        if run.live:
            transaction.rows("predictions.delete_live", phenotypes=batch.phenotypes, method=run.method.name)
        used = np.unique(np.concatenate(batch.genes))
        rows = sum(map(len, batch.genes))
        transaction.create_links(
            "predictions.create",
            run.words,
            rows,
            ids=ids[used].tolist(),
            phenotypes=batch.phenotypes,
            genes=[np.searchsorted(used, genes).tolist() for genes in batch.genes],
            scores=batch.scores,
            known=batch.known,
            method=run.method.name,
            run=run.id,
        )
        return rows

    return database.write_batches(write, batches)


def write_gene_set(
    transaction: Transaction,
    run: Run,
    name: str,
    weights: Mapping[str, float],
    rows: list[dict[str, Any]],
    hide_known: bool,
) -> None:
    """A set and its ranking. Each row has an `id` and the `properties` of its relationship."""
    if transaction.rows("predictions.is_foreign_set", name=name)[0][0]:
        raise KgError(f"The graph has a GeneSet {name!r} that genekg did not make: choose another name.")
    members = {"genes": list(weights), "weights": list(weights.values())}
    shared = {"name": name, "method": run.method.name}
    transaction.rows(
        "predictions.save_gene_set", content=digest(sorted(weights.items())), live=run.live, **shared, **members
    )
    transaction.rows("predictions.create_for_gene_set", run.words, rows=rows, run=run.id, **shared)
    run.save(transaction, "complete", rows=len(rows), hide_known=hide_known, **members)
