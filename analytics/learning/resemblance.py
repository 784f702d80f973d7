"""Which known phenotypes a query resembles, and so which genes seed the search."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from analytics.arrays import Array, Sparse, in_blocks, largest_in_rows, once, padded, ratio, scaled, sparse, with_values
from analytics.evidence import MODES, Evidence
from analytics.knowledge import Arrays, Knowledge, Queries
from analytics.terms import binary


@dataclass(frozen=True)
class Reach:
    phenotypes: int
    power: int


REACHES = {"near": Reach(50, 4), "wide": Reach(400, 2)}


class Resemblance:
    """A seed's weight is Σ cosine^power over its diseases among the query's nearest, by the root of their number."""

    def __init__(self, knowledge: Knowledge, evidence: Evidence) -> None:
        self._knowledge, self._evidence = knowledge, evidence
        associations = knowledge.associations
        self._has_genes = np.bincount(associations.indices, minlength=associations.shape[1]) > 0
        self.shares = scaled(associations, ratio(1.0, np.sqrt(associations.sum(axis=1)))).astype(np.float32)

    def of(self, queries: Queries) -> dict[str, Sparse]:
        """q × m for each reach: the weights of the phenotypes that have genes."""
        inside, outside = np.flatnonzero(queries.own >= 0), np.flatnonzero(queries.own < 0)
        if not len(outside):
            return {name: weights[queries.own] for name, weights in self.of_all.items()}
        found = self._weights(queries[outside])
        if len(inside):
            order = np.argsort(np.concatenate([inside, outside]))
            found = {name: _stacked([self.of_all[name][queries.own[inside]], found[name]])[order] for name in found}
        return found

    def seeds(self, weights: Sparse) -> Array:
        """n × q. Each column sums to 1, or is empty."""
        seeds = sp.csr_array(self.shares @ weights.T)
        return np.asarray(scaled(seeds, columns=ratio(np.float32(1), seeds.sum(axis=0))).toarray())

    def modes(self, queries: Queries) -> Array:
        """q × MODES: 1 for each mode of inheritance that is stated."""
        modes = self._stated_modes(queries)
        modes[queries.own >= 0] = self.modes_of_all[queries.own[queries.own >= 0]]
        return modes

    @once
    def modes_of_all(self) -> Array:
        evidence, modes = self._evidence, np.zeros((len(self._knowledge.phenotypes), len(MODES)), np.float32)
        if evidence.modes is not None:
            modes[: len(evidence.modes)] = evidence.modes
            if evidence.later is not None:
                modes[len(evidence.modes) :] = self._stated_modes(evidence.later)
        return modes

    def _stated_modes(self, queries: Queries) -> Array:
        """By the queries' own terms."""
        modes, mode_of_term = np.zeros((len(queries), len(MODES)), np.float32), self._evidence.mode_of_term
        if mode_of_term is not None and queries.present is not None:
            modes[:] = (binary(queries.present).T @ mode_of_term).toarray() > 0
        return modes

    def totals(self, visible: Array | None) -> dict[str, Array]:
        """For each reach, each phenotype's weight of seeds: m × q of the `visible` genes, or m × 1 of all."""
        return self._totals_of_all if visible is None else self._totals(self.shares.T @ visible)

    def _totals(self, shares: Array) -> dict[str, Array]:
        return {reach: weights @ shares for reach, weights in self.of_all.items()}

    @once
    def _totals_of_all(self) -> dict[str, Array]:
        return self._totals(self.shares.sum(axis=0)[:, None])

    @once
    def of_all(self) -> dict[str, Sparse]:
        knowledge, evidence = self._knowledge, self._evidence
        known = len(knowledge.phenotypes) - len(evidence.later or ())

        def in_turn(queries: Queries) -> Arrays:
            blocks = list(in_blocks(lambda block: self._weights(queries[block]), len(queries)))
            return {name: _stacked([block[name] for block in blocks]) for name in REACHES}

        if evidence.annotations is None or not evidence.compares_terms:
            return in_turn(knowledge.queries(np.arange(len(knowledge.phenotypes))))
        by_terms = Queries(sparse([], [], [], (0, known)), np.arange(known), evidence.annotations.direct.T.tocsr())
        weights = knowledge.remember(
            "resemblance", (evidence.annotations.digest, self._has_genes[:known]), lambda: in_turn(by_terms)
        )
        if evidence.later is None:
            return weights
        later = in_turn(evidence.later)
        return {name: padded(_stacked([weights[name], later[name]]), columns=len(evidence.later)) for name in REACHES}

    def _weights(self, queries: Queries) -> dict[str, Sparse]:
        annotations = self._evidence.annotations
        if annotations is not None and queries.present is not None and self._evidence.compares_terms:
            cosines = annotations.cosines_by_frequency(queries.present.T.tocsr())
        else:
            cosines = queries.similarity.T.toarray().astype(np.float32)
        cosines[queries.own >= 0, queries.own[queries.own >= 0]] = 1
        found = {}
        for name, reach in REACHES.items():
            kept = largest_in_rows(cosines, reach.phenotypes)
            found[name] = with_values(kept, kept.data.astype(np.float32) ** reach.power * self._has_genes[kept.indices])
            found[name].eliminate_zeros()
        return found


def _stacked(parts: list[Sparse]) -> Sparse:
    return sp.csr_array(sp.vstack(parts, format="csr"))
