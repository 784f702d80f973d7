"""Score every phenotype, and write its best genes back."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.methods import GeneRanker
from kg.analytics.network import BULK
from kg.analytics.ranks import best_first
from kg.api.choices import checked_top, chosen_ranker
from kg.api.operation import operation
from kg.assembly.associations import known_pairs
from kg.assembly.provenance import provenance_of
from kg.errors import KgError
from kg.feedback import Feedback
from kg.progress import log, step, track
from kg.results import Result
from kg.store.catalog import Networks
from kg.store.predictions import ALL_PHENOTYPES, Rankings, Run, write_run
from kg.store.snapshot import Snapshot
from kg.store.store import Store

MAX_PREDICTIONS = 30_000_000
ROWS_PER_WRITE = 20_000


@operation
def predict(
    store: Store,
    /,
    *,
    method: str | None = None,
    network: Networks = None,
    similarity: str | None = None,
    release: str | None = None,
    all_kinds: bool = False,
    top: int = 100,
    keep: bool = False,
    **parameters: float | None,
) -> pd.DataFrame:
    """Store each phenotype's `top` genes as PREDICTED_FOR, in place of the method's earlier ones.

    A run on an older release, or one to `keep`, writes WAS_PREDICTED_FOR instead, and replaces nothing.
    """
    with store.writing() as snapshot:
        selection = snapshot.catalog.select(network, similarity, release, all_kinds)
        feedback = Feedback()
        ranker = chosen_ranker(snapshot, selection, method, parameters, feedback, BULK)
        run = Run(provenance_of(snapshot, selection, ranker), selection, ALL_PHENOTYPES, checked_top(top), keep)
        knowledge = ranker.knowledge
        if len(knowledge.phenotypes) * min(top or len(knowledge.genes), len(knowledge.genes)) > MAX_PREDICTIONS:
            raise KgError(f"That would be more than {MAX_PREDICTIONS:,} predictions: lower --top.")
        ranked: list[str] = []
        with step(f"Scoring {len(knowledge.phenotypes):,} phenotypes with {ranker.name}, and storing the predictions"):
            rows = write_run(store.database, run, rankings(snapshot, run, ranker, ranked))
    without = len(snapshot.phenotypes.position) - len(ranked)
    if without:
        log.info("%s phenotypes have no evidence, and so no ranking", f"{without:,}")
    summary = {"run": run.id, "method": ranker.name, "release": selection.release, "relationship": run.words["type"]}
    row = {**summary, "phenotypes": len(ranked), "without_evidence": without, "predictions": rows}
    return Result("Which genes may cause each disease?", pd.DataFrame([row]), feedback, run.provenance).to_frame()


def rankings(snapshot: Snapshot, run: Run, ranker: GeneRanker, ranked: list[str]) -> Iterator[Rankings]:
    """Batches that cover all the graph's phenotypes, so that one without evidence loses its old predictions.

    Those that get a ranking are added to `ranked`.
    """
    knowledge, known = ranker.knowledge, known_pairs(snapshot, run.selection)
    everywhere = np.array([snapshot.genes.position[gene] for gene in knowledge.genes])
    known = known[[snapshot.phenotypes.position[phenotype] for phenotype in knowledge.phenotypes]][:, everywhere]

    score = ranker.score_all()

    def of_block(block: Array) -> Rankings:
        scores = np.ascontiguousarray(score(block).T)
        best = [best_first(row, run.top) if not np.isnan(row[0]) else np.array([], int) for row in scores]
        best = [genes[row[genes] != 0] for genes, row in zip(best, scores, strict=True)]  # no path leads to such a gene
        flags = known[block].toarray() > 0
        return Rankings(
            knowledge.genes,
            [knowledge.phenotypes[at] for at in block],
            best,
            [row[genes].tolist() for genes, row in zip(best, scores, strict=True)],
            [row[genes].tolist() for genes, row in zip(best, flags, strict=True)],
        )

    size = int(np.clip(ROWS_PER_WRITE // (run.top or len(knowledge.genes)), 1, 128))
    for batch in track(
        in_blocks(of_block, len(knowledge.phenotypes), size), len(knowledge.phenotypes) // size + 1, ranker.name
    ):
        ranked += [phenotype for phenotype, genes in zip(batch.phenotypes, batch.genes, strict=True) if len(genes)]
        yield batch
    others = [phenotype for phenotype in snapshot.phenotypes.position if phenotype not in knowledge.phenotype_position]
    for start in range(0, len(others), size):
        ids = others[start : start + size]
        yield Rankings([], ids, [np.array([], int)] * len(ids), [[]] * len(ids), [[]] * len(ids))
