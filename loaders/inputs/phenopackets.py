"""GA4GH phenopackets, as JSON or YAML."""

import json
import re
from contextlib import suppress
from functools import cache, reduce
from typing import Any

from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.patients import ANTENATAL, ONSETS, Patient, pubmed_id, read_onset, read_sex
from kg.loaders.inputs.typed_terms import MAX_TERMS, Symptoms
from kg.loaders.reading.report import InputError

# The standard says `excluded`, and its first version `negated`. People and other tools write the rest.
SAYS_ABSENT = ("excluded", "negated", "absent")
SAYS_PRESENT = ("observed", "present")
TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
NOT_CAUSAL = ("REJECTED", "CANDIDATE", "UNKNOWN_STATUS")
YAML = re.compile(r"(?m)^[- ]*(phenotypic_?[fF]eatures|members|proband|metaData): *$")


def is_message(text: str) -> bool:
    """Whether a text is JSON, or YAML with a phenopacket's fields."""
    return text.lstrip()[:1] in ("{", "[") or YAML.search(text) is not None


def packets_in(text: str, file: str) -> list[Any]:
    """A phenopacket, a family's proband, or all those of a cohort or a list."""
    message = _parsed(text, file)
    members = message if isinstance(message, list) else _field(message, "members")
    if not isinstance(members, list):
        return [_field(message, "proband") or message]
    return [_field(member, "proband") or member for member in members]


def read_patient(packet: Any, where: str, terms: TermIndex) -> Patient:
    """One phenopacket. `where` is what messages call it."""
    subject, symptoms = _field(packet, "subject"), _symptoms(packet, where, terms)
    symptoms.present += _onset(packet, terms)
    name, subject_name = _text(packet, "id"), _text(subject, "id")
    names_in_files = [_field(file, "individualToFileIdentifiers") for file in _list(packet, "files")]
    samples = [str(names.get(subject_name, "")) for names in names_in_files if isinstance(names, dict)]
    papers = (pubmed_id(_text(one, "id") or "") for one in _list(_field(packet, "metaData"), "externalReferences"))
    patient = Patient(name or subject_name, symptoms, samples=tuple(filter(None, [*samples, subject_name])))
    patient.paper = next(filter(None, papers), None)
    with suppress(InputError):  # the schema's own words are all understood
        patient.sex = read_sex(_text(subject, "sex") or "")
    _add_solution(patient, packet)
    return patient


def _symptoms(packet: Any, where: str, terms: TermIndex) -> Symptoms:
    features = _list(packet, "phenotypicFeatures")
    if not features:
        raise InputError(f"{where} has no phenotypicFeatures to rank by.")
    if len(features) > MAX_TERMS:
        raise InputError(f"{where} has more than the limit of {MAX_TERMS:,} features.")
    symptoms = Symptoms()
    for number, feature in enumerate(features, start=1):
        place, term = f"{where}: phenotypic feature {number}", _field(_field(feature, "type"), "id")
        if not isinstance(term, str):
            raise InputError(f"{place} has no type.id.")
        (symptoms.excluded if _is_absent(feature, place) else symptoms.present).append(terms.resolve(term))
    excluded = set(symptoms.excluded)
    symptoms.present = [term for term in symptoms.present if term not in excluded]
    if not symptoms.present:
        raise InputError(f"{where} has only excluded features, and a ranking needs one that is present.")
    return symptoms


def _onset(packet: Any, terms: TermIndex) -> list[Resolution]:
    """That of the disease, or else the earliest of any sign."""
    for part in ("diseases", "phenotypicFeatures"):
        onsets = []
        for time in [one["onset"] for one in _list(packet, part) if _field(one, "onset") and not one.get("excluded")]:
            given = (
                _text(time, "ontologyClass", "id")
                or _text(time, "age", "iso8601duration")
                or _text(time, "ageRange", "start", "iso8601duration")
            )
            with suppress(InputError):  # a date, or a term that the graph lacks
                onsets += read_onset(ANTENATAL if _field(time, "gestationalAge") else given or "", terms)
        if onsets:
            return [min(onsets, key=lambda onset: ONSETS.get(str(onset.id), 1.0))]
    return []


def _add_solution(patient: Patient, packet: Any) -> None:
    """Several genes or diseases cannot be told apart by their signs, so such a case counts as unsolved."""
    interpretations = _list(packet, "interpretations")
    solved = [one for one in interpretations if _text(one, "progressStatus") in ("SOLVED", "COMPLETED", None)]
    diagnoses = [_field(one, "diagnosis") for one in solved]
    findings = [one for diagnosis in diagnoses for one in _list(diagnosis, "genomicInterpretations")]
    descriptors = [
        _field(one, "gene")
        or _field(_field(_field(one, "variantInterpretation"), "variationDescriptor"), "geneContext")
        for one in findings
        if _text(one, "interpretationStatus") not in NOT_CAUSAL
    ]
    genes = {_text(gene, "valueId") or _text(gene, "symbol") for gene in descriptors} - {None}
    stated = [_field(one, "term") for one in _list(packet, "diseases") if not _field(one, "excluded")]
    terms = [_field(one, "disease") for one in diagnoses] if interpretations else stated
    diseases = {_text(term, "id"): _text(term, "label") for term in terms if _text(term, "id")}
    if len(genes) <= 1 and len(diseases) <= 1:
        patient.gene = next(iter(genes), None)
        patient.diagnosis, patient.diagnosis_name = next(iter(diseases.items()), (None, None))


def _parsed(text: str, file: str) -> Any:
    import yaml

    try:
        if text.lstrip()[:1] not in "{[":
            return yaml.safe_load(text)
        is_one_per_line = re.match(r"\s*\{.*\}\s*\n\s*\{", text)
        return [json.loads(line) for line in text.splitlines() if line.strip()] if is_one_per_line else json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{file}, line {error.lineno}: this is not JSON ({error.msg}).") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{file}, line {line}: this is not JSON or YAML ({error.problem}).") from None
    except (RecursionError, ValueError, yaml.YAMLError):
        raise InputError(f"{file}, line 1: this is no phenopacket.") from None


def _is_absent(feature: dict[Any, Any], where: str) -> bool:
    """A yes or no that we cannot place may be the one that says `absent`, so it is refused."""
    is_absent = False
    for name, value in feature.items():
        key = str(name).lower().removeprefix("is").strip("_")
        text = "" if isinstance(value, dict | list) else str(value).lower()
        if key in (*SAYS_ABSENT, *SAYS_PRESENT) and text in TRUTH:
            is_absent |= TRUTH[text] == (key in SAYS_ABSENT)
        elif (key in (*SAYS_ABSENT, *SAYS_PRESENT) and value is not None) or value is True or text in SAYS_ABSENT:
            raise InputError(f'{where} has "{name}", which is not understood: write "excluded": true or false.')
    return is_absent


def _field(message: Any, name: str) -> Any:
    """Protobuf's JSON may spell a name in either of two ways."""
    return message.get(name, message.get(_snake_case(name))) if isinstance(message, dict) else None


@cache
def _snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def _list(message: Any, name: str) -> list[Any]:
    return found if isinstance(found := _field(message, name), list) else []


def _text(message: Any, *path: str) -> str | None:
    found = reduce(_field, path, message)
    return str(found).strip() or None if isinstance(found, str | int) else None
