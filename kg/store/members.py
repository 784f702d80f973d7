"""Versioned links: make exactly these pairs the ones that a release, an ontology version or a collection holds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kg.errors import KgError
from kg.store.catalog import Catalog, Release
from kg.store.database import Transaction
from kg.store.model import Link

MAX_LINKS = 1_000_000  # they are written in one transaction
LINKS_PER_STATEMENT = 100_000


class Turnover(NamedTuple):
    """How many links a holder gained and lost."""

    added: int
    retired: int

    def __str__(self) -> str:
        return f"{self.added:,} pairs added and {self.retired:,} retired"


def set_members(transaction: Transaction, link: Link, holder: str, rows: Iterable[tuple[Any, ...]]) -> Turnover:
    """Each row is the source's id, the target's, and the link's properties. Links that stay keep what users added."""
    wanted = dict.fromkeys(rows)
    if len(wanted) > MAX_LINKS:
        raise KgError(f"One file may hold {MAX_LINKS:,} {link.type} links, and this one has {len(wanted):,}: split it.")
    joining, leaving = [], []
    stored = transaction.rows("members.export", link.words, name=holder, properties=link.properties)[0][0]
    for number, source, target, held, *properties in stored:
        if wanted.pop((source, target, *map(_hashable, properties)), True) is None:
            if not held:
                joining.append(number)
        elif held:
            leaving.append(number)
    transaction.rows("members.join", link.words, ids=joining, name=holder)
    transaction.rows("members.leave", link.words, ids=leaving, name=holder)
    new = list(wanted)
    for start in range(0, len(new), LINKS_PER_STATEMENT):
        _create(transaction, link, holder, new[start : start + LINKS_PER_STATEMENT])
    return Turnover(len(joining) + len(new), len(leaving))


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _create(transaction: Transaction, link: Link, holder: str, rows: list[tuple[Any, ...]]) -> None:
    (a, sources), (b, targets) = (pd.factorize(np.array([row[end] for row in rows], dtype=object)) for end in (0, 1))
    numbers: dict[tuple[Any, ...], int] = {}
    which = [numbers.setdefault(row[2:], len(numbers)) for row in rows]
    maps = [{**dict(zip(link.properties, values, strict=True)), link.holders: [holder]} for values in numbers]
    ends = {"sources": sources.tolist(), "targets": targets.tolist(), "a": a.tolist(), "b": b.tolist()}
    transaction.create_links("members.create", link.words, len(rows), maps=maps, map=which, **ends)


def refresh_releases(transaction: Transaction) -> None:
    """Bring `current`, `since` and the predictions' `known` in line with the releases that this transaction sees."""
    catalog = Catalog(transaction.rows("graph.catalog")[0].data())
    releases: list[Release] = list(catalog.releases.values())
    order = [release.name for release in releases]
    transaction.rows("members.refresh_associations", order=order, current=catalog.associations_as_of(None))
    refresh_known(transaction)


def refresh_known(transaction: Transaction) -> None:
    transaction.rows("predictions.forget_known")
    transaction.rows("predictions.mark_known")
