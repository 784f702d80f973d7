"""The object that `kg.connect()` returns."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Self, TypeVar

from kg.api import (
    citations,
    cypher_queries,
    datasets,
    delete,
    evaluate,
    evaluate_null,
    evaluate_sets,
    explain,
    inventory,
    load_networks,
    load_nodes,
    load_releases,
    load_terms,
    lookup,
    modules,
    predict,
    rank_genes,
    rank_sets,
    starter,
    train,
)
from kg.api.patients import evaluation, solved
from kg.store.store import Store

P = ParamSpec("P")
R = TypeVar("R")


def _verb(operation: Callable[Concatenate[Store, P], R]) -> Callable[Concatenate["Graph", P], R]:
    """An operation on a store, as a method of the graph that has it."""

    @wraps(operation)
    def method(graph: "Graph", /, *arguments: P.args, **options: P.kwargs) -> R:
        return operation(graph.store, *arguments, **options)

    return method


class Graph:
    """A graph and the verbs of the command line. Results are DataFrames; mistakes raise `KgError`. Thread-safe."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.home, self.database = store.home, store.database

    rank_phenotypes = _verb(rank_sets.rank_phenotypes)
    rank_functions = _verb(rank_sets.rank_functions)
    rank_genes = _verb(rank_genes.rank_genes)
    predict = _verb(predict.predict)
    forget_training = _verb(train.forget_training)
    train = _verb(train.train)
    explain = _verb(explain.explain)
    modules = _verb(modules.modules)
    query = _verb(cypher_queries.query)
    search = _verb(lookup.search)
    cite = _verb(citations.cite)
    choices = _verb(lookup.choices)

    leave_one_out = _verb(evaluate.leave_one_out)
    cross_validate = _verb(evaluate.cross_validate)
    time_split = _verb(evaluate.time_split)
    evaluate_gene_sets = _verb(evaluate_sets.evaluate_gene_sets)
    evaluate_null = _verb(evaluate_null.evaluate_null)
    evaluate_cases = _verb(evaluation.evaluate_cases)

    load_genes = _verb(load_nodes.load_genes)
    load_phenotypes = _verb(load_nodes.load_phenotypes)
    load_mappings = _verb(load_nodes.load_mappings)
    load_positions = _verb(load_nodes.load_positions)
    load_profiles = _verb(load_nodes.load_profiles)
    load_literature = _verb(load_nodes.load_literature)
    load_ontology = _verb(load_terms.load_ontology)
    load_loci = _verb(load_terms.load_loci)
    load_cases = _verb(solved.load_cases)
    load_functions = _verb(load_terms.load_functions)
    load_interactions = _verb(load_networks.load_interactions)
    load_similarity = _verb(load_networks.load_similarity)
    load_associations = _verb(load_releases.load_associations)
    load_annotations = _verb(load_releases.load_annotations)
    load_starter = _verb(starter.load_starter)
    build = _verb(datasets.build)

    status = _verb(inventory.status)
    releases = _verb(inventory.releases)
    diff_releases = _verb(inventory.diff_releases)
    delete_release = _verb(delete.delete_release)
    networks = _verb(inventory.networks)
    use_network = _verb(inventory.use_network)
    delete_network = _verb(delete.delete_network)
    cases = _verb(solved.cases)
    delete_cases = _verb(delete.delete_cases)
    runs = _verb(inventory.runs)
    delete_run = _verb(delete.delete_run)

    describe_deletion = _verb(delete.describe_deletion)

    def close(self) -> None:
        """Close the connection. The local server keeps running until `kg db stop`."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
