"""Subnetworks around a phenotype's genes, with the functions that they are rich in."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, Sparse
from kg.analytics.modules import enrichment, nibble
from kg.analytics.ranks import best_first
from kg.api.choices import chosen_ranker
from kg.api.operation import operation
from kg.api.queries import disease_query, find_disease, scored
from kg.assembly import functions
from kg.assembly.provenance import provenance_of
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.results import Result
from kg.store.catalog import Networks
from kg.store.database import Transaction
from kg.store.snapshot import Snapshot
from kg.store.store import Store

MAX_MODULE_SIZE = 500
MAX_FDR = 0.05
STORED_FUNCTIONS = 20
LISTED_FUNCTIONS = 3


@operation
def modules(
    store: Store,
    /,
    phenotype: str | int,
    *,
    min_size: int = 5,
    max_size: int = 20,
    max_rank: int = 0,
    collection: str | None = None,
    save: bool = True,
    method: str | None = None,
    network: Networks = None,
    similarity: str | None = None,
    release: str | None = None,
    all_kinds: bool = False,
    **parameters: float | None,
) -> pd.DataFrame:
    """A PageRank-Nibble module from each known gene, ordered by the median rank of its genes for the phenotype.

    `max_rank` drops modules whose median is worse. The rest replace the phenotype's Module nodes, unless `save` is off.
    `attrs["functions"]` lists each module's functions with an FDR of 0.05 or less.
    """
    if not 2 <= min_size <= max_size <= MAX_MODULE_SIZE:
        raise KgError(f"The sizes must satisfy 2 ≤ --min-size ≤ --max-size ≤ {MAX_MODULE_SIZE}.")
    with store.writing() if save else nullcontext(store.snapshot()) as snapshot:
        selection, feedback = snapshot.catalog.select(network, similarity, release, all_kinds), Feedback()
        ranker = chosen_ranker(snapshot, selection, method, parameters, feedback)
        knowledge, target = ranker.knowledge, find_disease(snapshot, phenotype, feedback)
        query = disease_query(snapshot, ranker, target)
        ranks = np.argsort(best_first(scored(ranker, query, target))) + 1
        seeds = (query.members.T.tocsr() @ knowledge.twins @ knowledge.genes_of).indices
        # Two seeds may lead to the same genes.
        found = {
            frozenset(module.genes): module
            for seed in seeds[np.argsort(-ranks[seeds])]
            if (module := nibble(knowledge.network, int(seed), min_size, max_size))
        }
        kept = [module for module in found.values() if not max_rank or np.median(ranks[module.genes]) <= max_rank]
        if not kept:
            raise NoEvidenceError(
                f"{target} has no known gene with a module of {min_size} to {max_size} genes that passes."
            )
        kept.sort(key=lambda module: (np.median(ranks[module.genes]), module.seed))
        everywhere = np.array([snapshot.genes.position[gene] for gene in knowledge.genes])
        in_network = knowledge.network.degree > 0
        members = None
        if collection or snapshot.catalog.collections:
            members = functions.members(snapshot, functions.collections_named(snapshot, collection))[
                everywhere[in_network]
            ]
        else:
            feedback.note("No functions are loaded, so the modules have no enrichment: see `kg load functions`.")
        rows, stored = [], []
        for number, module in enumerate(kept, start=1):
            genes = module.genes[np.argsort(ranks[module.genes])]
            enriched = [] if members is None else _enriched(snapshot, (np.cumsum(in_network) - 1)[genes], members)
            row = {
                "rank": number,
                "seed": snapshot.genes.label(everywhere[module.seed]),
                "size": len(genes),
                "conductance": module.conductance,
                "median_rank": float(np.median(ranks[genes])),
            }
            listed = "; ".join(f"{one['name']} ({one['fdr']:.0e})" for one in enriched[:LISTED_FUNCTIONS])
            rows.append({**row, "genes": ",".join(map(snapshot.genes.label, everywhere[genes])), "functions": listed})
            stored.append(
                {
                    "properties": {
                        **row,
                        "method": ranker.name,
                        "network": selection.network,
                        "release": selection.release,
                    },
                    "genes": [{"id": knowledge.genes[gene], "rank": int(ranks[gene])} for gene in genes],
                    "functions": enriched,
                }
            )

        def write(transaction: Transaction) -> None:
            transaction.rows("predictions.delete_modules", phenotype=target)
            transaction.rows("predictions.create_modules", phenotype=target, modules=stored)

        if save:
            store.database.write_aside(write)
        provenance = provenance_of(snapshot, selection, ranker, ["functions"])
    result = Result(f"Which modules lie around the genes of {target}?", pd.DataFrame(rows), feedback, provenance)
    return result.to_frame(functions=[module["functions"] for module in stored])


def _enriched(snapshot: Snapshot, genes: Array, members: Sparse) -> list[dict[str, Any]]:
    tests = enrichment(genes, members)
    return [
        {"id": snapshot.functions.terms["id"][row["function"]], "name": snapshot.functions.label(row["function"])}
        | {name: row[name] for name in ("overlap", "size", "p_value", "fdr")}
        for row in tests[tests["fdr"] <= MAX_FDR].head(STORED_FUNCTIONS).to_dict("records")
    ]
