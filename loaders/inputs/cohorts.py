"""Patients from any number of files, folders and archives. One that cannot be read does not stop the rest."""

import io
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.patient_tables import read_patient_table
from kg.loaders.inputs.patients import Patient
from kg.loaders.inputs.phenopackets import is_message, packets_in, read_patient
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import MAX_DOCUMENT_BYTES, Source

MAX_PATIENTS = 100_000
MAX_ARCHIVE_BYTES = 2 * 2**30
PHENOPACKET_FILE = re.compile(r"(?i).*\.(jsonl?|ya?ml)(\.gz)?")


@dataclass
class Cohort:
    """Each patient has a name of their own. `failures` has a sentence for each that could not be read."""

    patients: list[Patient] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    size: int = 1  # as read, with the failures

    def fail(self, patient: Patient, reason: str) -> None:
        """Note why one of the patients cannot be used."""
        self.failures.append(reason if self.size == 1 else f"{patient.name}: {reason}")

    def only(self, name: str | None) -> "Cohort":
        """With just the patient of this name, if one is given."""
        if name is None:
            return self
        if not (named := [patient for patient in self.patients if patient.name == name]):
            raise InputError(f"No patient is named {name!r}.")
        return Cohort(named)

    @property
    def refusal(self) -> str:
        """What to say if no patient is left."""
        return self.failures[0] + (f" The other {self.size - 1:,} cannot be used either." if self.size > 1 else "")


def read_cohort(sources: Iterable[Source], terms: TermIndex) -> Cohort:
    """Phenopackets, cohort messages and tables. It is an error if they hold no patient at all."""
    cohort = Cohort()
    for source in sources:
        for file in phenopacket_files(source) if is_collection(source) else [source]:
            for patient in _patients(file, terms, cohort.notes):
                if isinstance(patient, Patient):
                    cohort.patients.append(patient)
                else:
                    cohort.failures.append(str(patient))
                if len(cohort.patients) + len(cohort.failures) > MAX_PATIENTS:
                    raise InputError(f"{source.name} has more than the limit of {MAX_PATIENTS:,} patients.")
        if not cohort.patients and not cohort.failures:
            raise InputError(f"{source.name} holds no phenopacket: their names must end in .json or .yaml.")
    cohort.size = len(cohort.patients) + len(cohort.failures)
    if not cohort.patients:
        raise InputError(cohort.refusal)
    _tell_apart(cohort)
    return cohort


def is_collection(source: Source) -> bool:
    """Whether it is a folder or an archive, which a workbook is not."""
    if source.content is None and not source.path.is_file():
        return source.path.is_dir()
    with _opened(source) as raw:
        if not zipfile.is_zipfile(raw):
            raw.seek(0)
            return tarfile.is_tarfile(raw)
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(raw) as archive:
            return any(map(PHENOPACKET_FILE.fullmatch, archive.namelist()))
        return False


def phenopacket_files(source: Source) -> Iterator[Source]:
    """Those of a folder, with its subfolders, or of an archive. Nothing is unpacked to disk."""
    if source.content is None and source.path.is_dir():
        files = sorted(source.path.rglob("*"))
        yield from (
            Source(file) for file in files if _is_wanted(file.relative_to(source.path).as_posix()) and file.is_file()
        )
        return
    total = 0
    try:
        with _opened(source) as raw:
            for name, size, member in _members(raw):
                total += size
                if size > MAX_DOCUMENT_BYTES or total > MAX_ARCHIVE_BYTES:
                    raise InputError(
                        f"{source.name} is larger than the limit of {MAX_ARCHIVE_BYTES // 2**30} GB unpacked, "
                        f"or {MAX_DOCUMENT_BYTES // 2**20} MB a file."
                    )
                if _is_wanted(name):
                    yield Source(Path(name), member.read())
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, OSError, RuntimeError) as error:
        raise InputError(f"{source.name} is damaged, encrypted or cut short ({error}): get a new copy.") from None


def _members(raw: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes]]]:
    if zipfile.is_zipfile(raw):
        with zipfile.ZipFile(raw) as archive:
            yield from ((entry.filename, entry.file_size, archive.open(entry)) for entry in archive.infolist())
        return
    raw.seek(0)
    with tarfile.open(fileobj=raw, mode="r|*") as bundle:
        yield from ((one.name, one.size, file) for one in bundle if one.isfile() and (file := bundle.extractfile(one)))


def _opened(source: Source) -> IO[bytes]:
    return source.path.open("rb") if source.content is None else io.BytesIO(source.content)


def _is_wanted(name: str) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
    return not is_hidden and PHENOPACKET_FILE.fullmatch(name) is not None


def _patients(file: Source, terms: TermIndex, notes: list[str]) -> Iterator[Patient | InputError]:
    try:
        text = file.text()
        if not PHENOPACKET_FILE.fullmatch(file.name) and not is_message(text):
            yield from read_patient_table(file, terms, notes)
            return
        packets = packets_in(text, file.name)
        if not packets:
            raise InputError(f"{file.name} has no members.")
    except InputError as error:
        yield error
        return
    for number, packet in enumerate(packets, start=1):
        where = file.name if len(packets) == 1 else f"{file.name}, member {number}"
        try:
            patient = read_patient(packet, where, terms)
        except InputError as error:
            yield error
        else:
            patient.name = patient.name or (file.name.partition(".")[0] if len(packets) == 1 else where)
            yield patient


def _tell_apart(cohort: Cohort) -> None:
    seen: Counter[str | None] = Counter()
    for patient in cohort.patients:
        seen[patient.name] += 1
        if (count := seen[patient.name]) > 1:
            patient.name = f"{patient.name} ({count})"
    if repeated := [name for name, count in seen.items() if count > 1]:
        cohort.notes.append(f"patients who share an id are numbered ({len(repeated):,} ids, such as {repeated[0]})")
