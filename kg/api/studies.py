"""From a gene set as it was read to what a test must know of its study: its loci and its background."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kg.analytics import null
from kg.analytics.arrays import Array
from kg.analytics.knowledge import Knowledge
from kg.analytics.queries import Background, GeneSetQuery
from kg.api.queries import as_file, as_source
from kg.assembly.positions import chosen_assembly, gene_places
from kg.errors import KgError
from kg.feedback import Feedback
from kg.loaders.inputs.backgrounds import TestedGenes
from kg.loaders.inputs.gene_sets import GeneSet, read_background
from kg.loaders.reading.source import Source
from kg.store.snapshot import Snapshot

LARGE_SET = 100  # from here on, a slight bias in how genes were found adds up to significance
WHOLE_GENOME = "genome"


class Studies:
    """Makes the queries of one call. `background` is the user's: a file, some genes, WHOLE_GENOME, or None."""

    def __init__(self, snapshot: Snapshot, knowledge: Knowledge, background: Any = None) -> None:
        self._snapshot, self._knowledge = snapshot, knowledge
        self._ignores_tables = isinstance(background, str | Path) and str(background) == WHOLE_GENOME
        self._given = None if background is None or self._ignores_tables else self._read(background)
        self._backgrounds: dict[TestedGenes, Background] = {}

    def query(self, gene_set: GeneSet) -> GeneSetQuery:
        """For a set whose genes are all ranked."""
        genes = np.array([self._knowledge.gene_position[gene] for gene in gene_set.weights], int)
        weights = np.array(list(gene_set.weights.values()))
        return GeneSetQuery(genes, weights, self._loci(gene_set), self._background(gene_set))

    def describe(self, sets: list[GeneSet], feedback: Feedback) -> None:
        """Say what the largest set is compared with, unless that is simply as many genes from the whole genome."""
        gene_set = max(sets, key=lambda one: len(one.weights))
        query, tested, is_large = self.query(gene_set), self._tested(gene_set), len(gene_set.weights) >= LARGE_SET
        loci, parts = len(set(query.loci.tolist())), []
        if tested and query.background:
            matched = f", matched on {tested.level_name}" if tested.level_name else ""
            parts.append(f"random sets of the {len(query.background.genes):,} genes {tested.origin}{matched}")
            if outside := [gene for gene in gene_set.weights if gene not in tested.levels]:
                example = self._snapshot.symbol(outside[0])
                feedback.note(f"{len(outside):,} of the set's genes, such as {example}, are added to the background.")
        elif is_large or loci < len(query.genes):
            matched = (
                ", matched on expression in GTEx"
                if is_large and "expression" in self._snapshot.catalog.profiles
                else ""
            )
            parts.append(f"random sets of the whole genome{matched}")
        if loci < len(query.genes):
            how = "by their peaks" if gene_set.peaks else f"on {chosen_assembly(self._snapshot)}"
            parts.append(f"the {len(query.genes):,} genes count as {loci:,} {'loci' if loci > 1 else 'locus'}, {how}")
        if parts:
            feedback.say_how_read(f"The null{f' of {gene_set.name}' * (len(sets) > 1)}: {'; '.join(parts)}.")
        if is_large and not tested and not self._ignores_tables and 2 * loci > len(query.genes):
            feedback.note("If the study could not have found every gene, give those that it could with --background.")
        if is_large and not gene_set.peaks and not self._places:
            feedback.note("Without positions, neighbouring genes count separately: see `kg load positions`.")

    def _read(self, background: Any) -> TestedGenes:
        file = as_file(background)
        listed = [background] if isinstance(background, str) else background
        source = (
            Source(Path("the background"), "\n".join(map(str, listed)).encode()) if file is None else as_source(file)
        )
        tested = read_background(source, self._snapshot.genes)
        if not any(gene in self._knowledge.gene_position for gene in tested.levels):
            raise KgError(f"None of the genes {tested.origin} can be used as a background.")
        return tested

    def _tested(self, gene_set: GeneSet) -> TestedGenes | None:
        return self._given or (None if self._ignores_tables else gene_set.tested)

    def _background(self, gene_set: GeneSet) -> Background | None:
        if (tested := self._tested(gene_set)) is None:
            return self._whole_genome if len(gene_set.weights) >= LARGE_SET else None
        if outside := [gene for gene in gene_set.weights if gene not in tested.levels]:
            return self._of_levels(tested.levels | dict.fromkeys(outside, np.nan))
        if tested not in self._backgrounds:
            self._backgrounds[tested] = self._of_levels(tested.levels)
        return self._backgrounds[tested]

    @cached_property
    def _whole_genome(self) -> Background:
        """Most studies find expressed genes sooner than others, so it has GTEx's levels if they are loaded."""
        snapshot, genes = self._snapshot, self._knowledge.genes

        def make() -> Background:
            if "expression" not in snapshot.catalog.profiles:
                return self._of_levels(dict.fromkeys(genes, np.nan))
            by_tissue = snapshot.profile("expression")[[snapshot.genes.position[gene] for gene in genes]]
            return self._of_levels(dict(zip(genes, np.log1p(by_tissue).mean(axis=1).tolist(), strict=True)))

        return snapshot.keep(("whole genome", self._knowledge.digest), make)

    def _of_levels(self, levels: dict[str, float]) -> Background:
        position, in_graph = self._knowledge.gene_position, self._snapshot.genes.position
        genes, types = [gene for gene in levels if gene in position], self._snapshot.nodes("Gene")["type"]
        return Background(
            np.array([position[gene] for gene in genes], int),
            np.array([levels[gene] for gene in genes], float),
            np.array([types[in_graph[gene]] == "protein-coding" for gene in genes], bool),
        )

    def _loci(self, gene_set: GeneSet) -> Array:
        if gene_set.peaks or len(gene_set.weights) < 2:
            return np.unique([gene_set.peaks.get(gene, -1) for gene in gene_set.weights], return_inverse=True)[1]
        chromosomes, starts, ends = zip(
            *(self._places.get(gene, ("", np.nan, np.nan)) for gene in gene_set.weights), strict=True
        )
        return null.loci(np.unique(chromosomes, return_inverse=True)[1], np.array(starts, float), np.array(ends, float))

    @cached_property
    def _places(self) -> dict[str, tuple[str, int, int]]:
        return gene_places(self._snapshot)
