"""Which weights `learned` uses: the user's own, or those that ship with the product."""

import json
from functools import cache
from pathlib import Path

from analytics.learning.model import Model
from kg.errors import KgError
from kg.store.catalog import Catalog

SHIPPED = Path(__file__).parent.parent / "weights.json"


def model_as_of(catalog: Catalog, release: str | None) -> Model:
    """The newest model that has seen no later release, and the user's own before ours. Failing that, our oldest."""
    return fair_model(catalog, release) or _shipped()[0]


def fair_model(catalog: Catalog, release: str | None) -> Model | None:
    date = catalog.release(release).date if release else ""
    return next((model for model in (*_own(catalog)[::-1], *_shipped()[::-1]) if model.through <= date), None)


def is_shipped(model: Model) -> bool:
    return any(model is one for one in _shipped())


def describe_model(model: Model) -> str:
    return f"{'as shipped' if is_shipped(model) else 'trained here'} through {model.through}"


def _own(catalog: Catalog) -> list[Model]:
    try:
        return [Model.from_data(json.loads(row["weights"])) for row in catalog.models]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise KgError("A GenekgModel node of the graph is damaged: run `kg train --forget`.") from None


@cache
def _shipped() -> list[Model]:
    """Oldest first."""
    return [Model.from_data(data) for data in json.loads(SHIPPED.read_text(encoding="utf-8"))]
