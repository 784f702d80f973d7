"""The choices that all rankings share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from analytics.methods import GeneRanker, Method, PhenotypeRanker, method_named
from kg.errors import KgError
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

M = TypeVar("M", bound=Method)
DEFAULT_TOP = 20
# Best first: the default is the first that the graph has the data for, and that takes the parameters given.
PREFERRED: dict[type[Method], tuple[str, ...]] = {PhenotypeRanker: ("rcnet-corr",), GeneRanker: ("prince",)}


def choose_method(
    snapshot: Snapshot, selection: Selection, name: str | None, direction: type[M], parameters: Mapping[str, Any]
) -> type[M]:
    if name:
        return method_named(name, direction)
    given = {key for key, value in parameters.items() if value is not None}
    methods = [method_named(name, direction) for name in PREFERRED[direction]]
    return next(
        (one for one in methods if applies(snapshot, selection, one) and given <= one.parameters.keys()), methods[-1]
    )


def applies(snapshot: Snapshot, selection: Selection, method: type[Method]) -> bool:
    catalog = snapshot.catalog
    date = catalog.release(selection.release).date if selection.release else ""
    return method.applies(catalog.annotations_as_of(selection.release) is not None, date)


def checked_top(top: int | None, filtered: bool = False) -> int:
    """0 means all, which is the default where a filter already chooses the rows."""
    if top is not None and top < 0:
        raise KgError("--top must be 0 (all) or more.")
    return (0 if filtered else DEFAULT_TOP) if top is None else int(top)
