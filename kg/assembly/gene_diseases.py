"""What the sources say of each gene's diseases. These are facts, and no score bears on them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kg.analytics.arrays import Array
from kg.assembly.associations import are_held
from kg.assembly.diseases import diseases_of
from kg.loaders.association_kinds import KINDS
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

ADDED_BY_CYPHER = "your own"


@dataclass(frozen=True)
class Standing:
    """A gene's place in one disease, over its twins and all sources. A text is empty where none of them tells."""

    kind: str
    source: str
    grade: str


class GeneDiseases:
    """The associations of every kind that stand in a selection."""

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        self._stored, self._diseases = snapshot.associations(), diseases_of(snapshot)
        held = np.flatnonzero(are_held(snapshot, selection))
        self._rows: Array = held[np.argsort(self._stored["gene"][held], kind="stable")]
        self._starts = np.searchsorted(self._stored["gene"][self._rows], np.arange(snapshot.count("Gene") + 1))
        releases = map(snapshot.catalog.release, snapshot.catalog.associations_as_of(selection.release))
        self._source_of = {release.name: f"{release.source} {release.date}" for release in releases}
        self.of = cache(self._of)

    def _of(self, gene: int) -> dict[int, Standing]:
        """By the number of each disease of the gene at this position in the graph."""
        rows_of: dict[int, list[int]] = {}
        for row in self._rows[self._starts[gene] : self._starts[gene + 1]].tolist():
            rows_of.setdefault(int(self._diseases.of_phenotype[self._stored["phenotype"][row]]), []).append(row)
        return {disease: self._standing(rows) for disease, rows in rows_of.items()}

    def _standing(self, rows: list[int]) -> Standing:
        kinds = {self._stored["kind"][row] for row in rows}
        kind = next((kind for kind in KINDS if kind in kinds), "unspecified")
        sources, grades = [], {self._stored["grade"][row] for row in rows} - {None}
        for row in rows:
            holders = self._stored["releases"][row]
            sources += [self._source_of[name] for name in holders if name in self._source_of] or [ADDED_BY_CYPHER]
        return Standing(
            "" if kind == "unspecified" else kind, ", ".join(sorted(set(sources))), ", ".join(sorted(grades))
        )


def gene_diseases(snapshot: Snapshot, selection: Selection) -> GeneDiseases:
    """Those of the selection, kept for the next query."""
    return snapshot.keep(("gene diseases", selection), lambda: GeneDiseases(snapshot, selection))
