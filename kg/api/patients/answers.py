"""Where solved patients' genes and diseases stand in what is ranked."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.patients.diagnosis import NOT_RANKED, NOT_STATED
from kg.analytics.patients.diseases import DiseaseTable
from kg.assembly.diseases import diseases_of
from kg.loaders.inputs.patients import Patient
from kg.store.snapshot import Snapshot


def answers_of(snapshot: Snapshot, table: DiseaseTable, patients: Sequence[Patient]) -> tuple[Array, Array]:
    """Each patient's gene among the n, and disease among the table's d."""
    diseases, knowledge = diseases_of(snapshot), table.knowledge
    row_of = {number: row for row, number in enumerate(numbers_of(snapshot, table).tolist())}

    @cache
    def gene(given: str | None) -> int:
        return knowledge.gene_position.get(snapshot.genes.resolve(given or "").id or "", NOT_RANKED)

    @cache
    def disease(given: str | None) -> int:
        number = diseases.exactly(given) if given else None
        return NOT_STATED if not given else NOT_RANKED if number is None else row_of.get(number, NOT_RANKED)

    return np.array([gene(one.gene) for one in patients], int), np.array(
        [disease(one.diagnosis) for one in patients], int
    )


def numbers_of(snapshot: Snapshot, table: DiseaseTable) -> Array:
    """Each row's number among the graph's diseases; -1 for one that stands for a gene's solved cases."""
    ids = [table.knowledge.phenotypes[at] for at in table.first_phenotypes.tolist()] + table.unlisted_ids.tolist()
    positions = np.array([snapshot.phenotypes.position.get(one, -1) for one in ids])
    return np.where(positions >= 0, diseases_of(snapshot).of_phenotype[positions], -1)
