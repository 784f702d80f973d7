"""Turn what users type into queries, and tell them what became of each id."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from analytics.arrays import Array, Sparse, sparse
from analytics.knowledge import Knowledge
from kg.api.operation import File, source_of
from kg.errors import KgError, NoEvidenceError
from kg.progress import log
from kg.store.snapshot import Snapshot
from loaders.gene_sets import GeneSet, gene_sets, read_gene_sets, typed_rows
from loaders.ids import Resolution
from loaders.patients import Symptoms, read_phenopacket, split_terms
from loaders.report import Report

# One set, with or without weights, or several by name.
Genes: TypeAlias = str | Iterable[str | int] | Mapping[str, Any] | None
LISTED_FATES = 25


class Feedback:
    """Goes to the log, and into the result's `attrs` as `ids` and `notes`."""

    def __init__(self) -> None:
        self.ids: list[Resolution] = []
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
        log.warning("%s", text)

    def tell(self, fates: Iterable[Resolution]) -> None:
        fates = list(dict.fromkeys(fates))
        self.ids += fates
        doubtful = [fate for fate in fates if fate.status != "used"]
        for fate in fates if len(fates) <= LISTED_FATES else doubtful[:LISTED_FATES]:
            (log.info if fate.status == "used" else log.warning)("%s", fate)
        if len(fates) > LISTED_FATES:
            counts = ", ".join(
                f"{count:,} {status}" for status, count in Counter(fate.status for fate in fates).items()
            )
            log.warning("%s ids: %s (--ids FILE lists them all)", f"{len(fates):,}", counts)

    def attach(self, frame: pd.DataFrame, **more: Any) -> pd.DataFrame:
        frame.attrs = {"ids": _Shared(map(vars, self.ids)), "notes": self.notes}
        frame.attrs.update(more.items())
        return frame


class _Shared(list[dict[str, Any]]):
    """pandas deep-copies `attrs` in every operation, which thousands of ids would make slow."""

    def __deepcopy__(self, memo: Any) -> "_Shared":
        return self


def read_sets(
    snapshot: Snapshot,
    feedback: Feedback,
    genes: Genes,
    file: File | None,
    trait: Iterable[str] = (),
    cutoff: float | None = None,
) -> list[GeneSet]:
    rows = None if genes is None else _typed(genes)
    if file is not None:
        if rows is not None and len(rows):
            raise KgError("Give genes or a file of genes, not both.")
        sets, notes = read_gene_sets(
            source_of(file), snapshot.genes, [trait] if isinstance(trait, str) else trait, cutoff
        )
    elif rows is None or not len(rows):
        raise KgError("Give at least one gene, or a file of genes.")
    else:
        report = Report("query", "arguments")
        sets = gene_sets(rows, snapshot.genes, report)
        notes = [
            *report.notes,
            *(f"left out, as {reason}: {text.partition(': ')[2]}" for reason, text in report.examples.items()),
        ]
    for note in notes:
        feedback.note(note)
    return sets


def _typed(genes: Any) -> pd.DataFrame:
    if isinstance(genes, Mapping) and any(
        isinstance(value, Iterable) and not isinstance(value, str) for value in genes.values()
    ):
        return pd.concat(_typed(members).assign(set=str(name)) for name, members in genes.items())
    if isinstance(genes, pd.Series) and (
        not pd.api.types.is_float_dtype(genes) or pd.api.types.is_integer_dtype(genes.index)
    ):
        genes = genes.dropna().tolist()  # a column of genes, not weights by gene
    return typed_rows([genes] if isinstance(genes, str | int) else genes)


def in_network(sets: list[GeneSet], knowledge: Knowledge, feedback: Feedback) -> list[GeneSet]:
    """The sets with only the genes that the network has. It is an error if none is left."""
    ranked = knowledge.gene_position
    fates = list(dict.fromkeys(fate for gene_set in sets for fate in gene_set.fates))
    fates = [
        replace(fate, status="not in this network") if fate.id and fate.id not in ranked else fate for fate in fates
    ]
    feedback.tell(fates)
    usable = [
        GeneSet(old.name, {gene: weight for gene, weight in old.weights.items() if gene in ranked}) for old in sets
    ]
    if not any(gene_set.weights for gene_set in usable):
        listed = "; ".join(map(str, fates[:3])) or "no gene has a usable weight"
        hint = (
            "; for a file, use --file"
            if fates and Path(fates[0].given[:200]).suffix in (".txt", ".csv", ".tsv")
            else ""
        )
        raise KgError(f"None of the genes can be used ({listed}{hint}).")
    return usable


def weight_columns(sets: list[GeneSet], knowledge: Knowledge) -> Array:
    columns = np.zeros((len(knowledge.genes), len(sets)))
    for column, gene_set in enumerate(sets):
        columns[[knowledge.gene_position[gene] for gene in gene_set.weights], column] = list(gene_set.weights.values())
    return columns


def find_phenotype(snapshot: Snapshot, given: str | int, feedback: Feedback) -> str:
    found = snapshot.phenotypes.resolve(str(given))
    if found.status == "ambiguous":
        raise KgError(f"Several phenotypes match {given!r}, so give an id: {found.note}.")
    if found.id is None:
        raise KgError(f"The graph has no phenotype {given!r}: give an OMIM or ORPHA id, or words of its name.")
    feedback.tell([found])
    return found.id


def phenotype_position(knowledge: Knowledge, phenotype: str) -> int:
    if phenotype not in knowledge.phenotype_position:
        raise NoEvidenceError(
            f"There is no evidence for {phenotype}: this release gives it no genes and no similar phenotypes."
        )
    return knowledge.phenotype_position[phenotype]


def read_symptoms(
    terms: str | Iterable[str] | None, excluded: str | Iterable[str] | None, phenopacket: File | None
) -> Symptoms:
    symptoms = Symptoms() if phenopacket is None else read_phenopacket(source_of(phenopacket))
    return Symptoms(symptoms.present + split_terms(terms or ()), symptoms.excluded + split_terms(excluded or ()))


def term_rows(snapshot: Snapshot, lists: Iterable[Iterable[str]]) -> tuple[Sparse, list[Resolution]]:
    """A row of terms per list, and the fate of each distinct one."""
    lists, terms = [list(given) for given in lists], snapshot.terms
    fates = {given: terms.resolve(given) for given in dict.fromkeys(given for listed in lists for given in listed)}
    cells = [
        (row, terms.position[found])
        for row, listed in enumerate(lists)
        for given in listed
        if (found := fates[given].id)
    ]
    rows, columns = zip(*cells, strict=True) if cells else ((), ())
    return sparse(rows, columns, 1, (len(lists), snapshot.count("Term"))), list(fates.values())
