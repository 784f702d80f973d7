"""The object that `kg.connect()` returns."""

from typing import Self

from kg.api import (
    cypher_queries,
    datasets,
    delete,
    evaluate,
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
from kg.store.store import Store


class Graph(Store):
    """A graph and the verbs of the command line. Results are DataFrames; mistakes raise `KgError`. Thread-safe."""

    rank_phenotypes = rank_sets.rank_phenotypes
    rank_functions = rank_sets.rank_functions
    rank_genes = rank_genes.rank_genes
    predict = predict.predict
    forget_training = train.forget_training
    train = train.train
    explain = explain.explain
    modules = modules.modules
    query = cypher_queries.query
    search = lookup.search
    choices = lookup.choices

    leave_one_out = evaluate.leave_one_out
    cross_validate = evaluate.cross_validate
    time_split = evaluate.time_split
    evaluate_cases = evaluate.evaluate_cases

    load_genes = load_nodes.load_genes
    load_phenotypes = load_nodes.load_phenotypes
    load_mappings = load_nodes.load_mappings
    load_positions = load_nodes.load_positions
    load_profiles = load_nodes.load_profiles
    load_ontology = load_terms.load_ontology
    load_functions = load_terms.load_functions
    load_interactions = load_networks.load_interactions
    load_similarity = load_networks.load_similarity
    load_associations = load_releases.load_associations
    load_annotations = load_releases.load_annotations
    load_starter = starter.load_starter
    build = datasets.build

    status = inventory.status
    releases = inventory.releases
    diff_releases = inventory.diff_releases
    delete_release = delete.delete_release
    networks = inventory.networks
    use_network = inventory.use_network
    delete_network = delete.delete_network
    runs = inventory.runs
    delete_run = delete.delete_run

    describe_deletion = delete.describe_deletion

    def close(self) -> None:
        """Close the connection. The local server keeps running until `kg db stop`."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
