"""Mondo's ids of the phenotypes. The whole mapping is kept, for the phenotypes of later loads."""

import pandas as pd

from kg.store.database import Transaction
from kg.store.nodes import NodeChanges
from kg.store.snapshot import Snapshot


class MondoMapping:
    """The graph's mapping, with these pairs of an `id` and its `mondo` id."""

    def __init__(self, snapshot: Snapshot, pairs: pd.DataFrame) -> None:
        self._mapping = {**snapshot.mondo(), **dict(pairs.drop_duplicates("id").to_numpy().tolist())}
        self.phenotypes = NodeChanges(snapshot, "Phenotype")
        for phenotype, mondo in self._mapping.items():
            if phenotype in self.phenotypes:
                self.phenotypes.set(phenotype, {"mondo": mondo})

    def save(self, transaction: Transaction) -> None:
        """Store the mapping itself."""
        lists = {"ids": list(self._mapping), "mondo": list(self._mapping.values())}
        transaction.rows("graph.save", {"label": "GenekgMapping"}, name="mondo", properties=lists)
