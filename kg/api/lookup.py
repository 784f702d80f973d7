"""What a form needs to offer: choices, and matches for what has been typed so far."""

from typing import Any

import pandas as pd

from kg.analytics.methods import GeneRanker, PhenotypeRanker, methods_for
from kg.api.choices import choose_method
from kg.api.operation import operation
from kg.assembly.diseases import diseases_of
from kg.errors import KgError
from kg.store.store import Store


@operation
def search(store: Store, /, text: str, *, kind: str = "phenotype", top: int = 10) -> pd.DataFrame:
    """The diseases or HPO terms (`kind="term"`) that a text may mean, the likeliest first."""
    if kind not in ("phenotype", "term"):
        raise KgError(f"The kind is phenotype or term, not {kind!r}.")
    snapshot = store.snapshot()
    index = snapshot.terms if kind == "term" else diseases_of(snapshot)
    return pd.DataFrame([(index.ids[at], index.label(at)) for at in index.search(text)[:top]], columns=["id", "name"])


@operation
def choices(store: Store, /) -> dict[str, Any]:
    """The methods by direction, the networks and the releases, each with its default first."""
    snapshot = store.snapshot()
    catalog, selection = snapshot.catalog, snapshot.catalog.select()
    methods = {
        ranked: list(
            dict.fromkeys([choose_method(snapshot, selection, None, direction, {}).name, *methods_for(direction)])
        )
        for ranked, direction in (("phenotypes", PhenotypeRanker), ("genes", GeneRanker))
    }
    networks = list(dict.fromkeys([selection.network, *catalog.networks["interactions"]]))
    return {"methods": methods, "networks": networks, "releases": list(reversed(catalog.releases))}
