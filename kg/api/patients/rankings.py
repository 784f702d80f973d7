"""Patients → genes, or a differential diagnosis. Nothing of a patient is kept when the call returns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, in_blocks
from kg.analytics.methods.learned import Learned
from kg.analytics.ranks import best_first, shared_ranks
from kg.api.candidates import CandidateOptions, Pool
from kg.api.choices import checked_top, chosen_ranker
from kg.api.patients.reading import PatientOptions, keep_usable, patient_query, report_on
from kg.api.patients.wording import Assessment, Row, Wording, assessments
from kg.assembly.knowledge import ready
from kg.assembly.provenance import patient_provenance
from kg.assembly.terms import annotations_of
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.inputs.patients import Patient
from kg.progress import track
from kg.provenance import Provenance
from kg.results import Report, Result, Shared
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

PATIENTS_AT_ONCE = 128
MAX_ROWS = 2_000_000
MAX_REPORTED_PATIENTS = 1000
REPORTED_DISEASES = 10
LEADERS = 5
SIGNS_TO_CHECK = 5
SIMILAR_CASES = 3
WEAK_LEADER = 0.05  # the probability under which the first disease gets a warning
CHANCE_CANDIDATES = 0.2  # the best candidate gets one if this many of as many random genes would outrank it


@dataclass(frozen=True)
class Scored:
    """One patient, with every gene's score by the chosen method."""

    patient: Patient
    pool: Pool
    assessment: Assessment
    scores: Array


class PatientRankings:
    """The patients of one call. Whichever method ranks their genes, the labels come from the diagnosis."""

    def __init__(
        self,
        snapshot: Snapshot,
        selection: Selection,
        patients: PatientOptions,
        candidates: CandidateOptions,
        method: str | None,
        parameters: Mapping[str, Any],
        only: str | None = None,
    ) -> None:
        self.snapshot, self.selection, self.feedback = snapshot, selection, Feedback()
        self.ranker = chosen_ranker(snapshot, selection, method, parameters, self.feedback, of_patient=True)
        self.annotations = annotations_of(snapshot, selection, self.ranker.knowledge)
        self.learned = self.ranker if isinstance(self.ranker, Learned) else ready(snapshot, selection, Learned, {})
        self.wording = Wording(snapshot, selection, self.learned.diagnosis)
        self.cohort, self._has_region = patients.read(snapshot).only(only), candidates.region is not None
        keep_usable(snapshot, self.annotations, self.cohort, self.feedback)
        self._pools = (
            candidates.pools(snapshot, self.ranker.knowledge, self.cohort, self.feedback)
            if self.cohort.patients
            else []
        )
        report_on(self.cohort, self.feedback)
        self._introduce()

    def genes(self, top: int | None, report: Report | None) -> pd.DataFrame:
        """Each patient's genes, best first."""
        return self._result("Which genes may cause these symptoms?", self.gene_rows, checked_top(top), report, "genes")

    def diseases(self, top: int | None, report: Report | None) -> pd.DataFrame:
        """Each patient's differential diagnosis."""
        self.check_differential()
        return self._result(
            "Which diseases may cause these symptoms?", self.disease_rows, checked_top(top), report, "diseases"
        )

    def check_differential(self) -> None:
        """Refuse the options under which there is none."""
        if self.ranker is not self.learned:
            raise KgError(
                "Only the method learned ranks diseases for a patient: leave out --method and its parameters."
            )
        if not self.learned.settings["prior"]:
            raise KgError("--prior 0 says that the patient has no known disease: leave it out, or rank genes.")

    def provenance(self) -> Provenance:
        """What the results rest on."""
        return patient_provenance(
            self.snapshot, self.selection, self.ranker, self.learned, ["positions"] * self._has_region
        )

    def scored(self, block: Array) -> Iterator[Scored]:
        """The patients with these numbers."""
        patients = [self.cohort.patients[at] for at in block]
        is_learned = self.ranker is self.learned
        query = patient_query(
            self.snapshot, self.annotations, patients, not is_learned or not self.learned.compares_terms
        )
        findings = self.learned.findings(query)
        assert findings.differential
        scores = findings.diagnosis + findings.discovery if is_learned else self.ranker.score_genes(query)
        found = assessments(self.learned.diagnosis, query, findings.differential)
        return map(Scored, patients, (self._pools[at] for at in block), found, np.ascontiguousarray(scores.T))

    def gene_rows(self, one: Scored, top: int) -> list[Row]:
        """One patient's; none if the method has no evidence."""
        if np.isnan(one.scores[0]):
            return []
        knowledge, pool = self.ranker.knowledge, one.pool.genes
        genes = best_first(one.scores, top) if pool is None else pool[best_first(one.scores[pool], top)]
        ids, position = [knowledge.genes[gene] for gene in genes.tolist()], self.learned.knowledge.gene_position
        positions = np.array([position[gene] for gene in ids], int)
        labels = self.wording.gene_rows(one.assessment, positions)
        return [
            {
                "rank": rank,
                "id": gene,
                "name": self.wording.symbol(at),
                "score": score,
                **label,
                "variants": one.pool.variants([gene]),
            }
            for rank, gene, at, score, label in zip(
                shared_ranks(one.scores[genes]).tolist(),
                ids,
                positions.tolist(),
                one.scores[genes].tolist(),
                labels,
                strict=True,
            )
        ]

    def disease_rows(self, one: Scored, top: int) -> list[Row]:
        """One patient's."""
        rows, scores = self.leading(one, top)
        pool, genes = self._in_learned(one.pool), self.learned.knowledge.genes
        labels, listed = self.wording.disease_rows(one.assessment, rows, pool), []
        for rank, row, score, label in zip(
            shared_ranks(scores).tolist(), rows.tolist(), scores.tolist(), labels, strict=True
        ):
            own = [genes[gene] for gene in self.wording.genes_of(one.assessment, row, pool)] if pool.candidates else []
            identifier, name = self.wording.name_of(row)
            listed.append(
                {"rank": rank, "id": identifier, "name": name, "score": score, **label, "variants": pool.variants(own)}
            )
        return listed

    def leading(self, one: Scored, top: int) -> tuple[Array, Array]:
        """The likeliest diseases and their probabilities; with candidates, of being caused by one of those."""
        table, pool = self.wording.table, self._in_learned(one.pool).genes
        rows, scores = np.arange(table.size), one.assessment.diseases
        if pool is not None:
            pairs = np.flatnonzero(np.isin(table.pair_genes, pool))
            rows, of_pair = np.unique(table.pair_diseases[pairs], return_inverse=True)
            scores = np.bincount(of_pair, one.assessment.pairs[pairs], len(rows))
        order = best_first(scores, top)
        return rows[order], scores[order]

    def signs_to_check(self, one: Scored) -> list[Row]:
        """Those that would best tell the leading diseases apart, each with the leaders that have it."""
        rows, scores = self.leading(one, LEADERS)
        if len(rows) < 2 or not scores.any():
            return []
        patient, names = one.assessment, [self.wording.name_of(row)[1] for row in rows.tolist()]
        signs, frequencies = self.learned.diagnosis.signs.telling_apart(
            patient.present, patient.absent, rows, scores, SIGNS_TO_CHECK
        )
        return [
            {
                "id": self.snapshot.terms.ids[sign],
                "sign": self.wording.term(sign),
                "points_to": "; ".join(
                    name for name, share in zip(names, column, strict=True) if share > max(column) / 2
                ),
            }
            for sign, column in zip(signs.tolist(), frequencies.T.tolist(), strict=True)
        ]

    def _result(
        self, question: str, rows_of: Callable[[Scored, int], list[Row]], top: int, report: Report | None, ranked: str
    ) -> pd.DataFrame:
        count, is_lone = len(self.cohort.patients), self.cohort.size == 1
        self._check_size(top, report)

        def of_block(block: Array) -> list[tuple[list[Row], Row]]:
            return [
                (rows_of(one, top), self._summary(one, is_lone or bool(report), bool(report)))
                for one in self.scored(block)
            ]

        blocks = track(in_blocks(of_block, count, PATIENTS_AT_ONCE), -(-count // PATIENTS_AT_ONCE), "patients")
        found = [one for block in blocks for one in block]
        lack = "no candidate has a known disease" if ranked == "diseases" else "no similar phenotype has a known gene"
        if not any(rows for rows, _ in found):
            raise NoEvidenceError(f"There is no evidence for these terms, so no ranking: {lack}.")
        self.feedback.note_each(
            [f"{about['patient']} has no rows: {lack}" for rows, about in found if not rows],
            "more patients have no rows",
        )
        frame = pd.DataFrame([row for rows, _ in found for row in rows])
        frame = frame.drop(columns=[name for name in ("cases", "variants") if not frame[name].any()])
        if self.cohort.patients[0].name:
            frame.insert(0, "patient", [about["patient"] for rows, about in found for _ in rows])
        result = Result(question, frame, self.feedback, self.provenance(), found[0][1]["verdict"] if is_lone else None)
        result.write_report(report, "patients.html", patients=found, ranked=ranked)
        summaries = [{name: value for name, value in about.items() if name != "details"} for _, about in found]
        return result.to_frame(query="these terms", patients=Shared(summaries), failed=Shared(self.cohort.failures))

    def _summary(self, one: Scored, is_full: bool, is_reported: bool) -> Row:
        """What is said of a patient beside the rows. All of it would double a cohort's time."""
        summary: Row = {
            "patient": one.patient.name,
            "sex": one.patient.sex,
            "known_disease": one.assessment.known,
            "verdict": self._verdict(one),
        }
        if is_full:
            summary["signs_to_check"] = self.signs_to_check(one)
            summary["similar_cases"] = self.wording.similar_cases(one.assessment, SIMILAR_CASES)
        if is_reported:
            differential = self.disease_rows(one, REPORTED_DISEASES) if one.assessment.known else []
            candidates, position = one.pool.candidates, self.learned.knowledge.gene_position
            ranked = [found for found in candidates.resolutions if found.usable] if candidates else []
            summary["details"] = {
                "symptoms": one.patient.symptoms,
                "candidates": candidates,
                "differential": differential,
                "without_disease": [found for found in ranked if not self.wording.has_pairs(position[str(found.id)])],
            }
        return summary

    def _verdict(self, one: Scored) -> str | None:
        """What to say first if nothing stands out."""
        if (pool := one.pool.genes) is not None:
            rank = int((one.scores >= one.scores[pool].max()).sum())
            if (rank - 1) * len(pool) < CHANCE_CANDIDATES * len(one.scores):
                return None
            return (
                f"No candidate stands out: the best ranks {rank:,} of all {len(one.scores):,} genes, "
                f"as the best of {len(pool):,} random ones well might."
            )
        best = float(one.assessment.diseases.max())
        if best >= WEAK_LEADER or not self.learned.settings["prior"]:
            return None
        return f"No disease stands out for these signs: the likeliest has a probability of {best:.1%}."

    def _check_size(self, top: int, report: Report | None) -> None:
        everything = len(self.ranker.knowledge.genes)
        rows = sum(
            min(top or everything, everything if pool.genes is None else len(pool.genes)) for pool in self._pools
        )
        if rows > MAX_ROWS:
            raise KgError(
                f"That would be {rows:,} rows, and the limit is {MAX_ROWS:,}: lower --top, or split the cohort."
            )
        if report and len(self._pools) > MAX_REPORTED_PATIENTS:
            raise KgError(
                f"A report may have {MAX_REPORTED_PATIENTS:,} patients: split the cohort, or leave out --report."
            )

    def _in_learned(self, pool: Pool) -> Pool:
        """The papers' methods number fewer genes."""
        if pool.genes is None or self.ranker is self.learned:
            return pool
        genes, position = self.ranker.knowledge.genes, self.learned.knowledge.gene_position
        return Pool(np.array([position[genes[gene]] for gene in pool.genes], int), pool.candidates)

    def _introduce(self) -> None:
        patients, say = self.cohort.patients, self.feedback.say_how_read
        if self.cohort.size > 1:
            say(f"{len(patients):,} of {self.cohort.size:,} patients are ranked.")
        elif patients[0].name:
            symptoms, sex = patients[0].symptoms, patients[0].sex or "sex not stated"
            present, absent = (sum(bool(term.id) for term in terms) for terms in (symptoms.present, symptoms.excluded))
            say(f"Patient {patients[0].name}: {sex}; {present} terms present, {absent} absent.")
        if solved := sorted({str(one.name) for one in patients} & set(self.wording.table.clinic.cases.names.tolist())):
            named = solved[0] + f" and {len(solved) - 1:,} more of these patients" * bool(solved[1:])
            self.feedback.note(f"The solved cases include {named}, so this is no test: `kg evaluate cases` is.")
        if self.ranker is not self.learned and any(one.symptoms.excluded for one in patients):
            self.feedback.note(
                f"The method {self.ranker.name} does not score absent signs, but the rows show where they conflict."
            )
