"""A ranker whose weights come from what was really discovered between past releases."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, indicator, once, ratio, scaled, softmax
from kg.analytics.errors import AnalysisError
from kg.analytics.evidence.features import Feature, Lift, Reach
from kg.analytics.methods.base import Carriers, GeneRanker, Parameter, PhenotypeRanker, Reason, unless_empty
from kg.analytics.models.discovery import Discovery
from kg.analytics.models.fitted import FittedWeights
from kg.analytics.models.knowledge import FullKnowledge
from kg.analytics.patients.diagnosis import Diagnosis, Differential
from kg.analytics.patients.diseases import DiseaseTable
from kg.analytics.queries import DiseaseQuery, GeneQuery, LikenessQuery, PatientQuery

KNOWN_FOR_A_SET = 0.5
IMPOSSIBLE = -1e4  # as a logit


class Findings(NamedTuple):
    """The two parts of genes' scores, each n × q; and for patients, the diseases behind the first."""

    diagnosis: Array
    discovery: Array
    differential: Differential | None = None


class Learned(PhenotypeRanker, GeneRanker):
    """A score is a probability.

    For a disease it is that of being the next gene found, a softmax over the features; its known genes have 1.
    For a patient it is a mixture of that and of a diagnosis, the probability of being the gene of a known disease.
    For some genes to be like, it is a softmax over the lifts alone.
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
        return {"discovery": self.knowledge.discovery_weights}

    @property
    def missing_evidence(self) -> list[str]:
        return self.knowledge.missing_evidence

    @property
    def compares_terms(self) -> bool:
        """Whether it goes by a query's terms, and so has no use for its similarity."""
        return self.knowledge.terms is not None and self.knowledge.terms.decide_similarity

    def score_genes(self, queries: GeneQuery) -> Array:
        findings = self.findings(queries)
        return np.asarray(findings.diagnosis + findings.discovery)

    def describe(self, query: GeneQuery, genes: Array) -> dict[str, Array]:
        is_known = self.knowledge.associations[genes] @ self._own_phenotypes(query).toarray()[:, 0] > 0
        return {"finding": np.where(is_known, "diagnosis", "discovery")}

    def findings(self, queries: GeneQuery) -> Findings:
        """What the genes' scores are made of."""
        if isinstance(queries, PatientQuery):
            as_new_genes = self.as_new_genes(queries)
            differential = self.diagnosis.differential(queries, as_new_genes, self.settings["prior"])
            discovery = np.exp(as_new_genes, out=as_new_genes) * (1 - differential.known)
            has_signs = self.diagnosis.sign_counts(queries) > 0
            return Findings(
                self.diagnosis.by_gene(differential), unless_empty(discovery, has_signs[None, :]), differential
            )
        if isinstance(queries, LikenessQuery):
            return self._likeness(queries)
        logits, has_evidence = self.discovery.gene_logits(queries)
        is_known = (self.knowledge.associations @ self._own_phenotypes(queries)).astype(bool).toarray()
        logits[is_known] = IMPOSSIBLE
        has_evidence |= is_known.any(axis=0)
        discovery = unless_empty(
            np.where(is_known, 0, self.discovery.calibrated(softmax(logits))), has_evidence[None, :]
        )
        return Findings(is_known.astype(np.float32), discovery)

    def _likeness(self, queries: LikenessQuery) -> Findings:
        logits = sum((part for _, part in self.discovery.likeness(queries)), np.zeros(queries.genes.shape, np.float32))
        logits[queries.genes > 0] = IMPOSSIBLE
        has_evidence = (self.discovery.values.is_described | self.knowledge.has_disease) @ queries.genes
        return Findings(np.zeros_like(logits), unless_empty(softmax(logits), has_evidence[None, :]))

    def as_new_genes(self, patients: PatientQuery) -> Array:
        """n × q: the logarithm of each gene's probability, if the patient has a disease that is not known yet."""
        logits, _ = self.discovery.gene_logits(patients)
        logits -= logits.max(axis=0)
        logits -= np.log(np.exp(logits).sum(axis=0, dtype=float)).astype(logits.dtype)
        return logits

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
        findings, itself = self.findings(query), indicator([gene], len(knowledge.genes))
        diagnosis, discovery = float(findings.diagnosis[gene, 0]), float(findings.discovery[gene, 0])
        matching = self._matching(query, gene, findings.differential)
        credit = _summing_to(scaled(knowledge.associations, itself[:, 0], matching), diagnosis)
        neighbours = np.zeros(len(knowledge.genes))
        log_odds, resemblance = self.discovery.log_odds(query, gene), values.resemblance.of(query)
        in_favour = {}
        for lift, relation in values.relations.items():
            closeness = np.maximum(relation.carry(itself)[:, 0], 0)
            pairs = scaled(values.resemblance.shares, closeness, resemblance[lift.reach].toarray()[0])
            if log_odds.get(lift, 0) > 0 and pairs.sum():
                in_favour[lift] = pairs
        for lift, pairs in in_favour.items():
            carried = _summing_to(pairs, discovery * log_odds[lift] / sum(log_odds[one] for one in in_favour))
            credit = sp.csr_array(credit + carried)
            if lift.follows_interactions:
                neighbours += carried.sum(axis=1)
        share_known = diagnosis / (diagnosis + discovery)
        reasons = self._reasons(log_odds, 1 - share_known, gene, values.seeds(query))
        return Carriers(credit, neighbours, [Reason("its known diseases", share_known), *reasons])

    def _reasons(
        self, log_odds: dict[Feature, float], share: float, gene: int, seeds: dict[Reach, Array]
    ) -> list[Reason]:
        """One for each kind of evidence, the strongest first. The sizes of their shares sum to `share`."""
        by_kind: defaultdict[str, float] = defaultdict(float)
        for feature, part in log_odds.items():
            by_kind[feature.kind] += part
        scale = float(ratio(share, sum(map(abs, by_kind.values()))))
        reasons = []
        for kind, part in by_kind.items():
            evidence = self.discovery.values.evidence[kind]
            reaches = {feature.reach for feature in evidence.features if isinstance(feature, Lift)} or {Reach.NEAR}
            own_seeds = np.mean([seeds[reach][:, 0] for reach in reaches], axis=0)
            said = (evidence.explain(gene, own_seeds), evidence.clues(gene, own_seeds))
            reasons.append(Reason(kind, scale * part, *said))
        return sorted(reasons, key=lambda reason: -reason.share)

    def _matching(self, query: GeneQuery, gene: int, differential: Differential | None) -> Array:
        """m: how far each phenotype makes this gene a diagnosis."""
        if differential is None:
            return np.asarray(self._own_phenotypes(query).toarray()[:, 0])
        diseases = self.diagnosis.diseases
        pairs, by_disease = diseases.pairs_of(gene), np.zeros(diseases.size)
        entries = diseases.at_pairs(self.knowledge.associations)[pairs]
        by_disease[diseases.pair_diseases[pairs]] = ratio(differential.pairs[0, pairs], entries)
        return np.asarray(by_disease[diseases.of_phenotype])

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
    def diagnosis(self) -> Diagnosis:
        """The model of what a patient may have of that which is known."""
        if self.knowledge.terms is None:
            raise AnalysisError("Symptoms need HPO's annotations: run `kg load ontology`, then `kg load annotations`.")
        return Diagnosis(DiseaseTable(self.knowledge, self.knowledge.terms, self.knowledge.clinic()))


def _summing_to(matrix: Sparse, total: float) -> Sparse:
    return sp.csr_array(matrix * float(ratio(total, matrix.sum())))
