"""Functions as matrices: for rcNet they stand where phenotypes do."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Sparse, binary, sparse
from kg.analytics.enrichment.knowledge import GroupedKnowledge, Hierarchy
from kg.analytics.memo import Arrays
from kg.analytics.network import Network
from kg.analytics.terms import ancestors, nearest_neighbours
from kg.assembly.digests import with_kept_digest
from kg.assembly.networks import mixed_network, restricted
from kg.errors import KgError
from kg.names import listed
from kg.store.catalog import Selection
from kg.store.schema import FUNCTION_PARENT, GENE_FUNCTION
from kg.store.snapshot import Snapshot

MIN_SIZE = 3
MAX_SIZE = 500


def collections_named(snapshot: Snapshot, names: str | None) -> tuple[str, ...]:
    """The collections in a comma-separated list; by default all but mouse phenotypes."""
    loaded = {name.casefold(): name for name in snapshot.catalog.collections}
    if not loaded:
        raise KgError("The graph has no functions: run `kg load functions` with GO annotations or pathways.")
    of_humans = [name for name, stored in snapshot.catalog.collections.items() if stored["kind"] != "mouse"]
    wanted = [name.casefold() for name in (listed(names) if names else of_humans or loaded)]
    if unknown := [name for name in wanted if name not in loaded]:
        raise KgError(f"There is no collection {unknown[0]!r}: choose from {', '.join(loaded.values())}.")
    return tuple(loaded[name] for name in wanted)


def members(snapshot: Snapshot, collections: tuple[str, ...]) -> Sparse:
    """All genes × all functions. A gene has the current form of each of its GO terms, and every term above it."""

    def export() -> Arrays:
        index, size = snapshot.functions, snapshot.count("Function")
        successors = [
            index.position[index.resolve(identifier).id or identifier] if obsolete is not False else at
            for at, (identifier, obsolete) in enumerate(zip(index.terms["id"], index.terms["obsolete"], strict=True))
        ]
        closure = sparse(np.arange(size), successors, 1, (size, size)) @ ancestors(_parents(snapshot))
        direct = sum(
            (snapshot.links(GENE_FUNCTION, name) for name in collections[1:]),
            snapshot.links(GENE_FUNCTION, collections[0]),
        )
        return {"members": binary(sp.csr_array(direct @ closure))}

    found: Sparse = snapshot.part(("members", collections), export, reads=["HAS_FUNCTION", "IS_A"])["members"]
    return found


def _parents(snapshot: Snapshot) -> Sparse:
    return binary(sp.csr_array(snapshot.links(FUNCTION_PARENT, "GO") + snapshot.links(FUNCTION_PARENT, "MP")))


def knowledge(
    snapshot: Snapshot, selection: Selection, collections: tuple[str, ...], min_size: int, max_size: int
) -> GroupedKnowledge:
    """Two functions are similar by the cosine of their gene sets."""

    def assemble() -> Arrays:
        links = members(snapshot, collections)
        sizes = links.sum(axis=0)
        targets = np.flatnonzero((sizes >= max(min_size, 1)) & (sizes <= max_size))
        if not len(targets):
            raise KgError(f"No function has {min_size} to {max_size} genes: change --min-size or --max-size.")
        network, named = mixed_network(snapshot, "interactions", dict(selection.networks))
        genes = np.flatnonzero(named | (links[:, targets].sum(axis=1) > 0))
        links = restricted(links, genes, targets)
        matrices = {
            "network": restricted(network, genes, genes),
            "similarity": nearest_neighbours(sp.csr_array(links.T)).astype(float),
        }
        parents = _parents(snapshot)
        matrices |= {
            "parents": restricted(parents, targets, targets),
            "above": restricted(ancestors(parents), targets, targets),
        }
        return {"genes": genes, "targets": targets, "links": links, **matrices}

    def make() -> GroupedKnowledge:
        arrays = snapshot.part(key, assemble)
        gene_ids, function_ids = snapshot.nodes("Gene")["id"], snapshot.nodes("Function")["id"]
        numbers, no_leads = np.arange(len(arrays["targets"])), sparse([], [], [], arrays["links"].shape)
        grouped = GroupedKnowledge(
            [gene_ids[at] for at in arrays["genes"]],
            [function_ids[at] for at in arrays["targets"]],
            Network(arrays["network"]),
            Network(arrays["similarity"]),
            arrays["links"],
            numbers,
            memo=snapshot.cache.get,
            symbol_of=snapshot.symbol,
            hierarchy=Hierarchy(
                lambda _: numbers, arrays["parents"], arrays["above"], no_leads, is_inherited_already=True
            ),
        )
        return with_kept_digest(snapshot, key, grouped)

    key = ("functions", selection.networks, collections, min_size, max_size)
    return snapshot.keep(key, make)
