"""The genes in which a sample has a variant worth a look, from a VCF that VEP or SnpEff has annotated."""

import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import unquote

from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source

PROTEIN_ALTERING = "protein-altering"
# The Sequence Ontology's terms that it stands for, as VEP and SnpEff use them.
PROTEIN_ALTERING_TERMS = frozenset(
    {
        "transcript_ablation",
        "transcript_amplification",
        "exon_loss_variant",
        "gene_fusion",
        "splice_acceptor_variant",
        "splice_donor_variant",
        "stop_gained",
        "frameshift_variant",
        "stop_lost",
        "start_lost",
        "initiator_codon_variant",
        "inframe_insertion",
        "inframe_deletion",
        "disruptive_inframe_insertion",
        "disruptive_inframe_deletion",
        "conservative_inframe_insertion",
        "conservative_inframe_deletion",
        "missense_variant",
        "rare_amino_acid_variant",
        "protein_altering_variant",
    }
)
# The commonest allele of cystic fibrosis has over 1% in Europeans.
MAX_FREQUENCY = 0.02
POPULATION_FREQUENCY = re.compile(
    r"(?i).*(gnomad|exac|1000g|1kg|esp6500|topmed|swe(gen|ref)|popmax|grpmax).*af(_?(afr|amr|eas|nfe|sas|popmax|grpmax|joint))?|max_af"
)
VEP_FREQUENCY = re.compile(r"((AFR|AMR|EAS|EUR|SAS|AA|EA)_)?AF|GMAF")  # in INFO, a plain AF is that of the samples
# A founder's allele may be common there, and pathogenic.
SMALL_POPULATION = re.compile(r"(?i).*_(asj|fin|ami|mid|oth|remaining)_.*")
# Our name for each field of an annotation, in VEP's words and SnpEff's.
FIELDS = {
    "allele": ("Allele",),
    "allele number": ("ALLELE_NUM",),
    "consequence": ("Consequence", "Annotation"),
    "symbol": ("SYMBOL", "Gene_Name"),
    "gene": ("Gene", "Gene_ID"),
    "biotype": ("BIOTYPE", "Transcript_BioType"),
    "coding": ("HGVSc", "HGVS.c"),
    "protein": ("HGVSp", "HGVS.p"),
    "mane": ("MANE_SELECT", "MANE"),
    "canonical": ("CANONICAL",),
}
FIRST_SAMPLE = 9
NO_VARIANT = (".", "*", "<NON_REF>", "<*>")


@dataclass(frozen=True)
class VariantRules:
    """Which of a VCF's variants make their gene a candidate."""

    sample: str | None = None
    max_af: float | None = None
    consequence: tuple[str, ...] = ()
    any_filter: bool = False

    def __post_init__(self) -> None:
        if self.max_af is not None and not 0 <= self.max_af <= 1:
            raise InputError(f"--max-af is a frequency, so it must lie between 0 and 1, not {self.max_af:g}.")
        for term in self.consequence:
            if term not in (PROTEIN_ALTERING, "any") and not re.fullmatch(r"\w+_\w+", term):
                raise InputError(
                    f"--consequence takes {PROTEIN_ALTERING}, any, or a term such as intron_variant, not {term!r}."
                )

    @property
    def highest_frequency(self) -> float:
        """The one that was given, or the default."""
        return MAX_FREQUENCY if self.max_af is None else self.max_af


@dataclass
class SampleVariants:
    """Each gene is the pair of its id and its symbol, as the annotation has them."""

    kept: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    dropped: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # with the right consequence, and why not
    counts: Counter[str] = field(default_factory=Counter)  # of the sample's variants, by what became of them


def is_vcf(source: Source) -> bool:
    """Whether a file opens as a VCF does."""
    return re.match(r'\s*"?(##fileformat=VCF|#CHROM\tPOS\tID\tREF\tALT)', next(source.blocks(), "")) is not None


class Vcf:
    """A file whose header has been read. Its records can be read once."""

    def __init__(self, source: Source, rules: VariantRules) -> None:
        self._file, self._rules = source.name, rules
        self._lines = enumerate(
            (line.rstrip(" ") for block in source.blocks() for line in block.removesuffix("\n").split("\n")), start=1
        )
        described, self.samples = self._header()
        self._key = next((key for key in ("CSQ", "vep", "ANN") if "|" in described.get(key, "")), "")
        if not self._key:
            raise InputError(
                f"{self._file} is not annotated, so it names no genes: run `vep --cache --vcf --everything -i "
                f"IN.vcf -o OUT.vcf` or `snpEff GRCh38.105 IN.vcf > OUT.vcf`, and give the result."
            )
        names = [name.strip(" '\"") for name in described[self._key].rpartition(": ")[2].split("|")]
        self._positions = {
            ours: at for ours, theirs in FIELDS.items() for at, name in enumerate(names) if name in theirs
        }
        if "consequence" not in self._positions or not {"symbol", "gene"} & set(self._positions):
            raise InputError(
                f"{self._file}: its {self._key} lacks the consequence or the gene; annotate it with the defaults."
            )
        self._info_frequencies = [key for key in described if _is_frequency(key)]
        self._own_frequencies = {
            at: name for at, name in enumerate(names) if _is_frequency(name) or VEP_FREQUENCY.fullmatch(name)
        }
        asked = set(rules.consequence or [PROTEIN_ALTERING])
        self._protein_terms = PROTEIN_ALTERING_TERMS if PROTEIN_ALTERING in asked else frozenset()
        self._other_terms = asked - {PROTEIN_ALTERING}
        self._may_count = re.compile("" if "any" in asked else "|".join(self._protein_terms | self._other_terms))

    @property
    def has_frequencies(self) -> bool:
        """Whether it states how common its variants are in any population."""
        return bool(self._info_frequencies or self._own_frequencies)

    @property
    def rules(self) -> str:
        """What a variant must be, in words."""
        sources = [*self._own_frequencies.values(), *self._info_frequencies]
        named = ", ".join(sources[:3]) + (f" and {len(sources) - 3} more" if sources[3:] else "")
        return "; ".join(
            [
                "any FILTER" if self._rules.any_filter else "FILTER is PASS or empty",
                f"frequency at most {self._rules.highest_frequency:g} in {named}" if sources else "any frequency",
                f"consequence {' or '.join(self._rules.consequence or [PROTEIN_ALTERING])}, by {self._key}",
            ]
        )

    def read(self, samples: list[str]) -> dict[str, SampleVariants]:
        """For these samples. Of a file that has none, every variant counts, under the name ``."""
        found = {sample: SampleVariants() for sample in samples or [""]}
        columns = {sample: FIRST_SAMPLE + self.samples.index(sample) for sample in samples}
        width = FIRST_SAMPLE + len(self.samples) if self.samples else FIRST_SAMPLE - 1
        for number, line in self._lines:
            cells = line.split("\t")
            if len(cells) < width:
                if line.strip() and not line.startswith("#"):
                    raise InputError(
                        f"{self._file}, line {number}: the record is cut short, or is not separated by tabs."
                    )
                continue
            calls = {sample: _call(cells[8], cells[column]) for sample, column in columns.items()}
            for allele, bases in enumerate(cells[4].split(","), start=1):
                carriers = (
                    {sample: call for sample, call in calls.items() if str(allele) in call[0]}
                    if samples
                    else {"": ([], "")}
                )
                if carriers and bases not in NO_VARIANT:
                    self._add(cells, allele, carriers, found)
        return found

    def _add(
        self,
        cells: list[str],
        allele: int,
        carriers: dict[str, tuple[list[str], str]],
        found: dict[str, SampleVariants],
    ) -> None:
        effects, frequency = self._effects(cells, allele) if self._may_count.search(cells[7]) else ({}, 0.0)
        for sample, (genotype, own_filter) in carriers.items():
            failed = [one for one in (cells[6], own_filter) if one not in ("PASS", ".", "")]
            if not effects:
                outcome, reason = "of another consequence", ""
            elif failed and not self._rules.any_filter:
                outcome, reason = "filtered", f"FILTER {failed[0]}"
            elif frequency > self._rules.highest_frequency:
                outcome, reason = "common", f"frequency {frequency:.2g}"
            else:
                outcome, reason = "kept", ""
            found[sample].counts[outcome] += 1
            for gene, effect in effects.items():
                change = f"{cells[0]}:{cells[1]} {cells[3]}>{cells[4].split(',')[allele - 1]}"
                facts = (
                    change,
                    effect,
                    _zygosity(genotype, allele),
                    *failed,
                    f"AF {frequency:.2g}" if frequency else "",
                )
                if reason:
                    found[sample].dropped.setdefault(gene, []).append(f"{change}: {reason}")
                else:
                    found[sample].kept.setdefault(gene, []).append(" ".join(filter(None, facts)))

    def _effects(self, cells: list[str], allele: int) -> tuple[dict[tuple[str, str], str], float]:
        """What an allele does to each gene, on its main transcript if that counts; and its highest frequency."""
        info = dict(entry.partition("=")[::2] for entry in cells[7].split(";"))
        alternatives = cells[4].split(",")
        frequencies = [
            _of_allele(info[key], allele, len(alternatives)) for key in self._info_frequencies if key in info
        ]
        annotations, written = [], _as_annotated(cells[3], alternatives, self._key != "ANN")
        for entry in info.get(self._key, "").split(","):
            values = entry.split("|")
            annotation = {name: values[at] for name, at in self._positions.items() if at < len(values) and values[at]}
            if _is_about(annotation, allele, written):
                frequencies += [values[at] for at in self._own_frequencies if at < len(values)]
                annotations.append(annotation)
        effects: dict[tuple[str, str], str] = {}
        for annotation in sorted(annotations, key=lambda one: ("mane" not in one, "canonical" not in one)):
            gene = annotation.get("gene", ""), annotation.get("symbol", "")
            if any(gene) and (consequence := self._counting(annotation)):
                change = unquote(annotation.get("protein") or annotation.get("coding", "")).rpartition(":")[2]
                effects.setdefault(gene, f"{consequence.removesuffix('_variant')} {change}".strip())
        return effects, max(
            map(float, re.findall(r"(?<![\w.])\d*\.?\d+(?:[eE]-?\d+)?", " ".join(frequencies))), default=0.0
        )

    def _counting(self, annotation: dict[str, str]) -> str | None:
        is_coding = annotation.get("biotype", "protein_coding").lower() in ("protein_coding", "coding", "mrna")
        for term in annotation.get("consequence", "").split("&"):
            if (is_coding and term in self._protein_terms) or {term, "any"} & self._other_terms:
                return term
        return None

    def _header(self) -> tuple[dict[str, str], list[str]]:
        """The description of each key of INFO, and the samples."""
        described = {}
        for _, line in self._lines:
            if stated := re.match(r'##INFO=<ID=([^,]+),.*Description="([^"]*)', line):
                described[stated[1]] = stated[2]
            elif line.startswith("#CHROM\t"):
                return described, line.rstrip().split("\t")[FIRST_SAMPLE:]
        raise InputError(f"{self._file} has no line that starts with #CHROM and is separated by tabs.")


def _is_frequency(name: str) -> bool:
    return bool(POPULATION_FREQUENCY.fullmatch(name)) and not SMALL_POPULATION.fullmatch(name)


def _call(keys: str, values: str) -> tuple[list[str], str]:
    """A sample's alleles, and its own filter."""
    call = dict(zip(keys.split(":"), values.split(":"), strict=False))
    return call.get("GT", "").replace("|", "/").split("/"), call.get("FT", "")


def _zygosity(genotype: list[str], allele: int) -> str:
    if len(genotype) < 2:
        return "hemizygous" if genotype else ""
    return "hom" if set(genotype) == {str(allele)} else "het"


def _of_allele(listed: str, allele: int, alternatives: int) -> str:
    values = listed.split(",")
    return values[allele - 1] if len(values) == alternatives else listed


def _as_annotated(reference: str, alternatives: list[str], is_by_vep: bool) -> list[str]:
    """VEP drops the first base of an indel's alleles if all have the same, and writes a dash for what is left empty."""
    alleles = [one for one in (reference, *alternatives) if one != "*"]
    is_trimmed = is_by_vep and len(set(map(len, alleles))) > 1 and len({one[:1] for one in alleles}) == 1
    return [one[1:] or "-" if is_trimmed and one != "*" else one for one in alternatives]


def _is_about(annotation: dict[str, str], allele: int, written: list[str]) -> bool:
    """An annotation whose allele is none of the record's counts for each, so that no variant is lost."""
    if "allele number" in annotation:
        return annotation["allele number"] == str(allele)
    return annotation.get("allele") not in written or annotation["allele"] == written[allele - 1]
