"""What each load did to shared nodes, kept so that deleting it leaves them as if it had never been loaded."""

import base64
import json
import secrets
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from kg.store import recovery
from kg.store.database import Transaction
from kg.store.nodes import NodeChanges
from kg.store.snapshot import Snapshot

Properties = dict[str, Any]


@dataclass
class Contribution:
    """One load's word on the nodes of one label. A `dated` one overwrites older ones; the others only fill gaps."""

    key: str
    kind: str
    name: str
    label: str
    dated: str | None
    said: dict[str, Properties] = field(default_factory=dict)
    created: list[str] = field(default_factory=list)
    replaced: dict[str, dict[str, list[Any]]] = field(default_factory=dict)  # by id and property: [before, after]

    def save(self, transaction: Transaction) -> None:
        """Packed, as it may hold a whole ontology, which would swamp Browser."""
        body = json.dumps({"said": self.said, "created": self.created, "replaced": self.replaced})
        properties = {"kind": self.kind, "of": self.name, "label": self.label, "dated": self.dated}
        properties["packed"] = base64.b64encode(zlib.compress(body.encode(), 1)).decode()
        transaction.rows("contributions.save", key=self.key, properties=properties)


def record(transaction: Transaction, kind: str, name: str, changes: NodeChanges, dated: str | None = None) -> None:
    """Remember the changes of a load that can be deleted."""
    replaced = {
        identifier: {key: [changes.stored(identifier)[key], value] for key, value in properties.items()}
        for identifier, properties in changes.changed.items()
    }
    for identifier in changes.new:
        replaced[identifier] = {key: [None, value] for key, value in changes.new[identifier].items()}
        for given_by_the_graph in ("id", "mondo"):
            replaced[identifier].pop(given_by_the_graph, None)
    key = secrets.token_hex(8)
    Contribution(key, kind, name, changes.label, dated, changes.said, list(changes.new), replaced).save(transaction)


def make_permanent(transaction: Transaction, label: str, ids: Iterable[str]) -> None:
    """A table of genes or phenotypes cannot be deleted, so no deletion may undo the nodes that it lists."""
    listed = set(ids)
    for contribution in _stored(transaction, label):
        if not listed.isdisjoint(contribution.replaced):
            contribution.created = [identifier for identifier in contribution.created if identifier not in listed]
            contribution.replaced = {key: one for key, one in contribution.replaced.items() if key not in listed}
            contribution.save(transaction)


def withdraw(
    transaction: Transaction, snapshot: Snapshot, loads: list[tuple[str, str]], keep_latest: bool = False
) -> None:
    """Undo what these (kind, name) did to nodes. With `keep_latest`, only what they did before being replaced."""
    for label in transaction.rows("contributions.labels", loads=[list(load) for load in loads])[0][0]:
        remaining, changes, orphans = _stored(transaction, label), NodeChanges(snapshot, label), []
        withdrawn = [one for one in remaining if (one.kind, one.name) in loads]
        touched: dict[str, Contribution] = {}
        for contribution in reversed(withdrawn[:-1] if keep_latest else withdrawn):
            position = remaining.index(contribution)
            del remaining[position]
            newest = max((one.dated for one in remaining if one.dated), default="")
            orphans += _undo(contribution, remaining[position:], newest, changes, touched)
            touched.pop(contribution.key, None)
            transaction.rows("contributions.delete", key=contribution.key)
        for contribution in touched.values():
            contribution.save(transaction)
        changes.update(transaction)
        if orphans:
            recovery.plan(transaction, f"orphans {label}", action="remove nodes", label=label, ids=orphans)


def _undo(
    contribution: Contribution,
    later: list[Contribution],
    newest: str,
    changes: NodeChanges,
    touched: dict[str, Contribution],
) -> list[str]:
    """Hand each of its changes to the later load that would have made it, or revert it. Returns the orphans."""
    created, orphans = set(contribution.created), []
    for identifier, properties in contribution.replaced.items():
        heirs = [one for one in later if identifier in one.said]
        if identifier not in changes:
            continue
        if identifier in created and not heirs:
            orphans.append(identifier)
            continue
        if identifier in created:
            heirs[0].created.append(identifier)
            heirs[0].replaced.setdefault(identifier, {})
        touched.update({heir.key: heir for heir in heirs})
        current = {**changes.stored(identifier), **changes.changed.get(identifier, {})}
        for key, (before, after) in properties.items():
            if successor := next((one for one in later if key in one.replaced.get(identifier, {})), None):
                successor.replaced[identifier][key][0] = before
            elif (current[key] or None) == (after or None):  # otherwise the user has edited it since
                willing = [one for one in heirs if key in one.said[identifier] and (not before or one.dated == newest)]
                heir = max(willing, key=lambda one: one.dated or "", default=None)
                value = heir.said[identifier][key] if heir else before
                changes.changed.setdefault(identifier, {})[key] = value if value != [] else None
                if heir:
                    heir.replaced.setdefault(identifier, {})[key] = [before, value]
    return orphans


def _stored(transaction: Transaction, label: str) -> list[Contribution]:
    """In the order of loading."""
    return [
        Contribution(
            row["key"],
            row["kind"],
            row["of"],
            label,
            row["dated"],
            **json.loads(zlib.decompress(base64.b64decode(row["packed"]))),
        )
        for row in transaction.rows("contributions.of_label", label=label)
    ]
