"""The terms of an OBO file: HPO, GO, Mondo or MP.

Only a few tags are needed. A strict parser such as fastobo takes twice as long, and refuses some releases of GO.
"""

import re
from collections import Counter, defaultdict
from typing import Any

import pandas as pd

from kg.loaders.formats import mondo
from kg.loaders.ids.forms import phenotype_id
from kg.loaders.reading.cells import date_in
from kg.loaders.reading.report import InputError, Parsed, Report
from kg.loaders.reading.source import Source

ONTOLOGIES = ("HP", "GO", "MONDO", "MP")
DISOWNED = re.compile(r"^ (EXCLUDE|DUBIOUS)\b")  # synonyms that Mondo lists only to warn against them
TAGS = re.compile(
    r"^[ \t]*(id|name|alt_id|is_a|is_obsolete|replaced_by|consider|synonym|namespace|relationship|xref):[ \t]*(.*)",
    re.M,
)


def read_ontology(source: Source) -> Parsed:
    """A row per term. `source` is the prefix of its ids, and `parents` holds is_a and, for GO, part_of."""
    if mondo.is_json(source):
        return _checked(source, mondo.json_terms(source), date_in(source.name), "Mondo as JSON")
    header, *stanzas = re.split(r"(?m)^[ \t]*(?=\[\w+\][ \t]*$)", source.text())
    terms, lines, line = [], [], header.count("\n") + 1
    for stanza in stanzas:
        if stanza.startswith("[Term]"):
            terms.append(_term(stanza))
            lines.append(line)
        line += stanza.count("\n")
    if not terms:
        raise InputError(
            f"{source.name}, line 1: this is no OBO ontology, as it has no [Term]; give that of HPO, Mondo, GO or MP."
        )
    version = re.search(r"(?m)^data-version:(.*)", header)
    return _checked(
        source, pd.DataFrame(terms, index=lines, dtype=object), date_in(version[1]) if version else None, "OBO"
    )


def _checked(source: Source, frame: pd.DataFrame, date: str | None, form: str) -> Parsed:
    report, first_line = Report(source.name, form, len(frame)), frame.index[0]
    frame = report.lose(frame, ~frame["id"].str.fullmatch(r"\w+:\w+"), "a term without an id", frame["name"])
    prefixes = frame["id"].str.partition(":")[0] if len(frame) else frame["id"]
    prefix = next((name for name, _ in Counter(prefixes).most_common(1)), "")
    if prefix not in ONTOLOGIES:
        raise InputError(f"{source.name}, line {first_line}: this ontology is not HPO, GO, Mondo or MP.")
    frame = report.without_repeats(report.skip(frame, prefixes != prefix, "a term of another ontology"), ["id"])
    _check_parents(source.name, frame, prefix)
    if prefix == "MONDO":
        frame = report.skip(frame, mondo.are_of_animals(frame), "a disease of other animals")
        kept = set(frame["id"])
        frame = frame.assign(parents=frame["parents"].map(lambda parents: [one for one in parents if one in kept]))
    return Parsed(frame, report, prefix, date)


def _term(stanza: str) -> dict[str, Any]:
    tags = defaultdict(list)
    for tag, value in TAGS.findall(stanza):
        tags[tag].append(value.strip())

    def ids(tag: str, lead: str = "") -> list[str]:
        return [match[1] for value in tags[tag] if (match := re.match(lead + r"(\w+:\w+)", value))]

    matches = (re.match(r'"((?:[^"\\]|\\.)*)" (\w+)(.*)', value) for value in tags["synonym"])
    synonyms = [(_unescaped(match[1]), match[2]) for match in matches if match and not DISOWNED.search(match[3])]
    return {
        "id": "".join(ids("id")[:1]),
        "name": _unescaped("".join(tags["name"][:1])) or None,
        "namespace": "".join(tags["namespace"][:1]) or None,
        "obsolete": any(value.startswith("true") for value in tags["is_obsolete"]),
        "alt_ids": ids("alt_id"),
        "replaced_by": ids("replaced_by"),
        "consider": ids("consider"),
        "synonyms": [name for name, scope in synonyms if scope == "EXACT"],
        "related_synonyms": [name for name, scope in synonyms if scope != "EXACT"],
        "equivalents": [
            found
            for value in tags["xref"]
            if '"MONDO:equivalentTo"' in value and (found := phenotype_id(value.partition(" ")[0]))
        ],
        "parents": list(dict.fromkeys(ids("is_a") + ids("relationship", "part_of "))),
    }


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _check_parents(file: str, frame: pd.DataFrame, prefix: str) -> None:
    """OBO has no end mark, so a missing parent is the sign of a file that was cut short."""
    known = set(frame["id"])
    for line, parents in frame["parents"].items():
        parents[:] = [parent for parent in parents if parent.startswith(f"{prefix}:")]
        if missing := set(parents) - known:
            raise InputError(
                f"{file}, line {line}: the parent {min(missing)} is not in the file, which may be cut short."
            )
