"""The reasons behind a result."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kg.analytics.arrays import Array, Sparse, with_values
from kg.analytics.coherence import TOP, Coherence
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import METHODS, GeneRanker, PhenotypeRanker
from kg.analytics.methods.base import CoherentRanker
from kg.analytics.network import EXACT
from kg.analytics.paths import strongest_paths
from kg.analytics.queries import DiseaseQuery, GeneQuery
from kg.analytics.ranks import best_first, mean_rank
from kg.api.choices import choose_method, chosen_ranker
from kg.api.operation import File, operation
from kg.api.queries import (
    Files,
    Genes,
    Terms,
    find_phenotype,
    in_network,
    phenotype_position,
    read_sets,
    read_symptoms,
    reading_options,
    weight_columns,
)
from kg.api.rank_genes import gene_query, scored
from kg.assembly.knowledge import assembled
from kg.assembly.provenance import provenance_of
from kg.cypher import statement
from kg.cypher.library import inlined
from kg.errors import KgError, NoEvidenceError
from kg.feedback import Feedback
from kg.loaders.inputs.gene_sets import GeneSet
from kg.pages.picture import Picture
from kg.results import Result
from kg.store.catalog import Networks, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store

SHOWN = 8
SMALLEST_SHARE = 0.005


@operation
def explain(
    store: Store,
    /,
    phenotype: str | int | None,
    genes: Genes = None,
    *,
    file: Files = None,
    trait: str | Iterable[str] = (),
    cutoff: float | None = None,
    gene_column: str | int | None = None,
    weight_column: str | int | None = None,
    p_column: str | int | None = None,
    set_column: str | int | None = None,
    terms: Terms = None,
    excluded: Terms = None,
    phenopacket: File | None = None,
    as_set: bool = False,
    hide_known: bool = False,
    method: str | None = None,
    network: Networks = None,
    similarity: str | None = None,
    release: str | None = None,
    all_kinds: bool = False,
    picture: str | os.PathLike[str] | None = None,
    **parameters: float | None,
) -> pd.DataFrame:
    """For one gene, what carries its score, with shares. For several, rcNet's subnetwork and its fold enrichment.

    `attrs` has a `summary` sentence, the figures in it, the `svg` and the `cypher` that draws it in Browser.
    `picture` is a .html or .svg file to write.
    """
    if picture and Path(picture).suffix.lower() not in (".html", ".svg"):
        raise KgError("The picture's file name must end in .html or .svg.")
    snapshot, feedback = store.snapshot(), Feedback()
    selection = snapshot.catalog.select(network, similarity, release, all_kinds)
    options = reading_options(trait, cutoff, gene_column, weight_column, p_column, set_column)
    sets = read_sets(snapshot, feedback, genes, file, options)
    if len(sets.sets) != 1:
        raise KgError(f"An explanation is for one gene set, and there are {len(sets.sets):,}: pick one with --trait.")
    symptoms = read_symptoms(snapshot, terms, excluded, phenopacket)
    ranks_genes = issubclass(METHODS.get(method or "", GeneRanker), GeneRanker)
    if len(sets.resolutions) == 1 and ranks_genes and not as_set and not hide_known:
        ranker = chosen_ranker(snapshot, selection, method, parameters, feedback, of_patient=phenotype is None)
        query, subject = gene_query(snapshot, selection, ranker, phenotype, symptoms, feedback)
        account = _Account(snapshot, selection, ranker.knowledge)
        provenance = provenance_of(snapshot, selection, ranker)
        account.of_gene(ranker, query, subject, next(iter(in_network(sets, ranker.knowledge, feedback)[0].weights)))
    elif phenotype is None or symptoms.present or symptoms.excluded:
        raise KgError("Symptoms are explained for one gene at a time.")
    else:
        chosen = choose_method(snapshot, selection, method, PhenotypeRanker, parameters)
        # The subnetwork is rcNet's, so a method that has none of its own borrows it.
        drawn, settings = (chosen, parameters) if issubclass(chosen, CoherentRanker) else (METHODS["rcnet"], {})
        coherent = drawn(assembled(snapshot, selection, chosen.knowledge_type), EXACT, **drawn.checked(settings))
        provenance = provenance_of(snapshot, selection, coherent)
        assert isinstance(coherent, CoherentRanker)
        account = _Account(snapshot, selection, coherent.knowledge)
        account.of_set(
            coherent,
            find_phenotype(snapshot, phenotype, feedback),
            in_network(sets, coherent.knowledge, feedback)[0],
            hide_known,
        )
    result = Result(account.figures["summary"], pd.DataFrame(account.rows), feedback, provenance)
    svg, cypher = account.picture.svg(), account.cypher()
    if picture:
        is_svg = Path(picture).suffix.lower() == ".svg"
        Path(picture).write_text(svg if is_svg else account.picture.html(result.rows, cypher), encoding="utf-8")
    return result.to_frame(**account.figures, svg=svg, cypher=cypher)


@dataclass
class _Account:
    """Collects an explanation's rows, figures and picture."""

    snapshot: Snapshot
    selection: Selection
    knowledge: Knowledge
    rows: list[dict[str, Any]] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)

    def of_gene(self, ranker: GeneRanker, query: GeneQuery, subject: str, gene_id: str) -> None:
        knowledge, gene = self.knowledge, self.knowledge.gene_position[gene_id]
        scores = scored(ranker, query, subject)
        if scores[gene] == 0:
            raise NoEvidenceError(f"{self._gene(gene)[1]} scores 0 for {subject}: no path links it to a known gene.")
        carriers, rank = ranker.carriers(query, gene), mean_rank(scores[gene], np.delete(scores, gene))
        target = (
            self._phenotype(query.members.nonzero()[0][0])
            if isinstance(query, DiseaseQuery)
            else ("query", "The patient's terms")
        )
        summary = (
            f"{self._gene(gene)[1]} ranks {rank:g} of {len(scores):,} for {target[1]}, "
            f"with a {ranker.name} score of {scores[gene]:.4g}."
        )
        self.figures = {"summary": summary, "method": ranker.name, "score": float(scores[gene]), "rank": rank}
        self.picture = Picture(summary, ["Gene", "Path", "Known genes", "Similar phenotypes", "Query"])
        self.picture.node(*self._gene(gene), 0, "query")
        self.picture.node(*target, 4, "target")
        for reason in carriers.kinds:
            self._share("evidence", ("", reason.kind), reason.share, reason.detail)
        total = carriers.associations.sum()
        if total:
            self._associations(
                with_values(carriers.associations, carriers.associations.data / total),
                query.similarity.toarray()[:, 0],
                gene,
                target[0],
            )
            for neighbour in _largest(carriers.neighbours / total):
                weight = knowledge.network.matrix[gene, neighbour]
                self._share(
                    "interaction", self._gene(neighbour), carriers.neighbours[neighbour] / total, f"weight {weight:.3g}"
                )

    def _associations(self, shares: Sparse, similarity: Array, gene: int, target: str) -> None:
        entries = shares.tocoo()
        shown = _largest(entries.data)
        paths = strongest_paths(self.knowledge.network, gene, entries.row[shown])
        for at in shown:
            self.picture.node(*self._gene(entries.row[at]), 2, "gene", f"{entries.data[at]:.0%}")
        for at, path in zip(shown, paths, strict=True):
            carrier, phenotype, share = (
                self._gene(entries.row[at]),
                self._phenotype(entries.col[at]),
                float(entries.data[at]),
            )
            route = (
                " – ".join(self._gene(step)[1] for step in path) if len(path) > 1 else "its own" if path else "no path"
            )
            self._share("association", (f"{carrier[0]} {phenotype[0]}", f"{carrier[1]} → {phenotype[1]}"), share, route)
            self.picture.node(*phenotype, 3, "phenotype", f"similarity {similarity[entries.col[at]]:.2f}")
            self.picture.edge(carrier[0], phenotype[0], "association", share)
            self.picture.edge(phenotype[0], target, "similarity", similarity[entries.col[at]])
            for near, far in pairwise(path):
                self.picture.node(*self._gene(far), 1, "gene")
                self.picture.edge(self._gene(near)[0], self._gene(far)[0], "interaction", share)
        self._share("association", ("", "all others"), 1 - entries.data[shown].sum())
        by_phenotype = shares.sum(axis=0)
        for at in _largest(by_phenotype):
            self._share("phenotype", self._phenotype(at), by_phenotype[at], f"similarity {similarity[at]:.3g}")

    def _share(self, part: str, named: tuple[str, str], share: float, detail: str = "") -> None:
        if abs(share) > 1e-9:
            self.rows.append({"part": part, "id": named[0], "name": named[1], "share": float(share), "detail": detail})

    def of_set(self, method: CoherentRanker, phenotype: str, gene_set: GeneSet, hide_known: bool) -> None:
        knowledge, target = self.knowledge, phenotype_position(self.knowledge, phenotype)
        genes = weight_columns([gene_set], knowledge)
        coherence = self.snapshot.keep(
            ("coherence", self.selection, type(knowledge).__name__, method.name, str(method.settings)),
            lambda: Coherence(method),
        )
        found = coherence.subnetworks(genes, np.array([target]), genes > 0 if hide_known else None)[0]
        if not len(found.genes):
            raise NoEvidenceError("There is no evidence for these genes: no path in the network leads to a known gene.")
        summary = (
            f"{found.links} known associations link the {len(found.genes)} disease genes nearest to the query with the "
            f"{len(found.phenotypes)} phenotypes nearest to {self._phenotype(target)[1]}, where {found.expected:.2f} "
            f"are expected: fold enrichment {found.fold_enrichment:.1f}, z-score {found.z_score:.1f}."
        )
        self.figures = {"summary": summary, "method": method.name, "links": found.links, "expected": found.expected}
        self.figures |= {"fold_enrichment": found.fold_enrichment, "z_score": found.z_score}
        self.picture = Picture(summary, ["Query genes", "Nearest disease genes", "Nearest phenotypes", "Phenotype"])
        self.picture.node(*self._phenotype(target), 3, "target")
        links = knowledge.associations[found.genes][:, found.phenotypes].toarray() > 0
        for gene, score, linked in zip(found.genes, found.relevance, links, strict=True):
            self._member("gene", self._gene(gene), score, [self._phenotype(at)[0] for at in found.phenotypes[linked]])
            self.picture.node(*self._gene(gene), 1, "query" if genes[gene, 0] else "gene")
        for at, score, linked in zip(found.phenotypes, found.closeness, links.T, strict=True):
            self._member("phenotype", self._phenotype(at), score, [self._gene(gene)[1] for gene in found.genes[linked]])
            self.picture.node(*self._phenotype(at), 2, "phenotype")
            if weight := knowledge.similarity.matrix[target, at]:
                self.picture.edge(knowledge.phenotypes[at], phenotype, "similarity", weight)
            for gene in found.genes[linked]:
                self.picture.edge(knowledge.genes[gene], knowledge.phenotypes[at], "association", 0.3)
        others = np.setdiff1d(np.flatnonzero(genes), found.genes)
        touching = knowledge.network.matrix[others][:, found.genes]
        for row in best_first(touching.sum(axis=1), TOP):
            for column in touching[[row]].indices:
                self.picture.node(*self._gene(others[row]), 0, "query")
                self.picture.edge(
                    knowledge.genes[others[row]], knowledge.genes[found.genes[column]], "interaction", 0.1
                )
        among = np.triu(knowledge.network.matrix[found.genes][:, found.genes].toarray())
        for first, second in found.genes[np.argwhere(among)]:
            if genes[first, 0] or genes[second, 0]:
                self.picture.edge(knowledge.genes[first], knowledge.genes[second], "interaction", 0.1)

    def _member(self, part: str, named: tuple[str, str], score: float, linked: list[str]) -> None:
        self.rows.append(
            {"part": part, "id": named[0], "name": named[1], "score": float(score), "associated": ",".join(linked)}
        )

    def _gene(self, position: int) -> tuple[str, str]:
        identifier = self.knowledge.genes[position]
        return identifier, self.snapshot.genes.label(self.snapshot.genes.position[identifier])

    def _phenotype(self, position: int) -> tuple[str, str]:
        identifier = self.knowledge.phenotypes[position]
        return identifier, self.snapshot.phenotypes.label(self.snapshot.phenotypes.position[identifier])

    def cypher(self) -> str:
        parameters = {
            "genes": [node for node in self.picture.nodes if node in self.knowledge.gene_position],
            "phenotypes": [node for node in self.picture.nodes if node in self.knowledge.phenotype_position],
            "networks": [name for name, _ in self.selection.networks],
            "similarity": self.selection.similarity,
        }
        return inlined(statement("predictions.subgraph"), parameters)


def _largest(shares: Array) -> Array:
    order = best_first(shares, SHOWN)
    return np.asarray(order[shares[order] >= min(SMALLEST_SHARE, shares.max(initial=0) or 1)])
