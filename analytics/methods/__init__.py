"""The ranking methods. Each module here registers its own when it is imported."""

import importlib
import pkgutil
from typing import TypeVar

from kg.analytics.errors import AnalysisError
from kg.analytics.methods.base import METHODS, GeneRanker, Method, PhenotypeRanker

__all__ = ["METHODS", "GeneRanker", "Method", "PhenotypeRanker", "method_named", "methods_for"]

M = TypeVar("M", bound=Method)

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def methods_for(direction: type[M]) -> dict[str, type[M]]:
    """The registered methods that rank in this direction, by name."""
    return {name: method for name, method in METHODS.items() if issubclass(method, direction)}


def method_named(name: str, direction: type[M]) -> type[M]:
    """It is an error if that direction has no such method."""
    offered = methods_for(direction)
    if (found := offered.get(name.lower().replace("_", "-"))) is None:
        raise AnalysisError(f"There is no method {name!r} for this direction: choose from {', '.join(offered)}.")
    return found
