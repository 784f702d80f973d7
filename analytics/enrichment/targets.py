"""The diseases or functions that a gene set is tested against, each with its genes."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, compact, pruned, ratio, scaled, sparse, unit_rows, with_values
from kg.analytics.enrichment.knowledge import GroupedKnowledge
from kg.analytics.memo import Arrays

MOST_GENES = 1000  # a wider group, such as "hereditary disease", answers no one's question
MOST_PUBLICATIONS = 8
LEAST_AFFINITY = 2.0
PARTNER_AFFINITY = 200.0  # for a gene whose only partner has only it, and is a known gene
SHARED_LOCI_AFFINITY = 500.0  # for a lead of a disease that has just the same loci


@dataclass(frozen=True)
class Targets:
    """T of the hierarchy's diseases, the most specific first. The matrices are n × T."""

    numbers: Array  # in the hierarchy
    causes: Sparse  # 1 for a gene that is associated with it or with a subtype
    strengths: Sparse  # for those, and for the leads from GWAS: how much the gene tells of it
    own: Sparse  # 1 for those that it has itself, and not through a subtype
    above: Sparse  # T × T: from each to itself and to all that it is a subtype of
    below: Sparse  # the reverse
    sizes: Array  # T: its genes, of either kind
    is_annotated: Array  # n: whether a gene has more annotations than most

    @classmethod
    def of(cls, knowledge: GroupedKnowledge) -> "Targets":
        """All that could be found."""
        kept = knowledge.remember("targets", (knowledge.digest,), lambda: _targets(knowledge))
        return cls(**kept)


def related_genes(knowledge: GroupedKnowledge, targets: Targets) -> Sparse:
    """n × T: how well each of a target's other genes fits it, by the model, the network and shared loci."""

    def compute() -> Arrays:
        members = _members(knowledge)[:, targets.numbers]
        shares = compact(scaled(members, columns=ratio(1.0, members.sum(axis=0))))
        by_model = pruned(sp.csr_array(knowledge.affinities() @ shares), LEAST_AFFINITY)
        has = binary(targets.strengths)
        by_network = pruned(compact(PARTNER_AFFINITY * knowledge.network.normalised) @ compact(has), LEAST_AFFINITY)
        related = by_model + by_network + _by_shared_loci(knowledge, targets)
        return {"related": compact(pruned(sp.csr_array(related - related.multiply(compact(has))), LEAST_AFFINITY))}

    related: Sparse = knowledge.remember("enrichment", (knowledge.digest,), compute)["related"]
    return related


def _by_shared_loci(knowledge: GroupedKnowledge, targets: Targets) -> Sparse:
    """Common diseases that share many loci, as autoimmune ones do, tend to share the next."""
    hierarchy = knowledge.hierarchy
    leads = binary(sp.csr_array(hierarchy.leads @ hierarchy.above[:, targets.numbers]))
    vectors = unit_rows(sp.csr_array(leads.T))
    cosines = sp.csr_array(vectors @ vectors.T)
    return compact(sp.csr_array(SHARED_LOCI_AFFINITY * leads @ cosines.power(2)))


def _entries(knowledge: GroupedKnowledge) -> Sparse:
    """m × D: each phenotype's own disease."""
    numbers = knowledge.hierarchy.numbers_of(knowledge.phenotypes)
    return sparse(np.arange(len(numbers)), numbers, 1, (len(numbers), knowledge.hierarchy.above.shape[0]))


def _members(knowledge: GroupedKnowledge) -> Sparse:
    """m × D: the phenotypes at or below each disease."""
    return binary(sp.csr_array(_entries(knowledge) @ knowledge.hierarchy.above))


def _targets(knowledge: GroupedKnowledge) -> Arrays:
    hierarchy, entries, members = knowledge.hierarchy, _entries(knowledge), _members(knowledge)
    causes, publications = binary(knowledge.associations @ members), sp.csr_array(hierarchy.leads @ hierarchy.above)
    annotations = binary(knowledge.associations).sum(axis=1) + binary(hierarchy.leads).sum(axis=1)
    # A gene with many diseases tells less of each, and a lead tells more the more often it was found.
    specificity = np.sqrt(2 * (1 + np.median(annotations)) / (1 + annotations))
    leads = with_values(publications, np.sqrt(np.minimum(publications.data, MOST_PUBLICATIONS)))
    strengths = scaled(sp.csr_array(causes.maximum(leads)), specificity)
    sizes, member_counts = binary(strengths).sum(axis=0), members.sum(axis=0)
    is_named_by_data = (entries.sum(axis=0) > 0) | (hierarchy.leads.sum(axis=0) > 0)
    is_redundant = _repeat_a_child(hierarchy.parents, sizes, member_counts) & ~is_named_by_data
    is_tested = (sizes + member_counts > 0) & ((sizes <= MOST_GENES) | hierarchy.is_inherited_already) & ~is_redundant
    numbers = np.flatnonzero(is_tested)
    numbers = numbers[np.argsort(-hierarchy.above.sum(axis=1)[numbers], kind="stable")]
    own = binary(sp.csr_array(knowledge.associations @ entries + hierarchy.leads))
    return {
        "numbers": numbers,
        "causes": compact(causes[:, numbers]),
        "strengths": compact(strengths[:, numbers]),
        "own": compact(sp.csr_array(own.shape) if hierarchy.is_inherited_already else own)[:, numbers],
        "above": compact(hierarchy.above[numbers][:, numbers]),
        "below": compact(hierarchy.above[numbers][:, numbers].T.tocsr()),
        "sizes": sizes[numbers].astype(int),
        "is_annotated": annotations > np.median(annotations),
    }


def _repeat_a_child(parents: Sparse, sizes: Array, member_counts: Array) -> Array:
    """Which diseases have just the genes of one of their subtypes or, without genes, just its phenotypes."""
    child, parent = parents.nonzero()
    is_same = np.where(sizes[parent] > 0, sizes[child] == sizes[parent], member_counts[child] == member_counts[parent])
    return np.bincount(parent[is_same], minlength=len(sizes)) > 0
