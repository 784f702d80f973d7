"""Tables of patients: a row for each, or a row for each of their terms."""

from collections.abc import Callable, Iterator
from functools import cache

from kg.loaders.formats.registry import is_obo, open_table
from kg.loaders.ids.term_index import TermIndex
from kg.loaders.inputs.patients import Patient, pubmed_id, read_inheritance, read_onset, read_sex
from kg.loaders.inputs.phenopackets import TRUTH
from kg.loaders.inputs.typed_terms import Symptoms, read_typed_terms
from kg.loaders.reading.cells import BLANKS, items
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source

IS_TRUE = {**TRUTH, "y": True, "n": False}
IS_PRESENT = {"present": True, "observed": True, "absent": False, "excluded": False, "not observed": False}
Row = dict[str, str]


def read_patient_table(source: Source, terms: TermIndex, notes: list[str]) -> Iterator[Patient | InputError]:
    """Each patient, or what is wrong with them. What else the user should hear is added to `notes`."""
    if is_obo(source):
        raise InputError(f"{source.name} is an ontology, and no table of patients.")
    table = open_table(source, "cases")
    cells = table.read()
    notes += table.report.notes
    if "observed" in cells and not set(cells["observed"].str.lower()) & {*IS_TRUE, *IS_PRESENT}:
        cells = cells.drop(columns="observed")  # a status such as `solved`
    for reason, count in table.report.lost.items():
        yield InputError(f"{source.name}, {table.report.examples[reason]}: {reason}, in {count:,} rows.")
    read_terms = cache(lambda cell: read_typed_terms(cell, terms))
    is_long = all(len(read_terms(cell).present) <= 1 for cell in set(cells["terms"]) - BLANKS)
    rows_of: dict[str, list[tuple[int, Row]]] = {}
    name = source.name.partition(".")[0]
    for line, values in zip(cells.index, cells.to_numpy().tolist(), strict=True):
        row = {column: cell for column, cell in zip(cells.columns, values, strict=True) if cell not in BLANKS}
        # With a row for each term, merged cells leave the name in the first row only, and a lone patient needs none.
        name = row.get("case", name if is_long and "gene" not in row else f"line {line}")
        rows_of.setdefault(name, []).append((line, row))
    for name, rows in rows_of.items():
        try:
            symptoms = sum((_symptoms(row, read_terms) for _, row in rows), Symptoms())
            yield _patient(name, [row for _, row in rows], symptoms, terms)
        except InputError as error:
            yield InputError(f"{source.name}, line {rows[0][0]}: {error}")


def _symptoms(row: Row, read_terms: Callable[[str], Symptoms]) -> Symptoms:
    """A column of absent signs may instead say yes or no of the row's terms."""
    given, excluded, observed = read_terms(row.get("terms", "")), row.get("excluded", ""), row.get("observed", "yes")
    is_present = {**IS_TRUE, **IS_PRESENT}.get(observed.lower())
    if is_present is None:
        raise InputError(f"{observed!r} does not say whether the sign is present: write yes or no.")
    if not is_present or IS_TRUE.get(excluded.lower()):
        return given.as_excluded()
    return given if excluded.lower() in IS_TRUE else given + read_terms(excluded).as_excluded()


def _patient(name: str, rows: list[Row], symptoms: Symptoms, terms: TermIndex) -> Patient:
    def one(column: str) -> str:
        first, *others = dict.fromkeys(row[column] for row in rows if column in row) or [""]
        if others:
            raise InputError(f"the rows of {name} differ in their {column}: give each patient an id of their own.")
        return first

    if not symptoms.present:
        raise InputError(f"{name} has no term that is present.")
    symptoms += Symptoms(read_onset(one("onset"), terms) + read_inheritance(one("inheritance"), terms))
    candidates, decoys = (
        [gene for row in rows for gene in items(row.get(column, ""))] for column in ("candidates", "decoys")
    )
    return Patient(
        name,
        symptoms,
        read_sex(one("sex")),
        candidates=candidates,
        gene=one("gene") or None,
        diagnosis=one("disease") or None,
        paper=pubmed_id(one("paper")),
        decoys=decoys,
    )
