"""Measure the ranking of diseases on real gene sets whose disease is known."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import in_blocks, row_indices
from kg.analytics.enrichment.rows import Overlaps
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import PhenotypeRanker
from kg.analytics.methods.enrichment import SetTest
from kg.analytics.ranks import best_first
from kg.api.evaluation import Evaluation
from kg.api.load_record import checked_date
from kg.api.operation import File, operation, source_of
from kg.api.queries import read_sets, reading_options, weight_columns
from kg.api.studies import Studies
from kg.assembly.diseases import diseases_of
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.gene_sets import GeneSet
from kg.loaders.inputs.gwas_studies import read_gwas_studies
from kg.store.snapshot import Snapshot
from kg.store.store import Store

FEWEST_GENES, MOST_GENES = 5, 500
LAST_RANK = 100


@operation
def evaluate_gene_sets(
    store: Store, /, file: File, *, since: str | None = None, release: str | None = None, **options: Any
) -> pd.DataFrame:
    """Rank the diseases for each set that is named after one. A hit is that disease or a subtype.

    With `since`, the file is the GWAS Catalog's: each study from then on is a set, and only earlier loci are known.
    """
    evaluation = Evaluation.of(store, {**options, "method": options.get("method") or "enrichment,fisher"})
    snapshot, diseases = evaluation.snapshot, diseases_of(evaluation.snapshot)
    selection = replace(evaluation.select(release), loci_before=checked_date(since))
    cases = _named_sets(snapshot, file, selection.loci_before)

    def run(knowledge: Knowledge, build: Callable[[Knowledge], PhenotypeRanker]) -> pd.DataFrame:
        method, studies = build(knowledge), Studies(snapshot, knowledge)

        def rank(disease: int, gene_set: GeneSet) -> float:
            ranked = {gene: weight for gene, weight in gene_set.weights.items() if gene in knowledge.gene_position}
            rows = _best_diseases(snapshot, method, studies, replace(gene_set, weights=ranked)) if ranked else iter(())
            hits = (disease in row_indices(diseases.above, row) for row in islice(rows, LAST_RANK))
            return next((place for place, is_hit in enumerate(hits, start=1) if is_hit), np.inf)

        blocks = in_blocks(lambda block: [rank(*cases[case]) for case in block], len(cases), 16)
        return pd.DataFrame(
            {
                "set": [gene_set.name for _, gene_set in cases],
                "phenotype": [diseases.ids[disease] for disease, _ in cases],
                "rank": list(chain.from_iterable(blocks)),
                "candidates": len(knowledge.phenotypes),
            }
        )

    for method in evaluation.methods(PhenotypeRanker, selection):
        evaluation.measure(method, selection, {"direction": "phenotypes"}, run)
    return evaluation.finish(f"Gene sets of {source_of(file).name}", selection)


def _named_sets(snapshot: Snapshot, file: File, since: str | None) -> list[tuple[int, GeneSet]]:
    """Each set of a usable size whose name is exactly a disease's, with that disease's number."""
    diseases, feedback = diseases_of(snapshot), Feedback()
    if since:
        sets = read_gwas_studies(source_of(file), snapshot.genes, since)
    else:
        sets = read_sets(snapshot, feedback, None, file, reading_options()).sets
    types, position = snapshot.nodes("Gene")["type"], snapshot.genes.position
    cases = []
    for gene_set in sets:
        size = sum(types[position[gene]] in ("protein-coding", None) for gene in gene_set.weights)
        disease = diseases.exactly(gene_set.name) if FEWEST_GENES <= size <= MOST_GENES else None
        if disease is not None:
            cases.append((disease, gene_set))
    wanted = f"a disease's name or id, and {FEWEST_GENES} to {MOST_GENES} protein-coding genes"
    if not cases:
        raise KgError(f"None of the {len(sets):,} sets has {wanted}.")
    feedback.say_how_read(f"{len(cases):,} of the {len(sets):,} sets have {wanted}.")
    return cases


def _best_diseases(snapshot: Snapshot, method: PhenotypeRanker, studies: Studies, gene_set: GeneSet) -> Iterator[int]:
    """In the order of the rows that a user would get."""
    if isinstance(method, SetTest):
        query = studies.query(gene_set)
        rows = Overlaps(method.targets, query.genes, method.related).rows(method.test(query))
        return (int(method.targets.numbers[row.target]) for row in rows)
    knowledge, of_phenotype = method.knowledge, diseases_of(snapshot).of_phenotype
    scores = method.score_phenotypes(weight_columns([gene_set], knowledge))[:, 0]
    best = [] if np.isnan(scores[0]) else [knowledge.phenotypes[at] for at in best_first(scores, 3 * LAST_RANK)]
    return iter(dict.fromkeys(int(of_phenotype[snapshot.phenotypes.position[phenotype]]) for phenotype in best))
