"""What a row of genes says beside the score: what each gene is known for already."""

from typing import Any

import numpy as np

from kg.analytics.arrays import Array
from kg.assembly.diseases import Diseases, diseases_of
from kg.assembly.gene_diseases import gene_diseases
from kg.assembly.groups import KnownGenes
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

LISTED_DISEASES = 2


def relation_to_disease(snapshot: Snapshot, selection: Selection, disease: str, genes: Array) -> dict[str, Any]:
    """For the genes at these positions in the graph: the columns `known`, `known_for`, `source` and `diseases`."""
    diseases, known = diseases_of(snapshot), KnownGenes(snapshot, selection)
    number = diseases.number(disease)
    assert number is not None
    own, of_family = known.phenotypes(number), known.phenotypes(number, of_siblings=True)
    columns: dict[str, Any] = {"known": [], "known_for": [], "source": [], "diseases": []}
    standings_of = gene_diseases(snapshot, selection).of
    for gene in genes.tolist():
        standings = standings_of(gene)
        related = dict.fromkeys(int(diseases.of_phenotype[one]) for one in own.get(gene) or of_family.get(gene, []))
        in_order = [] if list(related) == [number] else sorted(related, key=lambda other: other != number)
        sources = {source for other in related if other in standings for source in standings[other].source.split(", ")}
        columns["known"].append(gene in own)
        columns["known_for"].append(_listed(diseases, in_order))
        columns["source"].append(", ".join(sorted(sources)))
        columns["diseases"].append(_listed(diseases, [other for other in standings if other not in related]))
    return columns


def own_diseases(snapshot: Snapshot, selection: Selection, genes: Array) -> dict[str, Any]:
    """The columns `known` and `diseases`, for a query that is no disease."""
    diseases, standings_of = diseases_of(snapshot), gene_diseases(snapshot, selection).of
    numbers = [list(standings_of(gene)) for gene in genes.tolist()]
    return {"known": np.array(list(map(bool, numbers)), bool), "diseases": [_listed(diseases, one) for one in numbers]}


def _listed(diseases: Diseases, numbers: list[int]) -> str:
    more = [f"+{len(numbers) - LISTED_DISEASES}"] if len(numbers) > LISTED_DISEASES else []
    return "; ".join([*map(diseases.label, numbers[:LISTED_DISEASES]), *more])
