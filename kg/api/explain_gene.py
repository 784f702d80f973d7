"""Why one gene scores for a disease or a patient."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kg.analytics.arrays import Array, Sparse, row_indices, with_values
from kg.analytics.methods import GeneRanker
from kg.analytics.methods.base import Reason
from kg.analytics.paths import strongest_paths
from kg.analytics.queries import DiseaseQuery, GeneQuery, LikenessQuery
from kg.analytics.ranks import best_first, shared_rank
from kg.api.account import Account
from kg.api.queries import are_known, scored
from kg.assembly.diseases import diseases_of
from kg.errors import KgError, NoEvidenceError
from kg.pages.picture import Picture

SHOWN = 8
SMALLEST_SHARE = 0.005
SMALLEST_SHARE_OF_EVIDENCE = 0.0005
SMALLEST_DRAWN_SHARE = 0.04
SHARE_OF_A_FURTHER_CLUE = 0.12
OF_OWN_DISEASES = ("its known diseases", "phenotype", "families")


class GeneAccount(Account):
    """The shares of evidence, associations, phenotypes and interactions in one score."""

    def of_gene(self, ranker: GeneRanker, query: GeneQuery, subject: str, gene_id: str) -> None:
        """`subject` is the id of the query's disease, or else what to call the query."""
        knowledge, gene = self.knowledge, self.knowledge.gene_position[gene_id]
        scores = scored(ranker, query, subject)
        if isinstance(query, LikenessQuery) and query.genes[gene, 0]:
            raise KgError(f"{self._gene(gene)[1]} is one of your genes: leave it out of --like to see how it fits.")
        if scores[gene] == 0:
            raise NoEvidenceError(f"{self._gene(gene)[1]} scores 0 for {subject}: no path links it to a known gene.")
        carriers, is_disease = ranker.carriers(query, gene), isinstance(query, DiseaseQuery)
        target = self._disease(subject) if is_disease else ("query", subject)
        self.figures = {"method": ranker.name, "score": float(scores[gene]), "rank": shared_rank(scores[gene], scores)}
        placed = f"{self.figures['rank']:,} of {len(scores):,} for {target[1]}"
        if is_disease and not (is_known := are_known(self.snapshot, self.selection, knowledge, subject))[gene]:
            placed += f", and {shared_rank(scores[gene], scores[~is_known]):,} among the new genes"
        summary = f"{self._gene(gene)[1]} ranks {placed}, with a {ranker.name} score of {scores[gene]:.4g}."
        self.figures["summary"] = summary
        total, similarity = carriers.associations.sum(), query.similarity.toarray()[:, 0]
        shares = with_values(carriers.associations, carriers.associations.data / (total or 1))
        for reason in carriers.kinds:
            self._share("evidence", ("", reason.kind), reason.share, reason.detail, SMALLEST_SHARE_OF_EVIDENCE)
        if carriers.kinds:
            self._draw_evidence(summary, carriers.kinds, shares, gene, target if is_disease else None)
            routes = dict.fromkeys(_largest(shares.tocoo().data).tolist(), "")
        else:
            routes = self._draw_paths(summary, shares, similarity, gene, target)
        if total:
            self._associations(shares, routes, similarity, gene)
            for neighbour in _largest(carriers.neighbours / total):
                weight = knowledge.network.matrix[gene, neighbour]
                self._share(
                    "interaction", self._gene(neighbour), carriers.neighbours[neighbour] / total, f"weight {weight:.3g}"
                )

    def _draw_evidence(
        self, summary: str, reasons: Sequence[Reason], shares: Sparse, gene: int, disease: tuple[str, str] | None
    ) -> None:
        """What speaks for the gene, the genes that it shares that with, and their diseases."""
        self.picture = picture = Picture(summary, ["Gene", "Evidence", "Shared with", "Their diseases"])
        gene_id = self.knowledge.genes[gene]
        picture.node(*self._gene(gene), 0, "query")
        for reason in (reason for reason in reasons if reason.share >= SMALLEST_DRAWN_SHARE):
            note = f"{reason.kind} {reason.share:.0%}"
            if reason.kind in OF_OWN_DISEASES and shares[[gene]].nnz:
                own = self._phenotype(int(shares[[gene]].argmax()))
                picture.node(*own, 1, "phenotype", note)
                picture.edge(gene_id, own[0], "association", reason.share)
            elif not reason.clues:
                picture.node(reason.kind, reason.detail or reason.kind, 1, "evidence", note)
                picture.edge(gene_id, reason.kind, "evidence", reason.share)
            for place, clue in enumerate(reason.clues[: 1 + int(reason.share / SHARE_OF_A_FURTHER_CLUE)]):
                node, name, kind = clue.id, clue.name, "evidence"
                if reason.kind == "network":
                    node, name, kind = f"network {clue.name}", f"interacts {clue.name}", "interaction"
                    picture.stands_for[node] = clue.id
                picture.node(node, name, 1, "evidence", reason.kind if place else note)
                picture.edge(gene_id, node, kind, reason.share)
                for seed in clue.seeds:
                    self._draw_seed(seed, shares, disease)
                    picture.edge(node, self.knowledge.genes[seed], kind, reason.share / len(clue.seeds))

    def _draw_seed(self, seed: int, shares: Sparse, disease: tuple[str, str] | None) -> None:
        """With the query's disease if it is known for that, and else with the one that makes it a seed."""
        self.picture.node(*self._gene(seed), 2, "gene")
        if not shares[[seed]].sum():
            return
        diseases, named, role = diseases_of(self.snapshot), self._phenotype(int(shares[[seed]].argmax())), "phenotype"
        if disease:
            phenotypes = [self.knowledge.phenotypes[at] for at in row_indices(self.knowledge.associations, seed)]
            members = row_indices(diseases.members, diseases.number(disease[0]) or 0)
            if np.isin([self.snapshot.phenotypes.position[one] for one in phenotypes], members).any():
                named, role = disease, "target"
        if named[0] not in self.picture.nodes or self.picture.nodes[named[0]].column == 3:
            self.picture.node(*named, 3, role)
            self.picture.edge(self.knowledge.genes[seed], named[0], "association", 0.1)

    def _draw_paths(
        self, summary: str, shares: Sparse, similarity: Array, gene: int, target: tuple[str, str]
    ) -> dict[int, str]:
        """The strongest path to each of the largest shares, which is also returned in words."""
        self.picture = Picture(summary, ["Gene", "Path", "Known genes", "Similar phenotypes", "Query"])
        self.picture.node(*self._gene(gene), 0, "query")
        self.picture.node(*target, 4, "target")
        entries, routes = shares.tocoo(), {}
        shown = _largest(entries.data)
        for at in shown:
            self.picture.node(*self._gene(entries.row[at]), 2, "gene", f"{entries.data[at]:.0%}")
        for at, path in zip(shown, strongest_paths(self.knowledge.network, gene, entries.row[shown]), strict=True):
            phenotype, share = self._phenotype(entries.col[at]), float(entries.data[at])
            routes[at] = " – ".join(self._gene(step)[1] for step in path) or "no path"
            self.picture.node(*phenotype, 3, "phenotype", f"similarity {similarity[entries.col[at]]:.2f}")
            self.picture.edge(self._gene(entries.row[at])[0], phenotype[0], "association", share)
            self.picture.edge(phenotype[0], target[0], "similarity", similarity[entries.col[at]])
            for near, far in pairwise(path):
                self.picture.node(*self._gene(far), 1, "gene")
                self.picture.edge(self._gene(near)[0], self._gene(far)[0], "interaction", share)
        return routes

    def _associations(self, shares: Sparse, routes: dict[int, str], similarity: Array, gene: int) -> None:
        entries = shares.tocoo()
        for at, route in routes.items():
            carrier, phenotype = self._gene(entries.row[at]), self._phenotype(entries.col[at])
            named = f"{carrier[0]} {phenotype[0]}", f"{carrier[1]} → {phenotype[1]}"
            self._share("association", named, entries.data[at], "its own" if entries.row[at] == gene else route)
        self._share("association", ("", "all others"), 1 - entries.data[list(routes)].sum())
        by_phenotype = shares.sum(axis=0)
        for at in _largest(by_phenotype):
            detail = f"similarity {similarity[at]:.3g}" if similarity[at] else ""
            self._share("phenotype", self._phenotype(at), by_phenotype[at], detail)

    def _share(self, part: str, named: tuple[str, str], share: float, detail: str = "", least: float = 1e-6) -> None:
        if abs(share) > least:
            self.rows.append({"part": part, "id": named[0], "name": named[1], "share": float(share), "detail": detail})


def _largest(shares: Array) -> Array:
    order = best_first(shares, SHOWN)
    return np.asarray(order[shares[order] >= min(SMALLEST_SHARE, shares.max(initial=0) or 1)])
