"""Patients' symptoms: typed terms, GA4GH phenopackets, and tables of solved cases."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from loaders.cells import by_value, items
from loaders.gene_index import GeneIndex
from loaders.report import InputError, Parsed
from loaders.source import Source
from loaders.table import Table

MAX_TERMS = 2000
HPO_ID = re.compile(r"HPO?[: _]*\d{1,7}", re.IGNORECASE | re.ASCII)


@dataclass
class Symptoms:
    """Terms as they were given: those seen, and those looked for and not found."""

    present: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)


def split_terms(given: str | Iterable[str]) -> list[str]:
    """Ids or names, with commas or semicolons between them. Ids need only a space, and may carry their name."""
    parts = (
        part.strip() for text in ([given] if isinstance(given, str) else given) for part in re.split(r"[,;\n]", text)
    )
    terms = [term for part in parts if part for term in HPO_ID.findall(part) or [part]]
    if len(terms) > MAX_TERMS:
        raise InputError(f"A query may have {MAX_TERMS:,} terms, and this one has {len(terms):,}.")
    return terms


def read_phenopacket(source: Source) -> Symptoms:
    """The features of a phenopacket, or of a family's proband."""
    try:
        packet = json.loads(source.text())
    except json.JSONDecodeError as error:
        raise InputError(f"{source.name}, line {error.lineno}: this is not JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source.name}, line 1: this JSON is no phenopacket.") from None
    if isinstance(packet, dict) and "members" in packet:
        raise InputError(f"{source.name} is a cohort: give one member's phenopacket.")
    packet = _field(packet, "proband") or packet
    features = _field(packet, "phenotypicFeatures") or _field(packet, "phenotypic_features")
    if not isinstance(features, list) or not features:
        raise InputError(f"{source.name} has no phenotypicFeatures to rank by.")
    symptoms = Symptoms()
    for number, feature in enumerate(features, start=1):
        term = _field(_field(feature, "type"), "id")
        if not isinstance(term, str):
            raise InputError(f"{source.name}: phenotypic feature {number} has no type.id.")
        # Version 1 of the standard calls it `negated`.
        absent = str(_field(feature, "excluded") or _field(feature, "negated")).lower() in ("true", "1", "yes")
        (symptoms.excluded if absent else symptoms.present).append(term)
    if not symptoms.present:
        raise InputError(f"{source.name} has only excluded features, and a ranking needs one that is present.")
    return symptoms


def _field(message: Any, name: str) -> Any:
    return message.get(name) if isinstance(message, dict) else None


def read_cases(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `case`, `gene`, `terms` and `decoys`. A gene that the graph lacks is None: its case is a miss."""
    table = Table.open(source, "cases")
    cells = table.read()
    known: dict[str, str | None] = {}

    def find(text: str) -> str | None:
        return known[text] if text in known else known.setdefault(text, genes.resolve(text).id)

    frame = pd.DataFrame(
        {
            "case": cells["case"] if "case" in cells else cells.index.astype(str),
            "gene": by_value(cells["gene"], find),
            "terms": by_value(cells["terms"], lambda cell: split_terms(cell.replace("|", ","))),
            "decoys": by_value(cells["decoys"], lambda cell: [find(text) or text for text in items(cell)])
            if "decoys" in cells
            else None,
        }
    )
    return Parsed(frame, table.report)
