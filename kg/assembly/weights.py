"""Which weights the fitted models use: the user's own, or those that ship with the product."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from kg.analytics.errors import AnalysisError
from kg.analytics.evidence import KINDS
from kg.analytics.models.weights import DiagnosisWeights, DiscoveryWeights, features_of
from kg.errors import KgError
from kg.store.catalog import Catalog

SHIPPED = Path(__file__).parent.parent / "weights"


def discovery_weights(catalog: Catalog, release: str | None, kinds: Collection[str]) -> DiscoveryWeights:
    """The fair weights for this release or, failing that, the oldest that ship."""
    return fair_weights(catalog, release, kinds) or _shipped_for(kinds)[0]


def fair_weights(catalog: Catalog, release: str | None, kinds: Collection[str] = ()) -> DiscoveryWeights | None:
    """The newest that have seen no later release: the user's own, or else ours for these kinds of evidence."""
    date = catalog.release(release).date if release else ""
    best_first = [*reversed(_trained_here(catalog)), *reversed(_shipped_for(kinds))]
    return next((weights for weights in best_first if weights.through <= date), None)


def diagnosis_weights(catalog: Catalog) -> DiagnosisWeights:
    """The user's latest, or else those that ship. They know no gene or disease, so they suit any release."""
    with _damage_explained():
        return next(
            (DiagnosisWeights.from_data(json.loads(row["weights"])) for row in catalog.diagnosis_models[-1:]),
            shipped_diagnosis(),
        )


@cache
def shipped_diagnosis() -> DiagnosisWeights:
    """The weights of the diagnosis that come with the product."""
    return DiagnosisWeights.from_data(_read("diagnosis"), is_shipped=True)


def _shipped_for(kinds: Collection[str]) -> list[DiscoveryWeights]:
    """Those that were fitted with all these kinds and the fewest others, oldest first."""
    shipped = _shipped_discovery()
    fitted_with = min((one.kinds for one in shipped), key=lambda own: (len(set(kinds) - set(own)), len(own)))
    return [weights for weights in shipped if weights.kinds == fitted_with]


@cache
def _shipped_discovery() -> list[DiscoveryWeights]:
    return [DiscoveryWeights.from_data(data, is_shipped=True) for data in _read("discovery")]


def _read(model: str) -> Any:
    return json.loads((SHIPPED / f"{model}.json").read_text(encoding="utf-8"))


def _trained_here(catalog: Catalog) -> list[DiscoveryWeights]:
    with _damage_explained():
        return [DiscoveryWeights.from_data(_in_todays_format(stored)) for stored in catalog.models]


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        reason = str(error) if isinstance(error, AnalysisError) else "a GenekgModel node is damaged"
        raise KgError(f"The graph's own weights cannot be used, as {reason}: run `kg train --forget`.") from None


def _in_todays_format(stored: dict[str, Any]) -> Any:
    """Format 1 has no weight for a feature that was the same for all genes in training, where format 2 has 0."""
    data = json.loads(stored["weights"])
    if stored.get("format", 1) == 1:
        for feature in features_of({one.kind for one in features_of(KINDS) if one.name in data["genes"]}):
            data["genes"].setdefault(feature.name, (0, 0))
            if feature.is_for_gene_sets:
                data["phenotypes"].setdefault(feature.name, 0)
    return data
