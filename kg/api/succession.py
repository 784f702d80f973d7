"""How a new release of associations follows its source's last: what it adds, what it retires, and its shape."""

from dataclasses import dataclass

import pandas as pd

from kg.errors import KgError
from kg.loaders.association_kinds import UNSUPPORTED
from kg.store.catalog import Release
from kg.store.snapshot import Snapshot

# In HPO's release of 2025, the largest disease has about a hundred genes, and no gene has forty diseases.
MOST_GENES_OF_A_DISEASE = 500
MOST_DISEASES_OF_A_GENE = 100

Pairs = set[tuple[str, str]]


@dataclass(frozen=True)
class Succession:
    """A release's `pairs`, beside those of its source's releases just before and after it."""

    name: str
    source: str
    pairs: Pairs
    previous: Release | None
    previous_pairs: Pairs
    following: Release | None
    following_pairs: Pairs

    @classmethod
    def of(cls, snapshot: Snapshot, name: str, source: str, date: str, rows: pd.DataFrame) -> "Succession":
        """A release that is replaced is its own predecessor."""
        own = [one for one in snapshot.catalog.releases.values() if one.content and one.source == source]
        earlier = [one for one in own if one.date <= date and one.name != name]
        earlier += [one for one in own if one.name == name]
        previous = earlier[-1] if earlier else None
        following = next((one for one in own if one not in earlier), None)
        supported = rows[rows["kind"] != UNSUPPORTED]
        pairs = set(zip(supported["gene"], supported["phenotype"], strict=True))
        return cls(name, source, pairs, previous, _held(snapshot, previous), following, _held(snapshot, following))

    @property
    def added(self) -> int:
        """The number of pairs that the previous release lacks."""
        return len(self.pairs - self.previous_pairs)

    @property
    def retired(self) -> int:
        """Only the source's newest release retires anything that was current."""
        return 0 if self.following else len(self.previous_pairs - self.pairs)

    def refuse_if_unrelated(self) -> None:
        """Two files that share few pairs are seldom two releases of one source."""
        if self.previous and self.previous.name != self.name and 2 * self.retired > len(self.previous_pairs):
            harm = f"would retire {self.retired:,} of the {len(self.previous_pairs):,} pairs of {self.previous.name}"
        elif self.following and 2 * len(unseen := self.pairs - self.following_pairs) > len(self.pairs):
            harm = f"would lose {len(unseen):,} of its {len(self.pairs):,} pairs to the later {self.following.name}"
        else:
            return
        raise KgError(
            f"As a release of the source {self.source!r}, {self.name} {harm}: to keep both, give it its own source "
            f"(--source {self.name}), or say that it is that source's next release (--source {self.source!r})."
        )

    def __str__(self) -> str:
        since = f" since {self.previous.name}" if self.previous and self.previous.name != self.name else ""
        later = f"; {self.following.name} is later, and stays current" if self.following else ""
        return f"{self.added:,} pairs added and {self.retired:,} retired{since}, for the source {self.source!r}{later}"


def implausible_shapes(rows: pd.DataFrame) -> list[str]:
    """What suggests a gene panel or swapped columns, and not pairs of a gene and its disease."""
    notes = []
    for column, others, most in (
        ("phenotype", "genes", MOST_GENES_OF_A_DISEASE),
        ("gene", "diseases", MOST_DISEASES_OF_A_GENE),
    ):
        counts = rows[column].value_counts()
        if counts.iloc[0] > most:
            notes.append(f"{counts.index[0]} has {counts.iloc[0]:,} {others}, which is implausible: check the file")
    return notes


def _held(snapshot: Snapshot, release: Release | None) -> Pairs:
    if release is None:
        return set()
    genes, phenotypes = snapshot.nodes("Gene")["id"], snapshot.nodes("Phenotype")["id"]
    stored = snapshot.associations()
    rows = zip(stored["gene"].tolist(), stored["phenotype"].tolist(), stored["kind"], stored["releases"], strict=True)
    return {
        (genes[gene], phenotypes[phenotype])
        for gene, phenotype, kind, holders in rows
        if release.name in holders and kind != UNSUPPORTED
    }
