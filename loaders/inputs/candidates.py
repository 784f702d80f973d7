"""Candidate genes as labs have them: a list, a table of variants, or an annotated VCF, for one patient or for many."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from kg.loaders.formats.registry import LAYOUTS
from kg.loaders.ids.forms import Resolution
from kg.loaders.ids.gene_index import GeneIndex
from kg.loaders.inputs.columns import Column, column_named
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.gene_cells import NO_GENE
from kg.loaders.inputs.gene_columns import chosen_gene_column, find_gene_columns
from kg.loaders.inputs.gene_sets import GeneSets, open_free_form, read_gene_sets
from kg.loaders.inputs.patients import Patient
from kg.loaders.inputs.vcf import SampleVariants, VariantRules, Vcf, is_vcf
from kg.loaders.reading.report import InputError, title_note
from kg.loaders.reading.source import Source
from kg.loaders.reading.table import Table

PATIENT_HEADER = re.compile(r"(tumor)?(patient|sample|case|proband|individual|subject)(id|name|barcode)?")
# Each pattern finds at most one column, and their cells describe the variant in this order.
VARIANT_HEADERS = [
    re.compile(pattern)
    for pattern in (
        r"variant(id|name)?|mutation|hgvsg?|uploadedvariation",
        r"chr(om(osome)?)?",
        r"pos(ition)?|start(position)?",
        r"ref(erence)?(allele)?",
        r"alt(ernate|ernative)?(allele)?",
        r"hgvsc|cdna(change)?|(nucleotide|coding|c)change",
        r"hgvsp(short)?|(protein|aa|aminoacid|p)change(refgene)?",
        r"consequence|effect|exonicfunc(refgene)?|variantclassification",
        r"zygosity|genotype|gt",
    )
]
DATA_FILE = re.compile(r"(?i)([^.].*?)(\.(vep|ann|snpeff))?\.(vcf|[ct]sv|txt|xlsx?)(\.b?gz)?")
PLACE_HEADER = re.compile(r"(chr|pos|start).*|effect")  # tables of genes have these too
LISTED_NAMES = 8


@dataclass
class Candidates:
    """One patient's genes by id, each with its variants if the file has them, and what became of every gene in it."""

    variants: dict[str, list[str]] = field(default_factory=dict)
    resolutions: list[Resolution] = field(default_factory=list)
    reading: str | None = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_sets(cls, found: GeneSets) -> "Candidates":
        """All the genes of all the sets."""
        return cls(
            {gene: [] for one in found.sets for gene in one.weights}, found.resolutions, found.reading, found.notes
        )

    @classmethod
    def of_names(cls, names: Iterable[str], genes: GeneIndex) -> "Candidates":
        """The genes in a cell of a table."""
        candidates = cls()
        candidates.add((genes.resolve(name) for cell in names for name in cell.split()), ())
        return candidates

    def add(self, resolutions: Iterable[Resolution], variants: Iterable[str]) -> None:
        """Some genes that have these variants."""
        for resolution in resolutions:
            self.resolutions.append(resolution)
            if resolution.id:
                self.variants[resolution.id] = list(dict.fromkeys([*self.variants.get(resolution.id, ()), *variants]))


def read_candidates(
    source: Source, patients: Sequence[Patient], genes: GeneIndex, options: ReadingOptions, rules: VariantRules
) -> list[Candidates | InputError]:
    """For each patient: their own file in a folder, their own sample or rows in a file, or else the whole file."""
    if source.content is None and source.path.is_dir():
        files = {named[1]: file for file in sorted(source.path.iterdir()) if (named := DATA_FILE.fullmatch(file.name))}
        found: list[Candidates | InputError] = []
        for patient in patients:
            try:
                file = Source(files[_own_name(patient, files, "file", source.name)])
                found += read_candidates(file, [patient], genes, options, rules)
            except InputError as error:
                found.append(error)
        return found
    if is_vcf(source):
        options.refuse_others(f"{source.name}, which is a VCF")
        return _from_vcf(source, patients, genes, rules)
    if replace(rules, sample=None) != VariantRules():
        raise InputError(f"--max-af, --consequence and --any-filter bear on a VCF, and {source.name} is none.")
    by_patient = None if Table.recognise(source, "gene sets", LAYOUTS) else _from_variant_table(source, genes, options)
    if by_patient and "" not in by_patient:
        names = _samples(patients, list(by_patient), rules.sample, source.name)
        return [name if isinstance(name, InputError) else by_patient[name] for name in names]
    if rules.sample is not None:
        raise InputError(f"--sample has nothing to act on in {source.name}, which names no samples: leave it out.")
    return [by_patient[""] if by_patient else Candidates.of_sets(read_gene_sets(source, genes, options))] * len(
        patients
    )


def _samples(patients: Sequence[Patient], names: list[str], chosen: str | None, file: str) -> list[str | InputError]:
    """A lone patient needs no name to be a file's only sample."""
    if chosen is not None and len(patients) > 1:
        raise InputError("--sample is for one patient: those of a cohort are found by their ids.")
    if chosen is None and len(patients) == len(names) == 1:
        return [names[0]]
    offered = dict.fromkeys(names)
    samples: list[str | InputError] = []
    for patient in patients:
        try:
            samples.append(_own_name(patient if chosen is None else Patient(chosen), offered, "sample", file))
        except InputError as error:
            samples.append(error if len(patients) > 1 else InputError(f"{error} Choose one with --sample."))
    return samples


def _own_name(patient: Patient, names: Mapping[str, object], what: str, file: str) -> str:
    own = [name for name in (patient.name, *patient.samples) if name]
    exact = (name for name in own if name in names)
    alike = (name for one in own for name in names if name.casefold() == one.casefold())
    if (found := next(exact, None) or next(alike, None)) is None:
        listed = ", ".join(islice(names, LISTED_NAMES)) + ", …" * (len(names) > LISTED_NAMES)
        raise InputError(
            f"{file} has no {what} named {own[0] if own else 'as the patient'}: it has {listed or 'none'}."
        )
    return found


def _from_vcf(
    source: Source, patients: Sequence[Patient], genes: GeneIndex, rules: VariantRules
) -> list[Candidates | InputError]:
    vcf = Vcf(source, rules)
    samples = _samples(patients, vcf.samples or [""], rules.sample, source.name)
    wanted = [sample for sample in samples if isinstance(sample, str)]
    variants = vcf.read(list(filter(None, wanted))) if wanted else {}
    notes = (
        []
        if vcf.has_frequencies
        else [f"{source.name} states no frequencies in populations, so common variants count too"]
    )
    found: list[Candidates | InputError] = []
    for sample in samples:
        if isinstance(sample, InputError):
            found.append(sample)
            continue
        counts, where = variants[sample].counts, f"{source.name}, sample {sample}" if sample else source.name
        outcomes = ", ".join(
            f"{counts[one]:,} {one}" for one in ("kept", "of another consequence", "filtered", "common")
        )
        reading = f"Read {where}: {vcf.rules}. Of {counts.total():,} variants, {outcomes}."
        if counts["kept"]:
            found.append(_with_genes(Candidates(reading=reading, notes=notes), variants[sample], genes))
        else:
            found.append(InputError(f"{reading} No candidate is left: see --max-af, --consequence and --any-filter."))
    return found


def _with_genes(candidates: Candidates, variants: SampleVariants, genes: GeneIndex) -> Candidates:
    def resolved(identifier: str, symbol: str) -> Resolution:
        """Ids outlast symbols."""
        by_id = genes.resolve(identifier or symbol)
        return replace(by_id, given=symbol or identifier) if by_id.usable else genes.resolve(symbol or identifier)

    for gene, kept in variants.kept.items():
        candidates.add([resolved(*gene)], kept)
    candidates.resolutions += [
        Resolution(symbol or identifier, "left out", note="; ".join(reasons))
        for (identifier, symbol), reasons in variants.dropped.items()
        if (identifier, symbol) not in variants.kept
    ]
    return candidates


def _from_variant_table(source: Source, genes: GeneIndex, options: ReadingOptions) -> dict[str, Candidates] | None:
    """By patient, or all under ``. None for a list, or a table that has neither variants nor patients."""
    _, _, grid, read_columns = open_free_form(source, genes)
    patient = _headed(grid.columns, PATIENT_HEADER)
    described = [column for pattern in VARIANT_HEADERS if (column := _headed(grid.columns, pattern))]
    is_of_variants = any(not _headed([column], PLACE_HEADER) for column in described)
    if not (patient or is_of_variants) or options.cutoff is not None or options.p_column is not None:
        return None
    if options.gene_column:
        gene_columns = chosen_gene_column(column_named(grid.columns, options.gene_column, "--gene-column", source.name))
    elif others := [one for one in grid.columns if one not in (patient, *described)]:
        gene_columns = find_gene_columns(others, source.name)
    else:
        raise InputError(f"{source.name} has no column of genes: add one, or name it with --gene-column.")
    cells = read_columns([column.position for column in (*gene_columns.columns, *described, *filter(None, [patient]))])

    def rows(columns: list[Column]) -> list[list[str]]:
        return list(cells[[column.position for column in columns]].to_numpy().tolist())

    named = ", ".join(column.name for column in described) or "no column"
    reading = f"Read {source.name}: genes from {gene_columns.columns[0].name}; variants from {named}; no filter."
    notes, read_genes = [title_note(*line) for line in grid.titles], cache(gene_columns.read)
    # Merged cells leave a patient's name in their first row only.
    names = cells[patient.position].replace("", None).ffill().fillna("unnamed") if patient else [""] * len(cells)
    found: dict[str, Candidates] = {}
    for name, gene_cells, variant in zip(names, rows(gene_columns.columns), rows(described), strict=True):
        candidates = found.setdefault(name, Candidates(reading=reading, notes=notes))
        text = " ".join(cell for cell in variant if cell not in NO_GENE)
        candidates.add(read_genes(tuple(gene_cells)), [text] if text else [])
    return found


def _headed(columns: list[Column], pattern: re.Pattern[str]) -> Column | None:
    return next((one for one in columns if pattern.fullmatch(re.sub(r"[^a-z0-9]", "", one.header.lower()))), None)
