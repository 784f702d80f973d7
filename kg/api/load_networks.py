"""Loads of gene and phenotype networks."""

from collections.abc import Sequence

import pandas as pd

from kg.api.load_record import Load, checked_name, content_of
from kg.api.operation import File, operation, source_of
from kg.errors import KgError
from kg.loaders.ids.phenotype_index import PhenotypeIndex
from kg.loaders.readers.interactions import read_interactions
from kg.loaders.readers.similarity import read_similarity
from kg.loaders.reading.report import Parsed
from kg.names import listed
from kg.store import contributions
from kg.store.database import Transaction
from kg.store.members import Turnover
from kg.store.networks import write_network
from kg.store.nodes import NodeChanges
from kg.store.schema import NETWORK_WORDS
from kg.store.snapshot import Snapshot
from kg.store.store import Store


@operation
def load_interactions(
    store: Store,
    /,
    file: File,
    network: str,
    *,
    min_score: float | None = None,
    channels: str | Sequence[str] = (),
    replace: bool = False,
) -> pd.DataFrame:
    """Add a gene network. `channels` picks STRING's kinds of evidence, or BioGRID's physical and genetic rows."""
    channels = listed(channels)
    with store.writing() as snapshot:
        load = Load(snapshot, "interactions", source_of(file), checked_name(network, "network"), (min_score, channels))
        return _publish(store, load, read_interactions(load.source, snapshot.genes, min_score, channels), replace)


@operation
def load_similarity(
    store: Store, /, file: File, network: str, *, min_score: float | None = None, replace: bool = False
) -> pd.DataFrame:
    """Add a network of phenotype similarities."""
    with store.writing() as snapshot:
        load = Load(snapshot, "similarity", source_of(file), checked_name(network, "network"), (min_score,))
        stored = snapshot.catalog.networks["similarity"].get(load.name)
        if stored and stored.release:
            raise KgError(
                f"{load.name} is computed from the annotations of release {stored.release}: choose another name."
            )
        return _publish(store, load, read_similarity(load.source, phenotypes_for_load(snapshot), min_score), replace)


def phenotypes_for_load(snapshot: Snapshot) -> PhenotypeIndex:
    """The resolver that also knows Mondo's ids, and whether a load may add phenotypes."""
    return PhenotypeIndex(snapshot.nodes("Phenotype"), snapshot.catalog.is_closed("phenotypes"), snapshot.mondo())


def _publish(store: Store, load: Load, parsed: Parsed, replace: bool) -> pd.DataFrame:
    snapshot, edges = load.snapshot, parsed.frame
    stored, content = snapshot.catalog.networks[load.kind].get(load.name), content_of(edges)
    if load.is_repeat(stored.content or "" if stored else None, content, replace, "network"):
        return load.report(parsed, changed=False)
    nodes = NodeChanges(snapshot, NETWORK_WORDS[load.kind]["label"]).ensure(edges["a"].cat.categories)

    def publish(transaction: Transaction) -> None:
        contributions.record(transaction, load.kind, load.name, nodes)
        load.record(transaction, parsed)

    write_network(snapshot, load.kind, load.name, edges, nodes, {"content": content}, publish)
    if stored:
        load.withdraw_replaced(store)
    return load.report(parsed, True, Turnover(len(edges), stored.edges or 0 if stored else 0))
