"""The one search by name, for diseases and for terms: through synonyms, spellings and typos."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any

POSSESSIVE = re.compile(r"(?<=\w)['’`´]s\b")
ACCENT = re.compile("[\u0300-\u036f]")
# Names and queries are folded alike, so it does no harm where this hits a word that is not British.
AMERICAN_SPELLINGS = [
    (re.compile(british), american)
    for british, american in (
        (r"[ao]e(?=\w)", "e"),
        (r"(?<=\w\w)our(?=s?\b|al|ed)", "or"),
        (r"(?<=[bt])re\b", "er"),
        (r"(?<=\w{3})is(?=ed\b|ation|ing\b)", "iz"),
        (r"sulph", "sulf"),
        (r"leuc(?=[eo])", "leuk"),
    )
]
NUMERALS = dict(zip(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"], "123456789", strict=True))
GENERIC_WORDS = frozenset({"disease", "syndrome", "disorder", "type", "of", "the"})
LEAST_LIKENESS = 78  # of 100, for a name to be suggested as what a typo meant
LONGEST_QUERY = 300


class Naming(IntEnum):
    """How closely a name belongs to its owner."""

    NAME = 0
    SYNONYM = 1
    RELATED = 2


def words(text: str) -> list[str]:
    """In lower case, without accents or possessives."""
    plain = text if text.isascii() else ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("´", "'")))
    return re.findall(r"[^\W_]+", POSSESSIVE.sub("", plain.casefold()))


def spelling(text: str) -> str:
    """The same for all the ways to write one name."""
    folded = " ".join(NUMERALS.get(word, word) for word in words(text))
    for british, american in AMERICAN_SPELLINGS:
        folded = british.sub(american, folded)
    return folded


def gist(spelled: str) -> str:
    """The same too in any order of the words, in the plural, and without words such as `syndrome`."""
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in spelled.split())
    return " ".join(sorted(word for word in singular if word not in GENERIC_WORDS))


def name_table(names: Iterable[tuple[str, int, Naming]]) -> dict[str, list[Any]]:
    """What a `NameIndex` searches, from each name with its owner's number. It is slow to make, and can be cached."""
    spelled = {(spelling(name), naming.value, owner) for name, owner, naming in names}
    rows = sorted(row for row in spelled if row[0])
    gists = [gist(row[0]) for row in rows]
    return {
        "spelling": [row[0] for row in rows],
        "naming": [row[1] for row in rows],
        "owner": [row[2] for row in rows],
        "gist": gists,
        "in_order_of_gist": sorted(range(len(rows)), key=gists.__getitem__),
    }


class NameIndex:
    """Finds the owners of names in a `name_table`."""

    def __init__(self, table: Mapping[str, list[Any]]) -> None:
        self._table = table

    def exact(self, text: str) -> list[int]:
        """Those with this name or, failing that, with this exact synonym."""
        return self._closest(self._spelled(spelling(text)), Naming.SYNONYM)

    def alike(self, text: str) -> list[int]:
        """Those whose name or synonym has the same gist or, failing that, who have it as a related name."""
        spelled = spelling(text)
        same_gist = self._with_gist(gist(spelled)) if gist(spelled) else []
        return self._closest(same_gist, Naming.SYNONYM) or self._closest(self._spelled(spelled), Naming.RELATED)

    def starting(self, text: str) -> list[int]:
        """Those with a name in which each word of `text` starts a word; the likeliest first."""
        spelled, names = spelling(text[:LONGEST_QUERY]), self._table["spelling"]
        rows = list(range(len(names))) if spelled else []
        for word in sorted(set(spelled.split()), key=len, reverse=True):
            rows = [row for row in rows if word in names[row] and f" {word}" in f" {names[row]}"]
        namings = self._table["naming"]
        rows.sort(key=lambda row: (namings[row], not names[row].startswith(spelled), len(names[row])))
        return self._owners(rows)

    def misspelled(self, text: str, count: int = 20) -> list[int]:
        """Those with a name that is a few keystrokes away; the nearest first."""
        from rapidfuzz import fuzz, process

        wanted, scores = spelling(text[:LONGEST_QUERY]), defaultdict[int, float](float)
        for column, written in (("spelling", wanted), ("gist", gist(wanted))):
            names = self._table[column] if written else []
            for _, score, row in process.extract(
                written, names, scorer=fuzz.ratio, limit=count, score_cutoff=LEAST_LIKENESS
            ):
                scores[row] = max(scores[row], score)
        return self._owners(sorted(scores, key=lambda row: (-scores[row], self._table["naming"][row])))

    def search(self, text: str) -> list[int]:
        """All that the text may mean, the likeliest first."""
        return list(dict.fromkeys([*self.exact(text), *self.alike(text), *self.starting(text)])) or self.misspelled(
            text
        )

    def _spelled(self, spelled: str) -> range:
        names = self._table["spelling"]
        return range(bisect_left(names, spelled), bisect_right(names, spelled))

    def _with_gist(self, wanted: str) -> list[int]:
        rows, gist_of = self._table["in_order_of_gist"], self._table["gist"].__getitem__
        return rows[bisect_left(rows, wanted, key=gist_of) : bisect_right(rows, wanted, key=gist_of)]

    def _closest(self, rows: Sequence[int], furthest: Naming) -> list[int]:
        namings = self._table["naming"]
        closest = min((namings[row] for row in rows), default=furthest)
        return self._owners(row for row in rows if namings[row] == closest <= furthest)

    def _owners(self, rows: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(self._table["owner"][row] for row in rows))
