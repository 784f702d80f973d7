"""Why one gene scores for a disease or a patient."""

from itertools import pairwise

import numpy as np

from kg.analytics.arrays import Array, Sparse, with_values
from kg.analytics.methods import GeneRanker
from kg.analytics.paths import strongest_paths
from kg.analytics.queries import DiseaseQuery, GeneQuery
from kg.analytics.ranks import best_first, mean_rank
from kg.api.account import Account
from kg.api.queries import scored
from kg.errors import NoEvidenceError
from kg.pages.picture import Picture

SHOWN = 8
SMALLEST_SHARE = 0.005


class GeneAccount(Account):
    """The shares of evidence, associations, phenotypes and interactions in one score."""

    def of_gene(self, ranker: GeneRanker, query: GeneQuery, subject: str, gene_id: str) -> None:
        """`subject` is the id of the query's disease, if it is one."""
        knowledge, gene = self.knowledge, self.knowledge.gene_position[gene_id]
        scores = scored(ranker, query, subject)
        if scores[gene] == 0:
            raise NoEvidenceError(f"{self._gene(gene)[1]} scores 0 for {subject}: no path links it to a known gene.")
        carriers, rank = ranker.carriers(query, gene), mean_rank(scores[gene], np.delete(scores, gene))
        target = self._disease(subject) if isinstance(query, DiseaseQuery) else ("query", "The patient's terms")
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


def _largest(shares: Array) -> Array:
    order = best_first(shares, SHOWN)
    return np.asarray(order[shares[order] >= min(SMALLEST_SHARE, shares.max(initial=0) or 1)])
