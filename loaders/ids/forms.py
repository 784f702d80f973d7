"""What became of an id, and the written forms of gene, phenotype and term ids."""

import re
from dataclasses import dataclass
from typing import Literal

from kg.loaders.reading.cells import whole_digits

Status = Literal["used", "renamed", "ambiguous", "unknown", "not in this network", "left out"]

# Each pattern reads an id in capitals. Its group, in the template, gives the form that the graph stores.
GENE_ID_FORMS = [
    (re.compile(pattern, re.ASCII), template)
    for pattern, template in (
        (r"(?:NCBI_?GENE|ENTREZ(?: ?GENE)?(?:/LOCUSLINK)?|GENE_?ID)[: _]+0*(\d{1,15})", "NCBIGene:{}"),
        (r"(?:HGNC[: _]+)+(\d+)", "HGNC:{}"),
        (r"MGI[: _]+(\d+)", "MGI:{}"),
        (r"HPRD[: _]+(\d+)", "HPRD:{:0>5}"),
        (r"O?MIM[: _]*(\d{6})", "OMIM:{}"),
        (r"(?:ENSEMBL:|STRING:)?(?:9606\.)?(ENS[GP]\d{11})(?:\.\d+)?", "ENSEMBL:{}"),
        (r"(?:UNIPROT(?:KB)?|UNIPROT/SWISS-PROT|SWISS-?PROT):(\w+)(?:-[\w]+)?", "UniProtKB:{}"),
        (r"(?:REFSEQ:)?([NX][MP]_\d+)(?:\.\d+)?", "RefSeq:{}"),
    )
]
UNIPROT_ACCESSION = re.compile(r"([OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2})(?:-\d+)?")
PHENOTYPE_ID_FORMS = [
    (re.compile(pattern, re.ASCII), template)
    for pattern, template in (
        (r"(?:O?MIM)?[: _#%]*([1-9]\d{5})", "OMIM:{}"),
        (r"ORPHA(?:NET|CODE)?[: _]*(\d+)", "ORPHA:{}"),
        (r"DECIPHER[: _]*(\d+)", "DECIPHER:{}"),
        (r"MONDO[: _]*(\d{7})", "MONDO:{}"),
    )
]


@dataclass(frozen=True)
class Resolution:
    """What became of one id or name that was given."""

    given: str
    status: Status
    id: str | None = None
    name: str | None = None
    note: str = ""

    @property
    def usable(self) -> bool:
        """Whether it stands for exactly one thing."""
        return self.status in ("used", "renamed")

    def __str__(self) -> str:
        found = f" → {self.name or self.id} ({self.id})" if self.id else ""
        return f"{self.given}: {self.status}{found}{f'; {self.note}' if self.note else ''}"


def _standard(text: str, forms: list[tuple[re.Pattern[str], str]]) -> str | None:
    return next((template.format(found[1]) for form, template in forms if (found := form.fullmatch(text))), None)


def gene_id(text: str, namespace: str = "NCBIGene") -> str | None:
    """The stored form of a gene's id; None for a symbol. A bare number is in `namespace`."""
    if digits := whole_digits(text):
        # Entrez ids never start with a zero, and HPRD pads its own to five digits.
        text = f"{'HPRD' if len(digits) == 5 and digits[0] == '0' else namespace}:{digits}"
    return _standard(text.upper(), GENE_ID_FORMS)


def uniprot_id(text: str) -> str | None:
    """The stored form of a UniProt accession, without its isoform."""
    match = UNIPROT_ACCESSION.fullmatch(text.upper())
    return f"UniProtKB:{match[1]}" if match else None


def phenotype_id(text: str) -> str | None:
    """The stored form of an id of OMIM, Orphanet, DECIPHER or Mondo."""
    return _standard(whole_digits(text) or text.upper(), PHENOTYPE_ID_FORMS)


def term_id(text: str) -> str | None:
    """The stored form of an id of HPO, GO or MP."""
    match = re.fullmatch(r"(HP|GO|MP)O?[: _]*(\d{1,7})", text.upper(), re.ASCII)
    return f"{match[1]}:{match[2]:0>7}" if match else None


def chromosome_name(text: str) -> str | None:
    """`chr7`, `07` and `7` are all 7. None for what is no assembled chromosome."""
    match = re.fullmatch(r"(?:CHR)?0?([1-9]|1\d|2[0-2]|X|Y|MT?)", whole_digits(text) or text.upper())
    return None if match is None else "MT" if match[1] == "M" else match[1]


def assembly_name(text: str) -> str | None:
    """The human assembly that a text names, if it names just one."""
    written = {"GRCh38": r"grch.?38|hg38|\bb38\b|genes_38", "GRCh37": r"grch.?37|hg19|\bb37\b|lift37|genes_37"}
    named = [name for name, pattern in written.items() if re.search(pattern, text, re.IGNORECASE) or text == name[-2:]]
    return named[0] if len(named) == 1 else None
