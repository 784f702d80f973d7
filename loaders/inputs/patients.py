"""A patient, and the ways in which people write a sex, an onset and a mode of inheritance."""

import re
from dataclasses import dataclass, field

from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.typed_terms import Symptoms
from kg.loaders.reading.cells import BLANKS
from kg.loaders.reading.report import InputError

# HPO's stages of onset, each with the age in years at which the next one starts.
ONSETS = {
    "HP:0030674": 0.0,  # antenatal
    "HP:0003577": 1e-9,  # congenital
    "HP:0003623": 28 / 365,
    "HP:0003593": 1.0,
    "HP:0011463": 5.0,
    "HP:0003621": 16.0,
    "HP:0011462": 40.0,
    "HP:0003596": 60.0,
    "HP:0003584": 150.0,
}
ANTENATAL = next(iter(ONSETS))
YEARS = {"y": 1.0, "m": 1 / 12, "w": 7 / 365, "d": 1 / 365}
AGE_PART = r"(\d{1,4}(?:[.,]\d+)?) ?(y(?:ears?|rs?)?|m(?:onths?|os?)?|w(?:eeks?|ks?)?|d(?:ays?)?) ?"
STAGE_WORDS = {
    "birth": "congenital",
    "at birth": "congenital",
    "prenatal": "antenatal",
    "infancy": "infantile",
    "adulthood": "adult",
}
SEXES = {
    **dict.fromkeys(("female", "f", "woman", "girl", "xx", "2"), "female"),  # 1 and 2 are PED's codes
    **dict.fromkeys(("male", "m", "man", "boy", "xy", "1"), "male"),
    **dict.fromkeys(("unknown", "unknown_sex", "other", "other_sex", "u", "0", "?")),
}
MODES = {
    "HP:0000006": r"ad|(autosomal )?dominant",
    "HP:0000007": r"ar|(autosomal )?recessive",
    "HP:0001417": r"xl?|x ?linked",
    "HP:0001419": r"xl?r|x ?linked recessive",
    "HP:0001423": r"xl?d|x ?linked dominant",
    "HP:0001427": r"mt|mitochondrial",
}
UNTOLD = frozenset({"unknown", "?", "sporadic", "de novo", "simplex"})


@dataclass
class Patient:
    """Onset and inheritance are among the present terms. A solved case has a gene or a diagnosis, as given."""

    name: str | None = None
    symptoms: Symptoms = field(default_factory=Symptoms)
    sex: str | None = None
    samples: tuple[str, ...] = ()  # other names, under which a file of candidates may have them
    candidates: list[str] = field(default_factory=list)
    gene: str | None = None
    diagnosis: str | None = None
    diagnosis_name: str | None = None
    paper: str | None = None  # a PubMed id
    decoys: list[str] = field(default_factory=list)


def read_sex(text: str) -> str | None:
    """`female`, `male`, or None if it is not known."""
    word = text.strip().lower()
    if word not in SEXES and text.strip() not in BLANKS:
        raise InputError(f"{text!r} is no sex: write female, male or unknown.")
    return SEXES.get(word)


def read_onset(text: str, terms: TermIndex) -> list[Resolution]:
    """HPO's term for an age, such as `P3Y` or `18 months`, or for a stage of life; none if it is not known."""
    words = text.strip().lower()
    if words in UNTOLD or text.strip() in BLANKS:
        return []
    if re.fullmatch(rf"p?(?:{AGE_PART})+(?:t\w+)?", words) or words == "0":
        parts = re.findall(AGE_PART, re.sub(r"t\d\w*$", "", words))
        years = sum(float(number.replace(",", ".")) * YEARS[unit[0]] for number, unit in parts)
        found = terms.resolve(next((term for term, end in ONSETS.items() if years < end), ""))
    else:
        stage = STAGE_WORDS.get(words, words)
        found = terms.resolve(stage if "onset" in stage or stage.startswith("hp") else f"{stage} onset")
    if not is_onset(found):
        raise InputError(
            f"{text!r} is no onset: write an age with its unit, such as 18 months, or a stage such as infantile."
        )
    return [Resolution(text, "used", found.id, found.name)]


def is_onset(term: Resolution) -> bool:
    """Whether a term is one of HPO's stages of onset."""
    return term.usable and str(term.name).endswith(" onset") and not re.search("(?i)acute|insidious", str(term.name))


def read_inheritance(text: str, terms: TermIndex) -> list[Resolution]:
    """HPO's term for a mode of inheritance; none if it is not known."""
    words = re.sub(r"[-_\s]+", " ", text.lower()).removesuffix(" inheritance").strip()
    if words in UNTOLD or text.strip() in BLANKS:
        return []
    found = terms.resolve(next((term for term, pattern in MODES.items() if re.fullmatch(pattern, words)), text))
    if found.id not in MODES:
        raise InputError(f"{text!r} is no mode of inheritance: write dominant, recessive, x-linked or mitochondrial.")
    return [Resolution(text, "used", found.id, found.name)]


def pubmed_id(text: str) -> str | None:
    """The number in `PMID:123`, or a bare one."""
    found = re.fullmatch(r"(?i)(?:PMID[:_ ]*)?(\d{1,9})(?:\.0)?", text.strip())
    return found[1] if found else None
