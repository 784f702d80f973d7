"""A ranker whose weights come from what was really discovered between past releases."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import scipy.sparse as sp

from analytics.arrays import Array, Sparse, digest, indicator, once, ratio, scaled, softmax, sparse
from analytics.evidence import Evidence
from analytics.knowledge import AnalysisError, Queries
from analytics.learning.diagnosis import Diagnosis
from analytics.learning.features import Features
from analytics.learning.model import kind_of
from analytics.methods.base import Carriers, GeneRanker, Parameter, PhenotypeRanker, unless_empty

KNOWN_FOR_A_SET = 0.5


class Learned(PhenotypeRanker, GeneRanker):
    """A score is a probability.

    For a disease it is the chance of being the next gene found, a softmax over the features; its known genes have 1.
    For a patient it is a mixture of that and of a diagnosis, the chance of being the gene of a known disease.
    For a gene set it is a softmax over phenotypes, mixed likewise with the diseases that its genes are known for.
    """

    name = "learned"
    uses_all_evidence = True
    parameters = {  # noqa: RUF012
        "prior": Parameter(
            0.8, "the chance beforehand that a patient has a known disease of a known gene", highest=1, of_patients=True
        )
    }

    @property
    def identity(self) -> str:
        return digest(self._evidence.digest, self.knowledge.disease)

    @property
    def missing_evidence(self) -> list[str]:
        present = {kind_of(name) for name in self.features.names}
        return [kind for kind in dict.fromkeys(map(kind_of, self._evidence.model.genes)) if kind not in present]

    def score_genes(self, queries: Queries) -> Array:
        return np.asarray(sum(self._findings(queries)))

    def describe(self, query: Queries, genes: Array) -> dict[str, Array]:
        diagnosis, discovery = (part[genes, 0] for part in self._findings(query))
        is_known = self.knowledge.associations[genes] @ self._matching(query) > 0
        return {"finding": np.where(is_known & (diagnosis > discovery), "diagnosis", "discovery")}

    def matches(self, query: Queries) -> Array:
        return self._diagnosis.matches(query)

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        knowledge, weights = self.knowledge, self._evidence.model.phenotypes
        logits = np.zeros((len(knowledge.phenotypes), genes.shape[1]), np.float32)
        for name, values in self.features.of_set_means(genes, hidden, weights):
            logits += weights[name] * values
        chances, seen = softmax(logits), genes if hidden is None else genes * ~hidden
        # Squared, so that a disease that explains several of the genes goes before several that explain one each.
        known = chances * (knowledge.twins @ (knowledge.genes_of @ seen)) ** 2
        share = KNOWN_FOR_A_SET * ratio(self.features.has_disease @ seen, genes.sum(axis=0))
        evidence = self.features.is_described @ genes + self.features.has_disease @ seen
        return unless_empty((1 - share) * chances + ratio(share, known.sum(axis=0)) * known, evidence[None, :])

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        weights = self._evidence.model.phenotypes
        parts = (weights[name] * values for name, values in self.features.of_phenotypes(genes, hidden, weights))
        return sum(parts, np.zeros((len(self.knowledge.phenotypes), genes.shape[1])))

    def carriers(self, query: Queries, gene: int) -> Carriers:
        """A discovery's shares are those of its log-odds against the average gene."""
        knowledge, features = self.knowledge, self.features
        diagnosis, discovery = (float(part[gene, 0]) for part in self._findings(query))
        itself = indicator([gene], len(knowledge.genes))
        own = scaled(knowledge.associations, itself[:, 0], self._matching(query))
        credit, neighbours = _summing_to(own, diagnosis), np.zeros(len(knowledge.genes))
        odds, resemblance = self._log_odds(query, gene), features.resemblance.of(query)
        kinds: defaultdict[str, float] = defaultdict(float)
        for name, value in odds.items():
            kinds[kind_of(name)] += value
        lifted = {name: value for name, value in odds.items() if name in features.lifts and value > 0}
        for name, value in lifted.items():
            lift, amount = features.lifts[name], discovery * value / sum(lifted.values())
            reaching = np.maximum(lift.view(itself)[:, 0], 0)
            pairs = scaled(features.resemblance.shares, reaching, resemblance[lift.reach].toarray()[0])
            carried = _summing_to(pairs, amount)
            credit = sp.csr_array(credit + carried)
            if name.startswith("network: one step"):
                neighbours += carried.sum(axis=1)
        scale = float(ratio(discovery / (diagnosis + discovery), sum(map(abs, kinds.values()))))
        shares = {"known for a matching disease": diagnosis / (diagnosis + discovery)}
        shares |= {kind: scale * value for kind, value in sorted(kinds.items(), key=lambda item: -item[1])}
        return Carriers(credit, neighbours, shares)

    @once
    def _findings(self) -> Callable[[Queries], tuple[Array, Array]]:
        """A ranking asks for the same query's findings again, to describe its rows."""
        return lru_cache(2)(self._find)

    def _find(self, queries: Queries) -> tuple[Array, Array]:
        """n × q each: the part of the score that is a diagnosis, and the part that is a discovery."""
        logits, has_seeds = self._logits(queries)
        if queries.of_patients:
            prior, discovery = self.settings["prior"], softmax(logits)
            diagnosis = self._diagnosis.chances(queries)
            parts = prior * diagnosis, (1 - prior * diagnosis.any(axis=0)) * discovery
        else:
            known = (self.knowledge.associations @ self._twins(queries).T).astype(bool).toarray()
            logits[known] = -1e4
            parts, has_seeds = (known, np.where(known, 0, softmax(logits))), has_seeds | known.any(axis=0)
        return parts[0], unless_empty(parts[1], has_seeds[None, :])

    def _logits(self, queries: Queries) -> tuple[Array, Array]:
        traits = {name: pair for name, pair in self.features.trait_factors(queries).items() if name in self._weights}
        logits = np.zeros((len(self.knowledge.genes), len(queries)), np.float32)
        if traits:
            logits += self._weighted_traits @ np.array([factors for _, factors in traits.values()], np.float32)
        lifts, has_seeds = self.features.of_genes(queries, self._weights)
        for name, values in lifts:
            values *= self._weights[name][:, None]
            logits += values
        return logits, has_seeds

    def _log_odds(self, query: Queries, gene: int) -> dict[str, float]:
        values = {name: own * factor[0] for name, (own, factor) in self.features.trait_factors(query).items()}
        values |= {name: lift[:, 0] for name, lift in self.features.of_genes(query, self._weights)[0]}
        terms = {name: self._weights[name] * values[name] for name in values if name in self._weights}
        return {name: float(term[gene] - term.mean()) for name, term in terms.items()}

    def _matching(self, query: Queries) -> Array:
        """m: the phenotypes whose genes may be a diagnosis."""
        matches = self.knowledge.twins @ self.matches(query) if query.of_patients else self._twins(query).toarray()[0]
        return np.asarray(matches)

    def _twins(self, queries: Queries) -> Sparse:
        """q × m: the phenotypes that each query is."""
        inside, size = np.flatnonzero(queries.own >= 0), len(self.knowledge.phenotypes)
        return sp.csr_array(sparse(inside, queries.own[inside], 1, (len(queries), size)) @ self.knowledge.twins)

    @once
    def features(self) -> Features:
        return Features(self.knowledge, self._evidence)

    @once
    def _weights(self) -> dict[str, Array]:
        """Each feature's weight for each gene."""
        kind = self.features.has_disease.astype(int)
        return {name: np.array(pair, np.float32)[kind] for name, pair in self._evidence.model.genes.items()}

    @once
    def _weighted_traits(self) -> Array:
        traits = self.features.trait_factors(self.knowledge.queries(np.array([], int)))
        return np.column_stack(
            [own * self._weights[name] for name, (own, _) in traits.items() if name in self._weights]
        )

    @once
    def _diagnosis(self) -> Diagnosis:
        if self._evidence.annotations is None:
            raise AnalysisError("Symptoms need HPO's annotations: run `kg load ontology`, then `kg load annotations`.")
        return Diagnosis(self.knowledge, self._evidence.annotations)

    @property
    def _evidence(self) -> Evidence:
        assert self.knowledge.evidence
        return self.knowledge.evidence


def _summing_to(matrix: Sparse, total: float) -> Sparse:
    return sp.csr_array(matrix * float(ratio(total, matrix.sum())))
