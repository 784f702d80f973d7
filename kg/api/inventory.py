"""What the graph holds: list it, compare it, and choose among it."""

from typing import Any

import pandas as pd

from kg.api.operation import operation
from kg.assembly.associations import known_pairs
from kg.assembly.staleness import is_stale, stored_runs
from kg.errors import KgError
from kg.loaders.association_kinds import UNSUPPORTED
from kg.store.catalog import Catalog, Selection, StoredNetwork, derived_network_name
from kg.store.predictions import ALL_PHENOTYPES
from kg.store.store import Store

RUN_COLUMNS = [
    "id",
    "created",
    "method",
    "target",
    "release",
    "network",
    "similarity",
    "parameters",
    "top",
    "rows",
    "live",
]


@operation
def status(store: Store, /) -> pd.DataFrame:
    """One row: how much the graph holds, and what a ranking uses by default."""
    snapshot = store.tidy_snapshot()
    catalog, remote = snapshot.catalog, store.database.remote
    network, similarity = (catalog.default_network(kind) for kind in ("interactions", "similarity"))
    annotated = catalog.annotations_as_of(None)
    follows_release = similarity and similarity.release and annotated
    row = {
        "server": remote.public_uri if remote else store.database.server.bolt,
        **snapshot.read("graph.counts")[0].data(),
        "release": ", ".join(catalog.associations_as_of(None)) or None,
        "network": network and network.name,
        "similarity": derived_network_name(annotated.name)
        if follows_release and annotated
        else similarity and similarity.name,
        "collections": ", ".join(catalog.collections) or None,
        "profiles": ", ".join(catalog.profiles) or None,
        "format": catalog.settings.get("format"),
    }
    return pd.DataFrame([row])


@operation
def releases(store: Store, /) -> pd.DataFrame:
    """Oldest first."""
    catalog = store.snapshot().catalog
    current = {*catalog.associations_as_of(None), getattr(catalog.annotations_as_of(None), "name", None)}
    rows = [
        (
            one.name,
            one.date,
            one.source,
            one.name in current,
            one.associations,
            one.annotations is not None,
            one.checksum,
        )
        for one in catalog.releases.values()
    ]
    return pd.DataFrame(rows, columns=["name", "date", "source", "current", "associations", "annotations", "checksum"])


@operation
def diff_releases(store: Store, /, old: str, new: str) -> pd.DataFrame:
    """The pairs `gained`, `lost` or `changed` between two releases.

    A gained pair that a run from before `new` had predicted is `confirmed`, with the best `rank` that it had. One that
    the old release knew for the disease's twin is only gained.
    """
    snapshot = store.snapshot()
    catalog, stored = snapshot.catalog, snapshot.associations()
    before, after = (_pairs(stored, catalog.release(name).name) for name in (old, new))
    earlier = [run["id"] for run in stored_runs(snapshot) if _is_before(catalog, run, new)]
    gene_ids, phenotype_ids = snapshot.nodes("Gene")["id"], snapshot.nodes("Phenotype")["id"]
    known = known_pairs(snapshot, Selection((), None, str(old), current=False))
    discoveries = [
        [gene_ids[gene], phenotype_ids[at]]
        for gene, at in after.keys() - before.keys()
        if not known[at, gene] and after[gene, at][0] != UNSUPPORTED
    ]
    found = sorted(snapshot.read("predictions.of_pairs", pairs=discoveries, runs=earlier), key=lambda row: -row["rank"])
    best = {(row["gene"], row["phenotype"]): (row["rank"], row["method"], row["run"]) for row in found}
    rows = []
    for gene, at in sorted(pair for pair in before.keys() | after.keys() if before.get(pair) != after.get(pair)):
        prediction = best.get((gene_ids[gene], phenotype_ids[at]))
        change = "lost" if (gene, at) not in after else "changed" if (gene, at) in before else "gained"
        names = gene_ids[gene], snapshot.genes.label(gene), phenotype_ids[at], snapshot.phenotypes.label(at)
        kind = (after.get((gene, at)) or before[gene, at])[0]
        rows.append((change, *names, kind, prediction is not None, *(prediction or (None, None, None))))
    columns = ["change", "gene", "symbol", "phenotype", "name", "kind", "confirmed", "rank", "method", "run"]
    frame = pd.DataFrame(rows, columns=columns).astype({"rank": "Int64"})
    return frame.sort_values(["rank", "change"], kind="stable", ignore_index=True)


def _pairs(stored: dict[str, Any], release: str) -> dict[tuple[int, int], tuple[str, float]]:
    columns = (
        stored["gene"].tolist(),
        stored["phenotype"].tolist(),
        stored["kind"],
        stored["weight"],
        stored["releases"],
    )
    return {
        (gene, at): (kind, weight)
        for gene, at, kind, weight, holders in zip(*columns, strict=True)
        if release in holders
    }


def _is_before(catalog: Catalog, run: dict[str, Any], release: str) -> bool:
    made_on = catalog.releases.get(run.get("release", ""))
    return run["target"] == ALL_PHENOTYPES and made_on is not None and made_on.order < catalog.release(release).order


@operation
def networks(store: Store, /) -> pd.DataFrame:
    """The gene and similarity networks, in the order of loading."""
    catalog, defaults = store.snapshot().catalog, status(store).iloc[0]
    rows = [
        (one.name, kind, one.edges, one.release, one.name == defaults["network" if kind == "interactions" else kind])
        for kind, stored in catalog.networks.items()
        for one in stored.values()
    ]
    return pd.DataFrame(rows, columns=["name", "kind", "edges", "release", "default"]).astype({"edges": "Int64"})


@operation
def use_network(store: Store, /, name: str, kind: str | None = None) -> None:
    """Make a network the default of its kind."""
    with store.writing() as snapshot:
        network = find_network(snapshot.catalog, name, kind)
        store.database.run("graph.publish", settings={f"default_{network.kind}": network.name})


def find_network(catalog: Catalog, name: str, kind: str | None) -> StoredNetwork:
    """The one network of this name, and of this kind if one is given."""
    found = [
        stored[name] for its_kind, stored in catalog.networks.items() if name in stored and kind in (None, its_kind)
    ]
    if len(found) > 1:
        raise KgError(f"Two networks are named {name}: add --kind interactions or --kind similarity.")
    if not found:
        raise KgError(f"There is no network {name!r}: `kg networks list` shows them.")
    return found[0]


@operation
def runs(store: Store, /) -> pd.DataFrame:
    """The stored runs, oldest first. A run is `stale` if the inputs that it would have today differ from its own."""
    snapshot = store.tidy_snapshot()
    rows = [{**run, "stale": is_stale(snapshot, run)} for run in stored_runs(snapshot)]
    return pd.DataFrame(rows, columns=[*RUN_COLUMNS, "status", "stale"]).astype({"rows": "Int64"})
