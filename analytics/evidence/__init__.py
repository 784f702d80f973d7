"""The kinds of evidence that relate a gene to a disease. Each module here registers its own when it is imported."""

import importlib
import pkgutil

from kg.analytics.evidence.base import KINDS

__all__ = ["KINDS"]

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
