"""Changes to nodes: only what differs is written, and users' own properties stay."""

from collections.abc import Iterable, Mapping
from typing import Any

from kg.store.database import Transaction
from kg.store.schema import LIST_PROPERTIES, PROPERTIES
from kg.store.snapshot import Snapshot

NODES_PER_STATEMENT = 10_000


class NodeChanges:
    """Collects what a load says of the nodes of one label."""

    def __init__(self, snapshot: Snapshot, label: str) -> None:
        self.label = label
        self._columns = snapshot.nodes(label)
        self._position = {identifier: at for at, identifier in enumerate(self._columns["id"])}
        self._defaults = (
            {key: {"mondo": value} for key, value in snapshot.mondo().items()} if label == "Phenotype" else {}
        )
        self.said: dict[str, dict[str, Any]] = {}  # all that was asked for, whether or not it changes anything
        self.new: dict[str, dict[str, Any]] = {}
        self.changed: dict[str, dict[str, Any]] = {}

    def __bool__(self) -> bool:
        return bool(self.new or self.changed)

    def __contains__(self, identifier: str) -> bool:
        return identifier in self._position

    def stored(self, identifier: str) -> dict[str, Any]:
        """A node's properties as the graph has them."""
        at = self._position[identifier]
        values = {name: self._columns[name][at] for name in PROPERTIES[self.label]}
        return {
            name: (value.split("|") if value else []) if name in LIST_PROPERTIES else value
            for name, value in values.items()
        }

    def set(self, identifier: str, properties: Mapping[str, Any], overwrite: bool = True) -> None:
        """Give the node these properties, making it if need be. Without `overwrite`, only those that it lacks."""
        self.said.setdefault(identifier, {}).update(properties)
        if identifier not in self._position:
            self.new.setdefault(identifier, {"id": identifier, **self._defaults.get(identifier, {})}).update(properties)
            return
        at = self._position[identifier]
        for name, value in properties.items():
            stored = self._columns[name][at]
            if (overwrite or stored is None) and stored != (
                "|".join(value) or None if isinstance(value, list) else value
            ):
                self.changed.setdefault(identifier, {})[name] = value

    def name(
        self, ids: Iterable[str], names: Iterable[Any], key: str = "name", overwrite: bool = False
    ) -> "NodeChanges":
        """Make sure that these nodes exist, and name those for which there is a name."""
        for identifier, name in zip(ids, names, strict=False):
            self.set(identifier, {key: name} if isinstance(name, str) else {}, overwrite)
        return self

    def ensure(self, ids: Iterable[str]) -> "NodeChanges":
        """Make sure that these nodes exist."""
        for identifier in ids:
            self.set(identifier, {})
        return self

    def create(self, transaction: Transaction) -> None:
        """Write the new nodes."""
        self._run(transaction, "nodes.create", list(self.new.values()))

    def update(self, transaction: Transaction) -> None:
        """Write the changes to those that exist."""
        self._run(transaction, "nodes.update", [{"key": key, "set": changes} for key, changes in self.changed.items()])

    def write(self, transaction: Transaction) -> None:
        """Write both."""
        self.update(transaction)
        self.create(transaction)

    def _run(self, transaction: Transaction, statement: str, rows: list[dict[str, Any]]) -> None:
        for start in range(0, len(rows), NODES_PER_STATEMENT):
            transaction.rows(statement, {"label": self.label}, rows=rows[start : start + NODES_PER_STATEMENT])
