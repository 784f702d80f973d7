"""Mondo's mapping to other ids of diseases, and its terms as the CELLxGENE Ontology Guide packs them."""

import json
import re
from typing import Any

import pandas as pd

from kg.loaders.reading.layout import Layout
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source

SSSOM = Layout(
    "Mondo's SSSOM mapping",
    ("mappings",),
    "Mondo",
    {"mondo": "subjectid", "predicate": "predicateid", "phenotype": "objectid", "negated": "predicatemodifier"},
    ("mondo", "predicate", "phenotype"),
)
NON_HUMAN_ANIMAL_DISEASE = "MONDO:0005583"


def is_json(source: Source) -> bool:
    """Whether a file opens as a mapping from Mondo's ids to terms."""
    return re.match(r'\s*\{\s*"MONDO:\d+"\s*:\s*\{', next(source.blocks(), "")) is not None


def json_terms(source: Source) -> pd.DataFrame:
    """A row per term, numbered in file order, with the columns that an OBO file gives."""
    try:
        terms = [_term(identifier, term) for identifier, term in json.loads(source.text()).items()]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{source.name} is cut short, or is not Mondo's terms with labels and ancestors.") from None
    return pd.DataFrame(terms, index=range(1, len(terms) + 1), dtype=object)


def _term(identifier: str, term: dict[str, Any]) -> dict[str, Any]:
    def ids(written: Any) -> list[str]:
        return [f"MONDO:{number}" for number in re.findall(r"MONDO[:_](\d{7})", str(written))]

    return {
        "id": identifier,
        "name": str(term["label"]),
        "namespace": None,
        "obsolete": bool(term.get("deprecated")),
        "alt_ids": [],
        "replaced_by": ids(term.get("replaced_by")),
        "consider": ids(term.get("consider")),
        "synonyms": list(map(str, term.get("synonyms", []))),
        "related_synonyms": [],
        "equivalents": [],
        "parents": [ancestor for ancestor, distance in term["ancestors"].items() if distance == 1],
    }


def are_of_animals(terms: pd.DataFrame) -> "pd.Series[bool]":
    """Which terms lie under Mondo's branch for other species."""
    links = terms[["id", "parents"]].explode("parents")
    found = {NON_HUMAN_ANIMAL_DISEASE}
    while children := set(links["id"][links["parents"].isin(found)]) - found:
        found |= children
    return terms["id"].isin(found)


def equivalents(terms: pd.DataFrame) -> pd.DataFrame:
    """The columns `id` and `mondo`: each id of OMIM or Orphanet that a current term is equivalent to."""
    current = terms[~terms["obsolete"].astype(bool)]
    pairs = pd.DataFrame({"id": current["equivalents"], "mondo": current["id"]}).explode("id").dropna()
    return pairs.sort_values("mondo", kind="stable")
