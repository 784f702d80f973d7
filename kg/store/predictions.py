"""Write rankings back as relationships, with the run that made them."""

import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from kg.analytics.arrays import Array, digest
from kg.analytics.ranks import shared_ranks
from kg.errors import KgError, NameTakenError
from kg.provenance import Provenance
from kg.store import recovery
from kg.store.catalog import Selection
from kg.store.database import Database, Transaction, aside

ALL_PHENOTYPES = "all phenotypes"


@dataclass(frozen=True)
class Run:
    """One ranking that is stored: what it was made with, and for what."""

    provenance: Provenance
    selection: Selection
    target: str
    top: int
    keep: bool
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    @property
    def method(self) -> str:
        """Its name."""
        return self.provenance.method

    @property
    def live(self) -> bool:
        """Whether it takes the place of its method's earlier ranking."""
        return self.selection.current and not self.keep

    @property
    def words(self) -> dict[str, str]:
        """The type of its relationships, for the statements."""
        return {"type": "PREDICTED_FOR" if self.live else "WAS_PREDICTED_FOR"}

    def save(self, transaction: Transaction, status: str, **more: Any) -> None:
        """Create its Run node."""
        properties = {
            "id": self.id,
            "method": self.method,
            "parameters": json.dumps(self.provenance.parameters),
            "network": self.selection.network,
            "similarity": self.selection.similarity,
            "release": self.selection.release,
            "selection": json.dumps(asdict(self.selection)),
            "inputs": self.provenance.content,
            "provenance": json.dumps(self.provenance.to_data()),
            "target": self.target,
            "top": self.top,
            "live": self.live,
            "status": status,
            "stale": False,
        }
        transaction.rows("predictions.save_run", properties={**properties, **more})


@dataclass(frozen=True)
class Rankings:
    """For each phenotype or group, its best genes as positions in `gene_ids`. Empty where there is no evidence."""

    gene_ids: list[str]
    targets: list[str] = field(default_factory=list)
    genes: list[Array] = field(default_factory=list)
    scores: list[list[float]] = field(default_factory=list)
    ranks: list[list[int]] = field(default_factory=list)
    known: list[list[bool]] = field(default_factory=list)
    of_siblings: list[list[bool]] = field(default_factory=list)

    def add(self, target: str, genes: Array, scores: Array, known: Array, of_siblings: Array) -> None:
        """One more ranking."""
        self.targets.append(target)
        self.genes.append(genes)
        self.scores.append(scores.tolist())
        self.ranks.append(shared_ranks(scores).tolist())
        self.known.append(known.tolist())
        self.of_siblings.append(of_siblings.tolist())


def write_run(database: Database, run: Run, batches: Iterable[Rankings]) -> int:
    """Replace each phenotype's predictions in one transaction, so that a reader sees the old ones or the new."""

    def start(transaction: Transaction) -> None:
        run.save(transaction, "running")
        recovery.plan(transaction, run.id, action="end run", remove_rows=not run.live)

    def finish(transaction: Transaction) -> None:
        transaction.rows("predictions.set_status", id=run.id, status="complete", rows=rows)
        recovery.done(transaction, run.id)
        if run.live:
            transaction.rows("predictions.supersede", id=run.id, method=run.method, target=run.target)
            transaction.rows("graph.save", {"label": "Genekg"}, name="graph", properties={"method": run.method})

    database.write_aside(start)
    rows = sum(write_rankings(database, run, batches))
    database.write_aside(finish)
    return rows


def write_rankings(database: Database, run: Run, batches: Iterable[Rankings]) -> Iterable[int]:
    """Write the batches, and give the number of rows of each."""

    def write(transaction: Transaction, batch: Rankings) -> int:
        if run.live:
            transaction.rows("predictions.delete_live", phenotypes=batch.targets, method=run.method)
        used = np.unique(np.concatenate(batch.genes))
        rows = sum(map(len, batch.genes))
        transaction.create_links(
            "predictions.create",
            run.words,
            rows,
            ids=[batch.gene_ids[gene] for gene in used.tolist()],
            phenotypes=batch.targets,
            genes=[np.searchsorted(used, genes).tolist() for genes in batch.genes],
            scores=batch.scores,
            ranks=batch.ranks,
            known=batch.known,
            siblings=batch.of_siblings,
            method=run.method,
            run=run.id,
        )
        return rows

    return database.write_batches(aside(write), batches)


def check_name_of_set(transaction: Transaction, name: str, weights: Mapping[str, float] | None) -> None:
    """Refuse the name of a user's own node and, if `weights` are given, that of a set with other genes."""
    for (content,) in transaction.rows("predictions.set_content", name=name):
        if content is None:
            raise KgError(f"The graph has a GeneSet {name!r} that genekg did not make: choose another name.")
        if weights is not None and content != _content(weights):
            raise NameTakenError(f"The graph has another gene set named {name}.")


def _content(weights: Mapping[str, float]) -> str:
    return digest(sorted(weights.items()))


def write_gene_set(
    transaction: Transaction,
    run: Run,
    name: str,
    weights: Mapping[str, float],
    rows: list[dict[str, Any]],
    hide_known: bool,
) -> None:
    """A set and its ranking. Each row has an `id` and the `properties` of its relationship."""
    members = {"genes": list(weights), "weights": list(weights.values())}
    shared = {"name": name, "method": run.method}
    transaction.rows("predictions.save_gene_set", content=_content(weights), live=run.live, **shared, **members)
    transaction.rows("predictions.create_for_gene_set", run.words, rows=rows, run=run.id, **shared)
    run.save(
        transaction,
        "complete",
        rows=len(rows),
        hide_known=hide_known,
        genes=list(weights),
        gene_weights=list(weights.values()),
    )
