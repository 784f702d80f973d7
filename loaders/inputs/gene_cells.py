"""The genes that one cell or one typed word names."""

import re
from collections.abc import Iterable
from dataclasses import replace

from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.reading.cells import BLANKS, whole_digits

# ANNOVAR writes a semicolon as `\x3b`, VEP joins with `&`, and fusions read `BCR--ABL1` or `BCR::ABL1`.
BETWEEN_GENES = re.compile(r"\s*(?:///|\\x3b|--|::| - |[;,|/&])\s*")
BRACKETED = re.compile(r"\([^()]*\)")
EMBEDDED_ID = re.compile(r"\b(?:sp|tr)\|([\w-]+)\||(?<![A-Z])(ENSG\d{11})")
PUNCTUATION = " .:*†‡•·[]()'\"“”‘’"
MOUSE_SYMBOL = re.compile(r"[A-Z][0-9.-]*[a-z][a-z0-9.-]*|mt-[A-Z]\w+|\d{4}\w+Rik|MGI:\d+")
NO_GENE = BLANKS | {".", "--", "---", "NONE"}
STRAY_NUMBER = "a bare number among names is not used; if it is an Entrez id, write NCBIGene:"
FEWEST_TO_TELL_SPECIES = 3


class GeneCells:
    """Reads the cells of one column or list. `namespace` is that of its bare numbers, or None if they are no ids."""

    def __init__(self, genes: GeneIndex, sample: Iterable[str], namespace: str | None = None) -> None:
        self._genes = genes
        self.namespace = namespace
        self.is_mouse = _looks_like_mouse(genes, sample)
        self._read_before: dict[str, list[Resolution]] = {}

    def read(self, cell: str) -> list[Resolution]:
        """A resolution for each gene that the cell names."""
        if cell not in self._read_before:
            self._read_before[cell] = [] if cell in NO_GENE else self._read(cell)
        return self._read_before[cell]

    def _read(self, cell: str) -> list[Resolution]:
        whole = self._resolve(cell)
        if whole.status != "unknown":
            return [whole]
        # A remark in brackets is no gene: `FBN1(dist=120)`, `TP53 (7157)`.
        without_remarks = BRACKETED.sub(" ", cell).strip() or cell
        if without_remarks.startswith(("sp|", "tr|")):
            parts = re.split("[;,]", without_remarks)
        else:
            parts = BETWEEN_GENES.split(without_remarks)
        parts = [part for part in parts if part not in NO_GENE]
        found = self._read_part(parts[0]) if parts else []
        for part in parts[1:]:
            is_ending = f"/{part}" in cell and len(part) <= 2 and self._genes.resolve(part).status != "used"
            is_ending |= f"/{part}" in cell and part.isdigit() and self.namespace is None
            found += [self._with_ending(parts[0], part)] if is_ending else self._read_part(part)
        if len(found) == 1:
            return [replace(found[0], given=cell)]
        return found

    def read_whole(self, cell: str) -> list[Resolution]:
        """The same for a format that has exactly one gene in each cell."""
        return [self._resolve(cell)]

    def _with_ending(self, first: str, ending: str) -> Resolution:
        """`CDKN2A/B` and `TGFBR1/2` are two genes each."""
        symbol = re.sub(r"\d+$" if ending.isdigit() else r"[A-Z]$", "", first) + ending
        found = self._resolve(symbol)
        return found if found.status == "used" else Resolution(symbol, "unknown")

    def _read_part(self, part: str) -> list[Resolution]:
        whole = self._resolve(part.strip(PUNCTUATION))
        if whole.status != "unknown":
            return [whole]
        if embedded := EMBEDDED_ID.search(part):
            return [replace(self._resolve(embedded[1] or embedded[2]), given=part)]
        # Spaces also stand between the words of a description, some of which are genes' aliases.
        words = part.split()
        if len(words) > 1 and all(looks_like_symbol(word) for word in words):
            return [self._resolve(word) for word in words]
        return [replace(whole, given=part)]

    def _resolve(self, text: str) -> Resolution:
        if self.namespace is None and (digits := whole_digits(text)):
            return Resolution(text, "ambiguous", note=STRAY_NUMBER + digits)
        if self.is_mouse and not text.isupper():
            return self._resolve_mouse(text)
        found = self._genes.resolve(text, self.namespace or "NCBIGene")
        if found.status == "unknown" and text.startswith("ENSMUS"):
            return replace(found, note="a mouse's Ensembl id: give its symbol")
        return found

    def _resolve_mouse(self, text: str) -> Resolution:
        """A mouse symbol that is only the alias of a human gene is seldom its orthologue."""
        orthologue = self._genes.resolve_mouse(text)
        if orthologue.status != "unknown":
            return orthologue
        namesake = self._genes.resolve(text, self.namespace or "NCBIGene")
        if namesake.note.startswith("an alias"):
            return Resolution(text, "unknown", note="read as a mouse gene, of which the graph has no human orthologue")
        return namesake


def looks_like_symbol(word: str) -> bool:
    """Whether a word is written as genes are, whether or not the graph knows it."""
    return re.fullmatch(r"[A-Z][A-Z0-9.:_-]+|[A-Za-z][A-Za-z_.:-]*\d[\w.:-]*", word.strip(PUNCTUATION)) is not None


def is_stray_number(resolution: Resolution) -> bool:
    """Whether this is a bare number that nothing declared to be an id."""
    return resolution.note.startswith(STRAY_NUMBER)


def _looks_like_mouse(genes: GeneIndex, sample: Iterable[str]) -> bool:
    """Mouse symbols have one capital, as `Trp53` does."""
    names = {name for cell in sample for name in BETWEEN_GENES.split(cell) if name not in NO_GENE}
    capitalised = [name for name in names if MOUSE_SYMBOL.fullmatch(name)]
    if 2 * len(capitalised) <= len(names):
        return False
    if not genes.has_orthologues:
        return len(capitalised) >= FEWEST_TO_TELL_SPECIES
    known_in_mouse = sum(genes.resolve_mouse(name).status != "unknown" for name in capitalised)
    known_in_human = sum(genes.resolve(name).status != "unknown" for name in capitalised)
    return known_in_mouse > 0 and 2 * known_in_mouse >= known_in_human
