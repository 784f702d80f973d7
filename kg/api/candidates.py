"""Which genes a ranking is narrowed to: each patient's candidates, and a region."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from kg.analytics.arrays import Array
from kg.analytics.knowledge import Knowledge
from kg.api.operation import File
from kg.api.queries import Genes, as_file, as_source, none_usable, read_sets, reading_options
from kg.assembly.positions import chosen_assembly, gene_places
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.candidates import Candidates, read_candidates
from kg.loaders.inputs.cohorts import Cohort
from kg.loaders.inputs.patients import Patient
from kg.loaders.inputs.regions import parse_region
from kg.loaders.inputs.vcf import VariantRules
from kg.loaders.reading.report import InputError
from kg.names import listed
from kg.store.snapshot import Snapshot


@dataclass(frozen=True)
class Pool:
    """The genes to rank for one query."""

    genes: Array | None = None  # their positions; None: all
    candidates: Candidates | None = None

    def variants(self, genes: list[str]) -> str:
        """Those of the genes with these ids, as a row shows them."""
        return "; ".join(one for gene in genes for one in self.candidates.variants[gene]) if self.candidates else ""


@dataclass(frozen=True)
class CandidateOptions:
    """What a call says of the genes to rank."""

    candidates: File | Genes = None
    cutoff: float | None = None
    gene_column: str | int | None = None
    p_column: str | int | None = None
    sample: str | None = None
    max_af: float | None = None
    consequence: str | Iterable[str] = ()
    any_filter: bool = False
    region: str | None = None
    assembly: str | None = None

    def pool(self, snapshot: Snapshot, knowledge: Knowledge, feedback: Feedback) -> Pool:
        """That of a query without patients."""
        nobody = Cohort([Patient()])
        if pools := self.pools(snapshot, knowledge, nobody, feedback):
            return pools[0]
        raise KgError(nobody.refusal)

    def pools(self, snapshot: Snapshot, knowledge: Knowledge, cohort: Cohort, feedback: Feedback) -> list[Pool]:
        """One for each patient. Those for whom no gene is left move to the cohort's failures."""
        in_region, everyone = self._in_region(snapshot, knowledge, feedback), cohort.patients
        pools: dict[int, Pool | InputError] = {}  # many patients may share one list
        kept = []
        for patient, found in zip(everyone, self._read(snapshot, everyone), strict=True):
            if id(found) not in pools:
                pools[id(found)] = found if isinstance(found, InputError) else _pool(found, knowledge, in_region)
            if isinstance(pool := pools[id(found)], InputError):
                cohort.fail(patient, str(pool))
            else:
                kept.append((patient, pool))
        cohort.patients = [patient for patient, _ in kept]
        read = [pool.candidates for pool in pools.values() if isinstance(pool, Pool) and pool.candidates]
        for reading in dict.fromkeys(one.reading for one in read if one.reading):
            feedback.say_how_read(reading)
        feedback.note_each(list(dict.fromkeys(note for one in read for note in one.notes)), "more notes on candidates")
        feedback.tell(resolution for one in read for resolution in one.resolutions)
        return [pool for _, pool in kept]

    def _read(self, snapshot: Snapshot, patients: list[Patient]) -> Sequence[Candidates | InputError | None]:
        reading = replace(
            reading_options((), self.cutoff, self.gene_column, p_column=self.p_column), uses_weights=False
        )
        rules = VariantRules(self.sample, self.max_af, tuple(listed(self.consequence)), self.any_filter)
        if self.candidates is not None and any(patient.candidates for patient in patients):
            raise KgError("The table of patients has its own candidates: leave out --candidates.")
        if (file := as_file(self.candidates)) is not None:
            return read_candidates(as_source(file), patients, snapshot.genes, reading, rules)
        if rules != VariantRules():
            raise KgError(
                "--sample, --max-af, --consequence and --any-filter bear on a file of variants: add --candidates."
            )

        def typed(genes: Genes) -> Candidates:
            return Candidates.of_sets(read_sets(snapshot, Feedback(is_quiet=True), genes, None, reading))

        if self.candidates is not None:
            return [typed(cast(Genes, self.candidates))] * len(patients)
        reading.refuse_others("a ranking without --candidates")
        return [
            Candidates.of_names(patient.candidates, snapshot.genes) if patient.candidates else None
            for patient in patients
        ]

    def _in_region(self, snapshot: Snapshot, knowledge: Knowledge, feedback: Feedback) -> Array | None:
        if self.region is None:
            if self.assembly is not None:
                raise KgError("--assembly bears on a region: add --region.")
            return None
        chromosome, start, end = stretch = parse_region(self.region)
        places, named = gene_places(snapshot, self.assembly), chosen_assembly(snapshot, self.assembly)
        if not places:
            on_assembly = f" on {named}" if self.assembly else ""
            raise KgError(f"A region needs the genes' positions{on_assembly}: load them with `kg load positions`.")
        feedback.say_how_read(f"The region is {stretch}, on {named}.")
        inside = {
            gene for gene, place in places.items() if place[0] == chromosome and place[1] <= end and place[2] >= start
        }
        if inside.isdisjoint(knowledge.genes):
            raise KgError(f"None of the genes that can be ranked lies in {stretch}.")
        return np.array([gene in inside for gene in knowledge.genes])


def _pool(found: Candidates | None, knowledge: Knowledge, in_region: Array | None) -> Pool | InputError:
    if found is None:
        return Pool(None if in_region is None else np.flatnonzero(in_region))
    position, resolutions = knowledge.gene_position, []
    for one in dict.fromkeys(found.resolutions):
        if one.id and one.id not in position:
            resolutions.append(replace(one, status="not in this network"))
        elif one.id and in_region is not None and not in_region[position[one.id]]:
            resolutions.append(replace(one, status="left out", note="outside the region"))
        else:
            resolutions.append(one)
    genes = np.array(sorted(position[gene] for gene in found.variants if gene in position), int)
    if not len(genes):
        return InputError(none_usable(resolutions))
    genes = genes if in_region is None else genes[in_region[genes]]
    if not len(genes):
        return InputError("No gene is left to rank: widen --candidates or --region.")
    return Pool(genes, replace(found, resolutions=resolutions))
