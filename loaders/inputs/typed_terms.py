"""HPO terms as clinicians type or paste them: ids, names, both together, and signs that are denied."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.names import words
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.reading.cells import BLANKS
from kg.loaders.reading.report import InputError

MAX_TERMS = 2000
MOST_COMMAS_IN_A_NAME = 4
HPO_ID = re.compile(r"HPO?[: _]*\d{1,7}", re.IGNORECASE | re.ASCII)
DENIAL = re.compile(
    r"(?i)\b(?:no evidence of|no history of|no signs? of|negative for|not (?:present|observed|seen)|absence of"
    r"|ruled out|without|denies|excluded|negated|negative|absent|not|no)\b"
)


@dataclass
class Symptoms:
    """What became of each term: those seen, and those looked for and not found."""

    present: list[Resolution] = field(default_factory=list)
    excluded: list[Resolution] = field(default_factory=list)

    def __add__(self, other: "Symptoms") -> "Symptoms":
        return Symptoms(self.present + other.present, self.excluded + other.excluded)

    def as_excluded(self) -> "Symptoms":
        """All of them as absent, whether or not they were denied in words too."""
        return Symptoms([], self.present + self.excluded)


def read_typed_terms(given: str | Iterable[str], terms: TermIndex) -> Symptoms:
    """The terms in some texts. One that is denied, as in `no seizures`, is an excluded one."""
    texts = [given] if isinstance(given, str) else given
    mentions = [mention for text in texts for mention in _mentions(text, terms)]
    if len(mentions) > MAX_TERMS:
        raise InputError(f"A query may have {MAX_TERMS:,} terms, and this one has {len(mentions):,}.")
    symptoms = Symptoms()
    for mention in mentions:
        resolution, is_denied = _read_mention(mention, terms)
        (symptoms.excluded if is_denied else symptoms.present).append(resolution)
    return symptoms


def _mentions(text: str, terms: TermIndex) -> list[str]:
    """The text cut at commas, semicolons and bars, and between ids; but not within brackets or within a name."""
    mentions = []
    for stretch in re.split(r"[;|\n](?![^()]*\))", text):
        parts = re.split(r",(?![^()]*\))", stretch)
        while parts:
            longest = range(min(len(parts), MOST_COMMAS_IN_A_NAME + 1), 1, -1)
            length = next((length for length in longest if _is_one_term(",".join(parts[:length]), terms)), 1)
            mentions += _one_id_each(",".join(parts[:length]).strip())
            del parts[:length]
    return [mention for mention in mentions if mention not in BLANKS]


def _is_one_term(text: str, terms: TermIndex) -> bool:
    """`Intellectual disability, severe` is, also beside its id. `Seizure, HP:0001166` is two."""
    has_text = all(_label(part) for part in text.split(","))
    label = _label(text)
    is_name = terms.resolve(label).usable or terms.resolve(DENIAL.sub(" ", label, count=1)).usable
    return has_text and len(HPO_ID.findall(text)) <= 1 and is_name


def _one_id_each(text: str) -> list[str]:
    """A name belongs to the id before it if the text starts with an id, and otherwise to the id after it."""
    ids = list(HPO_ID.finditer(text))
    if len(ids) < 2:
        return [text]
    is_id_first = not _label(DENIAL.sub(" ", text[: ids[0].start()]))
    if is_id_first:
        denials = {denial.end() + 1: denial.start() for denial in DENIAL.finditer(text)}
        cuts = [denials.get(found.start(), found.start()) for found in ids[1:]]
    else:
        cuts = [found.end() for found in ids[:-1]]
    return [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _label(mention: str) -> str:
    return " ".join(words(HPO_ID.sub(" ", mention)))


def _read_mention(mention: str, terms: TermIndex) -> tuple[Resolution, bool]:
    """The term, and whether it is denied. `Absent speech` is a sign of its own, so a whole name is tried first."""
    label, identifier = _label(mention), HPO_ID.search(mention)
    by_name = terms.resolve(label) if label else Resolution(mention, "unknown")
    found = terms.resolve(identifier[0]) if identifier else by_name
    is_denied = False
    # A loose match ignores word order and `of`, so it would take `absence of seizures` for `Absence seizure`.
    is_whole_name = by_name.status == "used" or (by_name.usable and label.startswith("absent "))
    denial = None if is_whole_name else DENIAL.search(label)
    denied = terms.resolve(DENIAL.sub(" ", label, count=1)) if denial else by_name
    if denial and (denied.usable or not by_name.usable):
        by_name = denied
        found = found if identifier else by_name
        is_part_of_name = bool(identifier) and not by_name.usable and _opens_alike(denial[0], found.name)
        is_denied = not is_part_of_name
    if found.usable and by_name.usable and by_name.id != found.id:
        note = f"{found.id} is {found.name}, but that name is {by_name.id}'s; give them one by one"
        return Resolution(mention, "ambiguous", note=note), is_denied
    if not identifier:
        found = terms.with_suggestions(found)
    return replace(found, given=mention), is_denied


def _opens_alike(denial: str, name: str | None) -> bool:
    """Whether the term's own name holds such a word, as `Absent thumb` does beside the label `absent thumbs`."""
    return bool(set(words(denial)) & set(words(name or ""))) or (denial.startswith("absen") and "Aplasia" in str(name))
