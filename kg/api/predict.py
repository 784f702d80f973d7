"""Score every phenotype, and write its best genes back."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks, row_indices
from kg.analytics.methods import GeneRanker
from kg.analytics.network import BULK
from kg.analytics.ranks import down_to_new
from kg.api.choices import checked_top, chosen_ranker
from kg.api.operation import operation
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import KnownGenes, member_shares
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
LARGEST_STORED_GROUP = 500  # subtypes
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
    """Store each disease's `top` new genes, and the known ones above them, in place of the method's earlier ones.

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
    groups = sum(identifier.startswith("MONDO:") for identifier in ranked)
    without = len(snapshot.phenotypes.position) - (len(ranked) - groups)
    if without:
        log.info("%s phenotypes have no evidence, and so no ranking", f"{without:,}")
    summary = {"run": run.id, "method": ranker.name, "release": selection.release, "relationship": run.words["type"]}
    row = {
        **summary,
        "phenotypes": len(ranked) - groups,
        "groups": groups,
        "without_evidence": without,
        "predictions": rows,
    }
    return Result("Which genes may cause each disease?", pd.DataFrame([row]), feedback, run.provenance).to_frame()


def rankings(snapshot: Snapshot, run: Run, ranker: GeneRanker, ranked: list[str]) -> Iterator[Rankings]:
    """Batches that cover all phenotypes and groups, so that one without evidence loses its old predictions.

    Those that get a ranking are added to `ranked`.
    """
    knowledge, diseases, known = ranker.knowledge, diseases_of(snapshot), KnownGenes(snapshot, run.selection)
    groups = np.flatnonzero(diseases.is_group & (diseases.subtypes <= LARGEST_STORED_GROUP))
    groups = groups[[diseases.ids[group].startswith("MONDO:") for group in groups]] if len(groups) else groups
    ids = [*knowledge.phenotypes, *(diseases.ids[group] for group in groups)]
    phenotypes = [snapshot.phenotypes.position[phenotype] for phenotype in knowledge.phenotypes]
    numbers = np.concatenate([diseases.of_phenotype[phenotypes], groups])
    genes = [snapshot.genes.position[gene] for gene in knowledge.genes]
    members = member_shares(snapshot, knowledge, numbers).tocsc()
    of_itself, of_siblings = known.of(numbers)[:, genes], known.of_siblings(numbers)[:, genes]
    score = ranker.bulk_scorer()

    def of_block(block: Array) -> Rankings:
        are_groups = ranker.ranks_whole_diseases or block[-1] >= len(phenotypes)
        scores = score(knowledge.group_queries(members[:, block].tocsr()) if are_groups else knowledge.queries(block))
        batch = Rankings(knowledge.genes)
        for row, own_scores in zip(block, np.ascontiguousarray(scores.T), strict=True):
            is_known, is_of_sibling = np.zeros((2, len(genes)), bool)
            is_known[row_indices(of_itself, row)], is_of_sibling[row_indices(of_siblings, row)] = True, True
            best = _best(own_scores, is_known | is_of_sibling, run.top)
            batch.add(ids[row], best, own_scores[best], is_known[best], (is_of_sibling & ~is_known)[best])
        return batch

    size = int(np.clip(ROWS_PER_WRITE // (run.top or len(genes)), 1, 128))
    parts = np.split(np.arange(len(ids)), [len(phenotypes)])
    batches = chain.from_iterable(in_blocks(of_block, part, size) for part in parts)
    for batch in track(batches, len(ids) // size + 1, ranker.name):
        ranked += [target for target, best in zip(batch.targets, batch.genes, strict=True) if len(best)]
        yield batch
    stale = {*snapshot.phenotypes.position, *snapshot.read("predictions.groups", method=ranker.name)[0][0]} - set(ids)
    for start in range(0, len(stale), size):
        batch = Rankings([])
        for target in sorted(stale)[start : start + size]:
            batch.add(target, *np.zeros((4, 0), int))
        yield batch


def _best(scores: Array, is_known: Array, top: int) -> Array:
    """The genes down to the `top`th that is not known. No path leads to one that scores 0."""
    if np.isnan(scores[0]):
        return np.array([], int)
    best = down_to_new(scores, is_known, top)
    return np.asarray(best[scores[best] != 0])
