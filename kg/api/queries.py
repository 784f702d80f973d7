"""Turn what users give into queries, and tell them what became of each id."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import GeneRanker, Method
from kg.analytics.queries import DiseaseQuery, GeneQuery
from kg.api.operation import File, source_of
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import KnownGenes, member_shares
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.ids.forms import Resolution
from kg.loaders.inputs.entries import ReadingOptions
from kg.loaders.inputs.gene_sets import GeneSet, GeneSets, read_gene_sets, typed_gene_sets
from kg.loaders.reading.source import Source
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

# One set, with or without weights; several by name; or a table.
Genes: TypeAlias = str | Iterable[str | int] | Mapping[str, Any] | pd.DataFrame | None
Files: TypeAlias = File | pd.DataFrame | None


def reading_options(
    trait: str | Iterable[str] = (),
    cutoff: float | None = None,
    gene_column: str | int | None = None,
    weight_column: str | int | None = None,
    p_column: str | int | None = None,
    set_column: str | int | None = None,
) -> ReadingOptions:
    """The options of a call that say how its file of genes is read."""
    columns: list[Any] = [
        one if one is None else str(one) for one in (gene_column, weight_column, p_column, set_column)
    ]
    return ReadingOptions((trait,) if isinstance(trait, str) else tuple(trait), cutoff, *columns)


def read_sets(
    snapshot: Snapshot, feedback: Feedback, genes: Genes, file: Files, options: ReadingOptions, only: str | None = None
) -> GeneSets:
    """The sets of a call, which gives either `genes` or a `file`."""
    table = genes if isinstance(genes, pd.DataFrame) else file
    typed = {} if genes is None or isinstance(genes, pd.DataFrame) else _typed(genes)
    has_typed = any(str(text).strip(" ,;|") for members in typed.values() for text, _ in members)
    if file is not None and (has_typed or table is not file):
        raise KgError("Give genes or a file of genes, not both.")
    if table is not None:
        found = read_gene_sets(as_source(table), snapshot.genes, options)
    elif has_typed:
        found = typed_gene_sets(typed, snapshot.genes, options)
    else:
        raise KgError("Give at least one gene, or a file of genes.")
    found = found if only is None else found.only(only)
    if found.reading:
        feedback.say_how_read(found.reading)
    for note in found.notes:
        feedback.note(note)
    return found


def as_file(given: Any) -> Files:
    """An argument that may be a file or some genes, if it is a file."""
    names_file = isinstance(given, str) and ("/" in given or (len(given) < 200 and Path(given).is_file()))
    return given if names_file or isinstance(given, os.PathLike | Source | pd.DataFrame) else None


def as_source(table: File | pd.DataFrame) -> Source:
    """A DataFrame is read as the file that it would be saved as."""
    if not isinstance(table, pd.DataFrame):
        return source_of(table)
    has_header, has_index = (not isinstance(labels, pd.RangeIndex) for labels in (table.columns, table.index))
    if isinstance(table.columns, pd.MultiIndex):
        table = table.set_axis([" ".join(map(str, labels)) for labels in table.columns], axis=1)
    return Source(Path("the DataFrame"), table.to_csv(sep="\t", header=has_header, index=has_index).encode())


def _typed(genes: Any) -> dict[str, list[tuple[object, object]]]:
    """Named sets of (genes, weight)."""

    def members(given: Any) -> list[tuple[object, object]]:
        if isinstance(given, pd.Series):
            is_weights = pd.api.types.is_numeric_dtype(given) and not pd.api.types.is_integer_dtype(given.index)
            return list(given.items()) if is_weights else members(given.dropna().tolist())
        if isinstance(given, Mapping):
            return list(given.items())
        return [(gene, 1) for gene in ([given] if isinstance(given, str | int) else given)]

    def is_set(value: Any) -> bool:
        return isinstance(value, Iterable) and not (isinstance(value, str) and not any(map(str.isalpha, value)))

    if isinstance(genes, Mapping) and any(map(is_set, genes.values())):
        return {str(name): members(given) for name, given in genes.items()}
    return {"query": members(genes)}


def in_network(found: GeneSets, knowledge: Knowledge, feedback: Feedback) -> list[GeneSet]:
    """The sets with only the genes that the network has. It is an error if none is left."""
    ranked = knowledge.gene_position
    resolutions = [
        replace(one, status="not in this network") if one.id and one.id not in ranked else one
        for one in found.resolutions
    ]
    feedback.tell(resolutions)
    usable = [
        replace(old, weights={gene: weight for gene, weight in old.weights.items() if gene in ranked})
        for old in found.sets
    ]
    if not any(gene_set.weights for gene_set in usable):
        raise KgError(none_usable(resolutions))
    return usable


def none_usable(resolutions: list[Resolution]) -> str:
    """What to say if this is what became of all the genes."""
    listed = "; ".join(map(str, resolutions[:3])) or "none is named"
    is_file_name = resolutions and Path(resolutions[0].given[:200]).suffix in (".txt", ".csv", ".tsv")
    return f"None of the genes can be used ({listed}{'; for a file, use --file' if is_file_name else ''})."


def weight_columns(sets: list[GeneSet], knowledge: Knowledge) -> Array:
    """n × len(sets): each set's weights."""
    columns = np.zeros((len(knowledge.genes), len(sets)))
    for column, gene_set in enumerate(sets):
        columns[[knowledge.gene_position[gene] for gene in gene_set.weights], column] = list(gene_set.weights.values())
    return columns


def find_disease(snapshot: Snapshot, given: str | int, feedback: Feedback) -> str:
    """The id of the one phenotype or group that an id or a name stands for."""
    found = diseases_of(snapshot).resolve(str(given))
    if found.status == "ambiguous":
        raise KgError(f"No one disease is named {given!r}, so give an id or a whole name: {found.note}.")
    if found.id is None:
        hint = f"did you mean {found.note}?" if found.note[:1].isupper() else "give its id, or words of its name."
        raise KgError(f"The graph has no disease {given!r}: {hint}")
    feedback.tell([found])
    return found.id


def disease_query(snapshot: Snapshot, method: Method, identifier: str) -> DiseaseQuery:
    """One phenotype, or a disease with its subtypes, as far as the method's release knows it."""
    knowledge, diseases = method.knowledge, diseases_of(snapshot)
    is_whole = isinstance(method, GeneRanker) and method.ranks_whole_diseases
    if identifier in knowledge.phenotype_position and not is_whole:
        return knowledge.queries(np.array([knowledge.phenotype_position[identifier]]))
    members = member_shares(snapshot, knowledge, np.array([diseases.number(identifier)]))
    if not members.nnz or not (is_whole or identifier.startswith("MONDO:")):
        has_leads = diseases.number(identifier) in snapshot.loci()["disease"]
        leads = f"; `kg query gwas-genes -p phenotype={identifier}` lists its leads from GWAS" if has_leads else ""
        raise NoEvidenceError(
            f"There is no evidence for {identifier}: this release gives it no genes and no similar phenotypes{leads}."
        )
    return knowledge.group_queries(members)


def scored(ranker: GeneRanker, query: GeneQuery, subject: str) -> Array:
    """Every gene's score for one query. It is an error if there is no evidence."""
    scores = ranker.score_genes(query)[:, 0]
    if np.isnan(scores[0]):
        raise NoEvidenceError(
            f"There is no evidence for {subject}, so no ranking: no similar phenotype has a known gene."
        )
    return scores


def are_known(snapshot: Snapshot, selection: Selection, knowledge: Knowledge, disease: str) -> Array:
    """For each ranked gene, whether it is known for the disease, a subtype or a sibling."""
    known, number = KnownGenes(snapshot, selection), diseases_of(snapshot).number(disease)
    assert number is not None
    ids, is_known = snapshot.nodes("Gene")["id"], np.zeros(len(knowledge.genes), bool)
    genes = known.phenotypes(number) | known.phenotypes(number, of_siblings=True)
    positions = (knowledge.gene_position.get(ids[gene]) for gene in genes)
    is_known[[position for position in positions if position is not None]] = True
    return is_known
