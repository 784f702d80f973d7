"""Protocols for phenotype → gene."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, in_blocks, sparse, undirected
from kg.analytics.errors import AnalysisError
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import forgetful
from kg.analytics.methods import GeneRanker
from kg.analytics.network import Network
from kg.analytics.queries import GeneQuery
from kg.analytics.ranks import mean_rank

CONTROLS = ("genome", "random", "linkage")
LINKAGE_FLANK = 50
NOISY_GENES = 1000
NOISY_SHARE_OF_SIMILARITY = 0.2

# Given a case's number and its gene's position, the positions of the genes that it is ranked against.
Negatives = Callable[[int, int], Array]


@dataclass(frozen=True)
class Control:
    """What a hidden gene is ranked against. `places` gives genes' chromosomes and starts, for linkage intervals."""

    name: str = "genome"
    size: int = 2000
    places: dict[str, tuple[str, int, int]] | None = None
    seed: int = 0

    def negatives(self, knowledge: Knowledge) -> Negatives:
        """The function that draws each case's negatives."""
        everyone = np.arange(len(knowledge.genes))
        if self.name == "genome":
            return lambda case, gene: everyone
        if self.name == "random":
            if self.size < 1:
                raise AnalysisError("A random control needs 1 gene or more.")
            unassociated = np.setdiff1d(everyone, knowledge.disease_genes)
            size = min(self.size, len(unassociated))
            return lambda case, gene: np.random.default_rng([self.seed, case]).choice(unassociated, size, replace=False)
        if self.name != "linkage":
            raise AnalysisError(f"There is no control {self.name!r}: choose from {', '.join(CONTROLS)}.")
        if not self.places:
            raise AnalysisError("Linkage intervals need the genes' positions: load them with `kg load positions`.")
        placed = sorted((*self.places[gene][:2], at) for at, gene in enumerate(knowledge.genes) if gene in self.places)
        slot = {at: number for number, (_, _, at) in enumerate(placed)}

        def interval(case: int, gene: int) -> Array:
            if gene not in slot:
                return everyone  # no interval narrows the search
            nearby = placed[max(slot[gene] - LINKAGE_FLANK, 0) : slot[gene] + LINKAGE_FLANK + 1]
            return np.array([at for chromosome, _, at in nearby if chromosome == placed[slot[gene]][0]])

        return interval


def rank_hidden_genes(
    method: GeneRanker,
    queries: GeneQuery,
    genes: Array,
    negatives: Negatives,
    left_out: "Sparse | None",
    numbers: Array | None = None,
) -> pd.DataFrame:
    """Rank `genes[k]` (-1: not in the network) for query k, among its negatives less row k of q × n `left_out`."""
    cases = np.arange(len(queries)) if numbers is None else numbers

    def of_block(block: Array) -> list[tuple[float, int]]:
        outcomes = []
        for row, at in zip(np.ascontiguousarray(method.score_genes(queries[block]).T), block, strict=True):
            gene = int(genes[at])
            competes = np.zeros(len(row), bool)
            competes[negatives(int(cases[at]), gene)] = True
            if left_out is not None:
                competes[left_out.indices[left_out.indptr[at] : left_out.indptr[at + 1]]] = False
            if gene >= 0:
                competes[gene] = False
            outcomes.append((mean_rank(row[gene], row[competes]) if gene >= 0 else np.inf, int(competes.sum()) + 1))
        return outcomes

    outcomes = [outcome for block in in_blocks(of_block, len(queries)) for outcome in block]
    return pd.DataFrame(outcomes, columns=["rank", "candidates"], index=cases)


def cross_validate(
    knowledge: Knowledge,
    build: Callable[[Knowledge], GeneRanker],
    control: Control,
    folds: int = 10,
    rank_known: bool = False,
) -> pd.DataFrame:
    """Hide a fold of the associations at a time, and rank each hidden gene. Twins' associations are one case."""
    entries = knowledge.associations.tocoo()
    pairs = pd.DataFrame({"gene": entries.row, "at": entries.col, "disease": knowledge.disease[entries.col]})
    pairs = pairs.assign(gene_id=[knowledge.genes[gene] for gene in entries.row])
    pairs = pairs.sort_values(["at", "gene_id"]).drop_duplicates(["gene", "disease"], ignore_index=True)
    if not 2 <= folds <= len(pairs):
        raise AnalysisError(f"The folds must number from 2 to {len(pairs)}, the number of associations.")
    fold = np.random.default_rng(control.seed).permutation(len(pairs)) % folds
    known, negatives = sp.csr_array(knowledge.twins @ knowledge.genes_of), control.negatives(knowledge)
    results = []
    for number in range(folds):
        cases = np.flatnonzero(fold == number)
        genes, phenotypes = pairs["gene"].to_numpy()[cases], pairs["at"].to_numpy()[cases]
        method = build(knowledge.without(sparse(genes, phenotypes, 1, knowledge.associations.shape)))
        left_out = None if rank_known else known[phenotypes]
        results.append(rank_hidden_genes(method, knowledge.queries(phenotypes), genes, negatives, left_out, cases))
    ids = pd.DataFrame({"phenotype": [knowledge.phenotypes[at] for at in pairs["at"]], "gene": pairs["gene_id"]})
    return ids.join(pd.concat(results))


def with_noise(knowledge: Knowledge, deviation: float, seed: int) -> Knowledge:
    """Guo's robustness test: Gaussian noise on a fifth of the similarities, and on the edges among 1,000 genes."""
    random = np.random.default_rng(seed)

    def disturbed(network: Network, choose: Callable[[Array, Array], Array], highest: float) -> Network:
        edges = sp.triu(network.matrix).tocoo()
        noise = random.normal(0, deviation, edges.nnz) * choose(edges.row, edges.col)
        return Network(undirected(edges.row, edges.col, np.clip(edges.data + noise, 0, highest), network.size))

    chosen = random.permutation(len(knowledge.genes)) < NOISY_GENES
    return replace(
        knowledge,
        network=disturbed(knowledge.network, lambda first, second: chosen[first] & chosen[second], np.inf),
        similarity=disturbed(
            knowledge.similarity, lambda first, _: random.random(len(first)) < NOISY_SHARE_OF_SIMILARITY, 1
        ),
        memo=forgetful,
    )
