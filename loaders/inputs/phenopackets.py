"""GA4GH phenopackets, as JSON or YAML."""

import json
from typing import Any

from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.typed_terms import MAX_TERMS, Symptoms
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source

# The standard says `excluded`, and its first version `negated`. People and other tools write the rest.
SAYS_ABSENT = ("excluded", "negated", "absent")
SAYS_PRESENT = ("observed", "present")
TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_phenopacket(source: Source, terms: TermIndex) -> Symptoms:
    """The features of a phenopacket, or of a family's proband."""
    packet = _parsed(source)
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
        where, term = f"{source.name}: phenotypic feature {number}", _field(_field(feature, "type"), "id")
        if not isinstance(term, str):
            raise InputError(f"{where} has no type.id.")
        (symptoms.excluded if _is_absent(feature, where) else symptoms.present).append(terms.resolve(term))
    symptoms.present = [term for term in symptoms.present if term not in symptoms.excluded]
    if not symptoms.present:
        raise InputError(f"{source.name} has only excluded features, and a ranking needs one that is present.")
    return symptoms


def _parsed(source: Source) -> Any:
    import yaml

    text = source.text()
    try:
        return json.loads(text) if text.lstrip()[:1] in "{[" else yaml.safe_load(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{source.name}, line {error.lineno}: this is not JSON ({error.msg}).") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{source.name}, line {line}: this is not JSON or YAML ({error.problem}).") from None
    except (RecursionError, ValueError, yaml.YAMLError):
        raise InputError(f"{source.name}, line 1: this is no phenopacket.") from None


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
    return message.get(name) if isinstance(message, dict) else None
