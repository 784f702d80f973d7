"""Turn the ways in which a call gives patients into a cohort, and that into queries."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from kg.analytics.arrays import Sparse, row_indices, sparse
from kg.analytics.queries import PatientQuery
from kg.analytics.terms import Annotations
from kg.api.operation import File
from kg.api.queries import as_source
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.ids.forms import Resolution
from kg.loaders.inputs.cohorts import Cohort, read_cohort
from kg.loaders.inputs.patients import Patient, is_onset, read_inheritance, read_onset, read_sex
from kg.loaders.inputs.typed_terms import Symptoms, read_typed_terms
from kg.loaders.reading.source import Source
from kg.store.snapshot import Snapshot

Terms: TypeAlias = str | Iterable[str] | None
PatientFiles: TypeAlias = File | pd.DataFrame | Iterable[File] | None


@dataclass(frozen=True)
class PatientOptions:
    """What a call says of its patients. All but the files are about one patient."""

    terms: Terms = None
    excluded: Terms = None
    phenopacket: PatientFiles = None
    patients: PatientFiles = None
    sex: str | None = None
    onset: str | None = None
    inheritance: str | None = None

    def __bool__(self) -> bool:
        return bool(self._is_typed or self._sources)

    def read(self, snapshot: Snapshot) -> Cohort:
        """The patients of the files, with what is typed added to a lone one."""
        index = snapshot.terms
        cohort = read_cohort(self._sources, index) if self._sources else Cohort([Patient()])
        if not self._is_typed:
            return cohort
        if cohort.size > 1:
            raise KgError(
                "--terms, --excluded, --sex, --onset and --inheritance are for one patient, and not for a cohort."
            )
        patient = cohort.patients[0]
        facts = read_onset(str(self.onset or ""), index) + read_inheritance(self.inheritance or "", index)
        if self.onset:
            patient.symptoms.present = [term for term in patient.symptoms.present if not is_onset(term)]
        patient.symptoms += read_typed_terms(self.terms or (), index) + Symptoms(facts)
        patient.symptoms += read_typed_terms(self.excluded or (), index).as_excluded()
        patient.sex = read_sex(self.sex) if self.sex else patient.sex
        return cohort

    @property
    def _is_typed(self) -> bool:
        return any((self.terms, self.excluded, self.sex, self.onset, self.inheritance))

    @property
    def _sources(self) -> list[Source]:
        return sources_of(self.phenopacket) + sources_of(self.patients)


def sources_of(files: PatientFiles) -> list[Source]:
    """One file, several, or none."""
    if isinstance(files, str | os.PathLike | Source | pd.DataFrame):
        return [as_source(files)]
    return [as_source(file) for file in files or ()]


def keep_usable(snapshot: Snapshot, annotations: Annotations, cohort: Cohort, feedback: Feedback) -> None:
    """Leave in the cohort those who can be ranked, and say what became of their terms."""
    is_lone, usable = cohort.size == 1, []
    for patient in cohort.patients:
        prefix = "" if is_lone else f"{patient.name}: "
        try:
            patient.symptoms, contradictions = _checked(snapshot, annotations, patient.symptoms)
        except KgError as error:
            cohort.fail(patient, str(error))
        else:
            usable.append(patient)
            cohort.notes += [f"{prefix}A contradiction: {one}. The exclusion is left out." for one in contradictions]
    cohort.patients = usable
    feedback.tell(term for patient in usable for term in patient.symptoms.present + patient.symptoms.excluded)


def report_on(cohort: Cohort, feedback: Feedback) -> None:
    """Tell of every patient who is not ranked. It is an error if that is all of them."""
    if not cohort.patients:
        raise KgError(cohort.refusal)
    feedback.note_each(cohort.notes, "more notes on patients")
    feedback.note_each([f"Left out: {failure}" for failure in cohort.failures], "more patients are left out")


def _checked(snapshot: Snapshot, annotations: Annotations, symptoms: Symptoms) -> tuple[Symptoms, list[str]]:
    """A patient who has a sign has every term above it, so the exclusion of one of those is left out."""
    position, present = snapshot.terms.position, [term for term in symptoms.present if term.id]
    if not symptoms.present:
        raise KgError("A ranking needs a term that is present: give --terms or --phenopacket.")
    if not any(annotations.is_sign[position[str(term.id)]] for term in present):
        raise KgError(f"None of the terms is a sign that can be used ({'; '.join(map(str, symptoms.present[:3]))}).")
    implied_by = {
        above: term for term in present for above in row_indices(annotations.closure, position[str(term.id)]).tolist()
    }
    excluded, contradictions = [], []
    for term in symptoms.excluded:
        subtype = implied_by.get(position[term.id]) if term.id else None
        if subtype is None:
            excluded.append(replace(term, note=f"absent; {term.note}".rstrip("; ")))
        elif any(other.id == term.id for other in present):
            raise KgError(f"{term.name} ({term.id}) is given as both present and excluded: keep one.")
        else:
            contradictions.append(f"{term.name} is excluded, but its subtype {subtype.name} is present")
            excluded.append(Resolution(term.given, "left out", note=f"a contradiction: {contradictions[-1]}"))
    return Symptoms(symptoms.present, excluded), contradictions


def patient_query(
    snapshot: Snapshot, annotations: Annotations, patients: Sequence[Patient], needs_similarity: bool = True
) -> PatientQuery:
    """These patients as one query."""
    present = _term_rows(snapshot, [patient.symptoms.present for patient in patients])
    absent = _term_rows(snapshot, [patient.symptoms.excluded for patient in patients])
    is_female = np.array([patient.sex == "female" for patient in patients], bool)
    return annotations.patients(present, absent, is_female, needs_similarity)


def _term_rows(snapshot: Snapshot, lists: list[list[Resolution]]) -> Sparse:
    position = snapshot.terms.position
    cells = [(row, position[term.id]) for row, listed in enumerate(lists) for term in listed if term.id]
    rows, columns = zip(*cells, strict=True) if cells else ((), ())
    return sparse(rows, columns, 1, (len(lists), snapshot.count("Term")))
