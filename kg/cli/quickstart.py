"""kg quickstart."""

from typing import Annotated

import typer

import kg
from kg.cli.db import how_to_log_in
from kg.cli.rank import show_ranking
from kg.store.predictions import ALL_PHENOTYPES

GENES = ("FBN1", "TGFBR1", "TGFBR2", "SMAD3")
PHENOTYPE = "OMIM:154700"
# How many genes to store for each phenotype. The last is the default of the query library.
METHODS = {"prince": 30, "learned": 100}


def quickstart(
    history: Annotated[bool, typer.Option("--history", help="Also load HPO's releases of 2020 and 2022.")] = False,
) -> None:
    with kg.connect() as graph:
        graph.load_starter(history=history)
        runs = graph.runs()
        up_to_date = (
            runs[runs["live"] & (runs["status"] == "complete") & ~runs["stale"] & (runs["target"] == ALL_PHENOTYPES)]
            if len(runs)
            else runs
        )
        for method, top in METHODS.items():
            if method not in set(up_to_date["method"]):
                graph.predict(method=method, top=top)
        print(f"\n$ kg rank phenotypes {' '.join(GENES)} --top 5", flush=True)
        show_ranking(graph.rank_phenotypes(GENES, top=5))
        print(f"\n$ kg rank genes {PHENOTYPE} --top 5", flush=True)
        show_ranking(graph.rank_genes(PHENOTYPE, top=5))
        remote = graph.database.remote
        print(
            f"\nThe graph is on {remote.public_uri}: use that server's own Browser."
            if remote
            else f"\n{how_to_log_in(graph.database.server)}"
        )
        print("`kg serve` starts the web tool. This uses the Human Phenotype Ontology, 2025-01-16 (hpo.jax.org).")
