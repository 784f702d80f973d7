"""Versioned links: make exactly these pairs the ones that a release, an ontology version or a collection holds."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from kg.errors import KgError
from kg.store.catalog import Catalog
from kg.store.database import Transaction
from kg.store.schema import Link

MAX_LINKS = 1_000_000  # they are written in one transaction
LINKS_PER_STATEMENT = 100_000

Row: TypeAlias = tuple[Any, ...]  # the source's id, the target's, and the link's properties


class Turnover(NamedTuple):
    """How many links a holder gained and lost."""

    added: int
    retired: int
    what: str = "pairs"

    def __str__(self) -> str:
        return f"{self.added:,} {self.what} added and {self.retired:,} retired"


def set_members(transaction: Transaction, link: Link, holder: str, rows: Iterable[Row]) -> Turnover:
    """Make `holder` hold these links and no others. Links that stay keep what users added to them."""
    missing = dict.fromkeys(rows)
    if len(missing) > MAX_LINKS:
        raise KgError(
            f"One file may hold {MAX_LINKS:,} {link.type} links, and this one has {len(missing):,}: split it."
        )
    joining, leaving = [], []
    stored = transaction.rows("members.export", link.words, name=holder, properties=link.properties)[0][0]
    for link_id, source, target, is_held, *properties in stored:
        row = (source, target, *map(_hashable, properties))
        if row in missing:
            del missing[row]
            if not is_held:
                joining.append(link_id)
        elif is_held:
            leaving.append(link_id)
    transaction.rows("members.join", link.words, ids=joining, name=holder)
    transaction.rows("members.leave", link.words, ids=leaving, name=holder)
    new = list(missing)
    for start in range(0, len(new), LINKS_PER_STATEMENT):
        _create(transaction, link, holder, new[start : start + LINKS_PER_STATEMENT])
    return Turnover(len(joining) + len(new), len(leaving))


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _create(transaction: Transaction, link: Link, holder: str, rows: list[Row]) -> None:
    """Each distinct node and set of properties is sent once, and the links refer to them by number."""
    source_numbers, sources = pd.factorize(np.array([row[0] for row in rows], dtype=object))
    target_numbers, targets = pd.factorize(np.array([row[1] for row in rows], dtype=object))
    number_of_values: dict[Row, int] = {}
    map_numbers = [number_of_values.setdefault(row[2:], len(number_of_values)) for row in rows]
    maps = [{**dict(zip(link.properties, values, strict=True)), link.holders: [holder]} for values in number_of_values]
    transaction.create_links(
        "members.create",
        link.words,
        len(rows),
        sources=sources.tolist(),
        targets=targets.tolist(),
        maps=maps,
        a=source_numbers.tolist(),
        b=target_numbers.tolist(),
        map=map_numbers,
    )


def refresh_releases(transaction: Transaction) -> None:
    """Bring `current`, `since` and the predictions' `known` in line with the releases that this transaction sees."""
    catalog = Catalog(transaction.rows("graph.catalog")[0].data())
    oldest_first = list(catalog.releases)
    transaction.rows("members.refresh_associations", order=oldest_first, current=catalog.associations_as_of(None))
    refresh_known(transaction)


def refresh_known(transaction: Transaction) -> None:
    """Mark exactly those stored predictions as `known` that are current associations."""
    link_diseases(transaction)
    transaction.rows("predictions.refresh_known")


def link_diseases(transaction: Transaction) -> None:
    """Join each phenotype to the Disease that it is the same as."""
    transaction.rows("nodes.unlink_diseases")
    transaction.rows("nodes.link_diseases")
