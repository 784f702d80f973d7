"""kg quickstart."""

import json
from typing import Annotated

import pandas as pd
import typer

import kg
from kg.api.graph import Graph
from kg.assembly.staleness import stored_runs
from kg.cli.db import how_to_log_in
from kg.cli.rank import show_ranking
from kg.store.predictions import ALL_PHENOTYPES
from kg.version import VERSION

GENES = ("FBN1", "TGFBR1", "TGFBR2", "SMAD3")
PHENOTYPE = "OMIM:154700"
# How many genes to store for each phenotype. The last is the default of the query library.
METHODS = {"prince": 30, "learned": 100}
EARLIER_RELEASE = "2024-03-06"  # its predictions show which of them the next release confirmed


def usable_runs(graph: Graph) -> pd.DataFrame:
    """The runs that need not be made again. Another version's may lack groups of diseases, or labels."""
    runs, stored = graph.runs(), stored_runs(graph.store.snapshot())
    ours = [run["id"] for run in stored if json.loads(run.get("provenance", "{}")).get("genekg") == VERSION]
    is_whole = (runs["status"] == "complete") & (runs["target"] == ALL_PHENOTYPES)
    return runs[is_whole & ~runs["stale"].astype(bool) & runs["id"].isin(ours)]


def quickstart(
    history: Annotated[bool, typer.Option("--history", help="Also load HPO's releases of 2020 and 2022.")] = False,
) -> None:
    with kg.connect() as graph:
        graph.load_starter(history=history)
        usable = usable_runs(graph)
        if EARLIER_RELEASE not in set(usable["release"]):
            graph.predict(method="prince", release=EARLIER_RELEASE, top=20)
        for method, top in METHODS.items():
            if method not in set(usable["method"][usable["live"].astype(bool)]):
                graph.predict(method=method, top=top)
        print(f"\n$ kg rank phenotypes {' '.join(GENES)} --top 5", flush=True)
        show_ranking(graph.rank_phenotypes(GENES, top=5))
        print(f"\n$ kg rank genes {PHENOTYPE}", flush=True)
        show_ranking(graph.rank_genes(PHENOTYPE))
        remote = graph.database.remote
        print(
            f"\nThe graph is on {remote.public_uri}: use that server's own Browser."
            if remote
            else f"\n{how_to_log_in(graph.database.server)}"
        )
        print("`kg serve` starts the web tool. This uses the Human Phenotype Ontology, 2025-01-16 (hpo.jax.org).")
