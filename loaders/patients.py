"""Patients' symptoms: typed terms, GA4GH phenopackets, and tables of solved cases."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pandas as pd

from loaders.cells import BLANKS, by_value, items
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
    terms = [term for text in ([given] if isinstance(given, str) else given) for term in _terms_in(text)]
    if len(terms) > MAX_TERMS:
        raise InputError(f"A query may have {MAX_TERMS:,} terms, and this one has {len(terms):,}.")
    return terms


def _terms_in(text: str) -> list[str]:
    """Ids or names, with commas, semicolons or bars between them. Ids need only a space, and may carry their name."""
    parts = (part.strip() for part in re.split(r"[,;|\n]", text))
    return [term for part in parts if part not in BLANKS for term in HPO_ID.findall(part) or [part]]


def read_phenopacket(source: Source) -> Symptoms:
    """The features of a phenopacket, or of a family's proband."""
    text = source.text()
    try:
        packet = json.loads(text)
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
    if len(features) > MAX_TERMS:
        raise InputError(f"{source.name} has more than the limit of {MAX_TERMS:,} features.")
    symptoms = Symptoms()
    for number, feature in enumerate(features, start=1):
        term = _field(_field(feature, "type"), "id")
        if not isinstance(term, str):
            raise InputError(f"{source.name}: phenotypic feature {number} has no type.id.")
        # Version 1 of the standard calls it `negated`.
        absent = str(_field(feature, "excluded") or _field(feature, "negated")).lower() in ("true", "1", "yes")
        (symptoms.excluded if absent else symptoms.present).append(term)
    symptoms.present = [term for term in symptoms.present if term not in symptoms.excluded]
    if not symptoms.present:
        raise InputError(f"{source.name} has only excluded features, and a ranking needs one that is present.")
    return symptoms


def _field(message: Any, name: str) -> Any:
    return message.get(name) if isinstance(message, dict) else None


def read_cases(source: Source, genes: GeneIndex) -> Parsed:
    """The columns `case`, `gene`, `terms` and `decoys`. A gene that the graph lacks is None: its case is a miss."""
    table = Table.open(source, "cases")
    report, cells = table.report, table.read()
    cells = report.lose(cells, cells["gene"].isin(BLANKS), "no causal gene", cells.iloc[:, 0])
    terms = by_value(cells["terms"], _terms_in)
    unusable = [not 0 < len(listed) <= MAX_TERMS for listed in terms]
    cells = report.lose(cells.assign(terms=terms), unusable, f"no terms, or over {MAX_TERMS:,}", cells.iloc[:, 0])
    find = cache(lambda text: genes.resolve(text).id)
    frame = pd.DataFrame(
        {
            "case": cells["case"] if "case" in cells else cells.index.astype(str),
            "gene": by_value(cells["gene"], find),
            "terms": cells["terms"],
            "decoys": by_value(cells["decoys"], lambda cell: [find(text) or text for text in items(cell)])
            if "decoys" in cells
            else None,
        }
    )
    if len(missed := cells["gene"][frame["gene"].isna()]):
        report.note(f"{len(missed):,} causal genes are not in the graph (line {missed.index[0]}: {missed.iloc[0]!r})")
    return Parsed(frame, report)
