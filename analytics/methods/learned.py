"""A ranker whose weights come from what was really discovered between past releases."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, indicator, once, ratio, scaled, softmax
from kg.analytics.errors import AnalysisError
from kg.analytics.evidence.features import Feature, Reach
from kg.analytics.methods.base import Carriers, GeneRanker, Parameter, PhenotypeRanker, Reason, unless_empty
from kg.analytics.models.diagnosis import Diagnosis
from kg.analytics.models.discovery import Discovery
from kg.analytics.models.fitted import FittedWeights
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.queries import DiseaseQuery, GeneQuery, PatientQuery

KNOWN_FOR_A_SET = 0.5
IMPOSSIBLE = -1e4  # as a logit


class Findings(NamedTuple):
    """The two parts of genes' scores, each n × q."""

    diagnosis: Array
    discovery: Array


class Learned(PhenotypeRanker, GeneRanker):
    """A score is a probability.

    For a disease it is that of being the next gene found, a softmax over the features; its known genes have 1.
    For a patient it is a mixture of that and of a diagnosis, the probability of being the gene of a known disease.
    For a gene set it is a softmax over phenotypes, mixed likewise with the diseases that its genes are known for.
    """

    name = "learned"
    knowledge_type = FullKnowledge
    knowledge: FullKnowledge
    ranks_whole_diseases = True
    parameters = {  # noqa: RUF012
        "prior": Parameter(
            0.8, "the chance beforehand that a patient has a known disease of a known gene", highest=1, of_patients=True
        )
    }

    @property
    def weights(self) -> dict[str, FittedWeights]:
        return {"discovery": self.knowledge.discovery_weights, "diagnosis": self.knowledge.diagnosis_weights}

    @property
    def missing_evidence(self) -> list[str]:
        return self.knowledge.missing_evidence

    @property
    def counts_absent_terms(self) -> bool:
        return self.settings["prior"] > 0

    def score_genes(self, queries: GeneQuery) -> Array:
        findings = self._findings(queries)
        return np.asarray(findings.diagnosis + findings.discovery)

    def describe(self, query: GeneQuery, genes: Array) -> dict[str, Array]:
        diagnosis, discovery = (part[genes, 0] for part in self._findings(query))
        is_known = self.knowledge.associations[genes] @ self._matching(query) > 0
        return {"finding": np.where(is_known & (diagnosis > discovery), "diagnosis", "discovery")}

    def matches(self, query: GeneQuery) -> Array:
        return self._diagnosis.matches(query) if isinstance(query, PatientQuery) else super().matches(query)

    def score_phenotypes(self, genes: Array, hidden: Array | None = None) -> Array:
        knowledge = self.knowledge
        if_new = softmax(self.discovery.phenotype_logits(genes, hidden))
        visible = genes if hidden is None else genes * ~hidden
        # Squared, so that a disease that explains several of the genes goes before several that explain one each.
        if_known = if_new * (knowledge.twins @ (knowledge.genes_of @ visible)) ** 2
        weight_with_disease = knowledge.has_disease @ visible
        share_known = KNOWN_FOR_A_SET * ratio(weight_with_disease, genes.sum(axis=0))
        scores = (1 - share_known) * if_new + ratio(share_known, if_known.sum(axis=0)) * if_known
        evidence = self.discovery.values.is_described @ genes + weight_with_disease
        return unless_empty(scores, evidence[None, :])

    def response(self, genes: Array, hidden: Array | None = None) -> Array:
        return self.discovery.response(genes, hidden)

    def carriers(self, query: GeneQuery, gene: int) -> Carriers:
        """A discovery's shares are those of its log-odds against the average gene."""
        knowledge, values = self.knowledge, self.discovery.values
        diagnosis, discovery = (float(part[gene, 0]) for part in self._findings(query))
        itself = indicator([gene], len(knowledge.genes))
        credit = _summing_to(scaled(knowledge.associations, itself[:, 0], self._matching(query)), diagnosis)
        neighbours = np.zeros(len(knowledge.genes))
        log_odds, resemblance = self.discovery.log_odds(query, gene), values.resemblance.of(query)
        in_favour = {}
        for lift, relation in values.relations.items():
            closeness = np.maximum(relation.carry(itself)[:, 0], 0)
            pairs = scaled(values.resemblance.shares, closeness, resemblance[lift.reach].toarray()[0])
            if log_odds[lift] > 0 and pairs.sum():
                in_favour[lift] = pairs
        for lift, pairs in in_favour.items():
            carried = _summing_to(pairs, discovery * log_odds[lift] / sum(log_odds[one] for one in in_favour))
            credit = sp.csr_array(credit + carried)
            if lift.follows_interactions:
                neighbours += carried.sum(axis=1)
        share_known = diagnosis / (diagnosis + discovery)
        reasons = self._reasons(log_odds, 1 - share_known, gene, values.resemblance.seeds(resemblance[Reach.NEAR]))
        return Carriers(credit, neighbours, [Reason("known for a matching disease", share_known), *reasons])

    def _reasons(self, log_odds: dict[Feature, float], share: float, gene: int, seeds: Array) -> list[Reason]:
        """One for each kind of evidence, the strongest first. The sizes of their shares sum to `share`."""
        by_kind: defaultdict[str, float] = defaultdict(float)
        for feature, part in log_odds.items():
            by_kind[feature.kind] += part
        scale = float(ratio(share, sum(map(abs, by_kind.values()))))
        evidence = self.discovery.values.evidence
        reasons = [Reason(kind, scale * by_kind[kind], evidence[kind].explain(gene, seeds[:, 0])) for kind in by_kind]
        return sorted(reasons, key=lambda reason: -reason.share)

    @once
    def _findings(self) -> Callable[[GeneQuery], Findings]:
        """A ranking asks for the same query's findings again, to describe its rows."""
        return lru_cache(2)(self._find)

    def _find(self, queries: GeneQuery) -> Findings:
        logits, has_evidence = self.discovery.gene_logits(queries)
        if isinstance(queries, PatientQuery):
            prior, probabilities = self.settings["prior"], self._diagnosis.probabilities(queries)
            diagnosis = prior * probabilities
            discovery = (1 - prior * probabilities.any(axis=0)) * softmax(logits)
        else:
            is_known = (self.knowledge.associations @ self._own_phenotypes(queries)).astype(bool).toarray()
            logits[is_known] = IMPOSSIBLE
            diagnosis, discovery = is_known.astype(np.float32), np.where(is_known, 0, softmax(logits))
            has_evidence |= is_known.any(axis=0)
        return Findings(diagnosis, unless_empty(discovery, has_evidence[None, :]))

    def _matching(self, query: GeneQuery) -> Array:
        """m: the phenotypes whose genes may be a diagnosis."""
        if isinstance(query, PatientQuery):
            return np.asarray(self.knowledge.twins @ self.matches(query))
        return np.asarray(self._own_phenotypes(query).toarray()[:, 0])

    def _own_phenotypes(self, queries: GeneQuery) -> Sparse:
        """m × q: the phenotypes that each query is, with their twins."""
        if isinstance(queries, DiseaseQuery):
            return sp.csr_array(self.knowledge.twins @ queries.members)
        return sp.csr_array(queries.similarity.shape)

    @once
    def discovery(self) -> Discovery:
        """The model of what is not known yet."""
        return Discovery(self.knowledge)

    @once
    def _diagnosis(self) -> Diagnosis:
        if self.knowledge.terms is None:
            raise AnalysisError("Symptoms need HPO's annotations: run `kg load ontology`, then `kg load annotations`.")
        return Diagnosis(self.knowledge, self.knowledge.terms.annotations, self.knowledge.diagnosis_weights)


def _summing_to(matrix: Sparse, total: float) -> Sparse:
    return sp.csr_array(matrix * float(ratio(total, matrix.sum())))
