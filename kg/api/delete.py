"""Delete a release, a network, a run or solved cases, and say first what goes with it."""

from typing import Any

from kg.api.inventory import find_network
from kg.api.operation import operation
from kg.assembly.staleness import stored_runs
from kg.errors import KgError
from kg.progress import log
from kg.store import contributions, recovery
from kg.store.catalog import Catalog, Release, StoredNetwork, derived_network_name
from kg.store.database import Transaction
from kg.store.members import refresh_releases, set_members
from kg.store.networks import unpublish_network
from kg.store.schema import ANNOTATION, ASSOCIATION, NETWORK_WORDS, TERM_PARENT
from kg.store.snapshot import Snapshot
from kg.store.store import Store

NAMED_LINKS = 8
PREDICTION_PROPERTIES = ["score", "rank", "known", "method", "run", "p_value", "fdr", "overlap", "sibling"]


@operation
def delete_release(store: Store, /, name: str) -> None:
    """Remove a release with all that it brought: its pairs, names and nodes, and what is derived from them."""
    with store.writing() as snapshot:
        release = snapshot.catalog.release(name)
        ontology = _own_ontology(snapshot.catalog, release)
        warn_of_additions(_users_additions_to_release(snapshot, release))

        def write(transaction: Transaction) -> None:
            loads = [("associations", release.name), ("annotations", release.name)]
            set_members(transaction, ASSOCIATION, release.name, ())
            if release.annotations:
                set_members(transaction, ANNOTATION, release.name, ())
                unpublish_network(transaction, "similarity", derived_network_name(release.name))
            if ontology:
                loads.append(("ontology", f"HP {ontology}"))
                set_members(transaction, TERM_PARENT, ontology, ())
                transaction.rows("graph.delete", {"label": "GenekgOntology"}, name=f"HP {ontology}")
            for kind, loaded_as in loads:
                transaction.rows("graph.delete_sources", name=loaded_as, kinds=[kind])
            contributions.withdraw(transaction, snapshot, loads)
            transaction.rows("graph.delete_models", since=release.date, trained_after=release.loaded)
            transaction.rows("graph.delete_release", name=release.name)
            refresh_releases(transaction)
            transaction.rows("graph.publish", settings={})

        store.database.write(write)
        recovery.recover(store.database)


@operation
def delete_network(store: Store, /, name: str, kind: str | None = None) -> None:
    """Remove a network's edges, and the nodes that only it brought."""
    with store.writing() as snapshot:
        network = _deletable_network(snapshot.catalog, name, kind)
        warn_of_additions(_users_additions_to_network(snapshot, network))
        setting = f"default_{network.kind}"

        def write(transaction: Transaction) -> None:
            unpublish_network(transaction, network.kind, network.name)
            contributions.withdraw(transaction, snapshot, [(network.kind, network.name)])
            was_default = snapshot.catalog.settings.get(setting) == network.name
            transaction.rows("graph.publish", settings={setting: None} if was_default else {})

        store.database.write(write)
        recovery.recover(store.database)


@operation
def delete_run(store: Store, /, run: str) -> None:
    """Remove a run and the predictions that it still has."""
    with store.writing() as snapshot:
        warn_of_additions(_users_additions_to_run(snapshot, _run(snapshot, run)["id"]))
        store.database.write_aside(
            lambda transaction: recovery.plan(transaction, run, action="end run", remove_rows=True, remove_run=True)
        )
        recovery.recover(store.database)


@operation
def delete_cases(store: Store, /, source: str) -> None:
    """Remove a source's solved cases, and the phenotypes that only they brought."""
    with store.writing() as snapshot:
        names = _case_names(snapshot, source)
        warn_of_additions(users_additions_to_cases(snapshot, source, names))

        def write(transaction: Transaction) -> None:
            transaction.rows("cases.delete", source=source, ids=names)
            transaction.rows("graph.delete_sources", name=source, kinds=["cases"])
            contributions.withdraw(transaction, snapshot, [("cases", source)])
            transaction.rows("graph.publish", settings={})

        store.database.write(write)
        recovery.recover(store.database)
        snapshot.cache.forget("graph-")  # the exports name the cases too


@operation
def describe_deletion(store: Store, /, what: str, name: str, kind: str | None = None) -> str:
    """What deleting a "release", a "network", a "run" or some "cases" would remove, with the user's own links."""
    snapshot = store.snapshot()
    if what == "release":
        release = snapshot.catalog.release(name)
        parts = [f"its {release.associations:,} associations"]
        parts += ["its annotations and their similarity network"] if release.annotations else []
        parts += [f"HPO {version}"] if (version := _own_ontology(snapshot.catalog, release)) else []
        removed = f"release {name}: {', '.join(parts)}, the names and nodes that only it has, and weights trained on it"
        additions = _users_additions_to_release(snapshot, release)
    elif what == "network":
        network = _deletable_network(snapshot.catalog, name, kind)
        removed = f"the network {name} and all its edges ({network.edges or 0:,} as loaded)"
        additions = _users_additions_to_network(snapshot, network)
    elif what == "cases":
        names = _case_names(snapshot, name)
        removed, additions = (
            f"the {len(names):,} solved cases of {name}",
            users_additions_to_cases(snapshot, name, names),
        )
    else:
        run = _run(snapshot, name)
        removed = f"the {run['method']} run {name} for {run['target']}, and its predictions"
        additions = _users_additions_to_run(snapshot, name)
    return f"This deletes {removed}." + (f" It also takes your own {_listed(additions)}." if additions else "")


def _own_ontology(catalog: Catalog, release: Release) -> str | None:
    """The version of HPO that goes with a release: one that no other reads, unless it is the graph's last."""
    is_shared = any(other.ontology == release.ontology for other in catalog.releases.values() if other != release)
    return None if is_shared or len(catalog.hpo_versions()) < 2 else release.ontology


def _deletable_network(catalog: Catalog, name: str, kind: str | None) -> StoredNetwork:
    network = find_network(catalog, name, kind)
    if network.release:
        raise KgError(f"{name} is computed from release {network.release}, and goes only when that is deleted.")
    return network


def _run(snapshot: Snapshot, run: str) -> dict[str, Any]:
    if (found := next((stored for stored in stored_runs(snapshot) if stored["id"] == run), None)) is None:
        raise KgError(f"There is no run {run!r}: `kg runs list` shows them.")
    return found


def _case_names(snapshot: Snapshot, source: str) -> list[str]:
    if not (names := [row["id"] for row in snapshot.read("cases.contents", source=source)]):
        raise KgError(f"There are no cases from {source!r}: `kg cases list` shows their sources.")
    return names


def users_additions_to_cases(snapshot: Snapshot, source: str, names: list[str]) -> list[str]:
    """The properties and links that users gave these cases."""
    return [row[0] for row in snapshot.read("cases.users_additions", source=source, ids=names)]


def _users_additions_to_release(snapshot: Snapshot, release: Release) -> list[str]:
    additions = _links_to_record(snapshot, "Release", "loaded", name=release.name)
    for link in (ASSOCIATION, ANNOTATION) if release.annotations else (ASSOCIATION,):
        ours = [link.holders, *link.properties, "since", "current"]
        additions += _annotated(
            snapshot.read("contributions.annotated_members", link.words, name=release.name, properties=ours)
        )
    if derived := snapshot.catalog.networks["similarity"].get(derived_network_name(release.name)):
        additions += _users_additions_to_network(snapshot, derived) if derived.release else []
    return additions


def _users_additions_to_network(snapshot: Snapshot, network: StoredNetwork) -> list[str]:
    words = NETWORK_WORDS[network.kind]
    additions = _links_to_record(snapshot, "Network", "kind", name=network.name, kind=network.kind)
    selector = {"key": "network", "value": network.name, "properties": ["network", "weight"]}
    additions += _annotated(snapshot.read("contributions.annotated_links", words, **selector))
    added = snapshot.read("contributions.count_edges", words, name=network.name)[0][0] - (network.edges or 0)
    return additions + ([f"{added:,} {words['type']} that you added to {network.name}"] if added > 0 else [])


def _users_additions_to_run(snapshot: Snapshot, run: str) -> list[str]:
    selector = {"key": "run", "value": run, "properties": PREDICTION_PROPERTIES}
    annotated = snapshot.read("contributions.annotated_links", {"type": "PREDICTED_FOR|WAS_PREDICTED_FOR"}, **selector)
    return _links_to_record(snapshot, "Run", "inputs", id=run) + _annotated(annotated)


def _links_to_record(snapshot: Snapshot, label: str, ours: str, **identity: str) -> list[str]:
    """genekg links nothing to these nodes. `ours` is a property that other people's nodes of the label lack."""
    links = snapshot.read("contributions.users_links_to_record", {"label": label}, identity=identity, ours=ours)
    return [f"link {link['type']} with {link['other']}" for link in links]


def _annotated(links: list[Any]) -> list[str]:
    return [f"{', '.join(link['added'])} on {link['source']} {link['type']} {link['target']}" for link in links]


def _listed(additions: list[str]) -> str:
    more = f"; and {len(additions) - NAMED_LINKS:,} more" if len(additions) > NAMED_LINKS else ""
    return "; ".join(additions[:NAMED_LINKS]) + more


def warn_of_additions(additions: list[str]) -> None:
    """Name what is about to go of the user's own."""
    if additions:
        log.warning("Deleting your own %s", _listed(additions))
