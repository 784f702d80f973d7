"""Made-up evidence and weights, for the fitted models."""

from dataclasses import fields

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import sparse
from kg.analytics.enrichment.knowledge import FullGroupedKnowledge, GroupedKnowledge, Hierarchy
from kg.analytics.evidence import KINDS
from kg.analytics.evidence.facts import NamedSets, Papers, Profile
from kg.analytics.models.clinic import ClinicalKnowledge, SolvedCases
from kg.analytics.models.knowledge import FullKnowledge, PhenotypeTerms
from kg.analytics.models.weights import DiscoveryWeights, features_of
from kg.analytics.terms import Annotations, ancestors
from kg.assembly.weights import shipped_diagnosis

from .graphs import weights

SIGNS = 40  # the three terms after them are the modes of inheritance


class Facts:
    """Random ones, or with `bare` none but the genes' own properties."""

    def __init__(self, size, bare=False):
        self.size, self.bare, self.has_families = size, bare, not bare

    def property(self, name):
        values = {"type": ["protein-coding"] * 8 + ["other"], "chromosome": ["1", "2", "3", "4", "X"]}[name]
        return [values[gene % len(values)] for gene in range(self.size)]

    def profile(self, name):
        values = np.random.default_rng(len(name)).random((self.size, 4), np.float32)
        return None if self.bare else Profile(values.round() if name == "mouse" else values, list("abcd"))

    def sets(self, *kinds):
        members = sp.csr_array(np.random.default_rng(len(kinds)).random((self.size, 9)) < 0.2, dtype=float)
        names = [f"set {number}" for number in range(9)]
        return None if self.bare else NamedSets(members, names, names)

    def papers(self):
        return None if self.bare else Papers(self.sets("a", "b", "c").members, np.arange(9) * 10**6)

    def name_of(self, function):
        return function


def terms_of(size, seed=0):
    """Signs in a tree, with frequencies or without."""
    random = np.random.default_rng(seed)
    signs = weights(random, (size, SIGNS), 0.2) * random.choice([1, -1], (size, SIGNS), p=[0.7, 0.3])
    direct = sp.csr_array(np.pad(np.where(signs < 0, -1, signs), ((0, 0), (0, 3))))
    children = np.arange(5, SIGNS)
    closure = ancestors(sparse(children, children // 3 - 1, 1, (SIGNS + 3, SIGNS + 3)))
    mode_of_term = sparse(SIGNS + np.arange(3), np.arange(3), 1, (SIGNS + 3, 3))
    return PhenotypeTerms(Annotations(direct, closure), mode_of_term, random.random((size, 3)) < 0.3)


def term_rows(*lists):
    """A row for each list of terms."""
    return sp.csr_array(
        np.array([np.isin(np.arange(SIGNS + 3), terms) for terms in lists], float).reshape(-1, SIGNS + 3)
    )


def solved_cases(*cases):
    """From (gene, phenotype or -1, terms)."""
    genes, phenotypes = (np.array([case[side] for case in cases], int) for side in (0, 1))
    names = np.array([f"case {number}" for number in range(len(cases))], str)
    diagnoses = np.array([f"p{phenotype}" if phenotype >= 0 else "" for phenotype in phenotypes], str)
    gene_ids = np.array([f"g{gene}" for gene in genes], str)
    return SolvedCases(names, names, diagnoses, gene_ids, phenotypes, genes, term_rows(*(case[2] for case in cases)))


def clinic_of(knowledge, **changes):
    """Phenotypes come in families of five, and are subtypes of their family's first. No term states an onset."""
    random, size = np.random.default_rng(2), len(knowledge.phenotypes)
    phenotypes = np.arange(size)
    parts = {
        "families": sparse(phenotypes, phenotypes // 5, 1, (size, size // 5 + 1)),
        "wider_forms": sparse(phenotypes, phenotypes // 5 * 5, 1, (size, size)),
        "onset_of_term": sp.csr_array((SIGNS + 3, 4)),
        "onsets": random.random((size, 4)).round(),
        "is_x_recessive": random.random(size) < 0.2,
        "is_omim": random.random(size) < 0.7,
        "synonyms": random.integers(0, 9, size),
        "recency": random.random(size),
        "contributing": sp.csr_array(knowledge.associations.shape),
        "cases": solved_cases(),
        "weights": shipped_diagnosis(),
    }
    return ClinicalKnowledge(**parts | changes)


def random_weights(kinds=KINDS):
    random, features = np.random.default_rng(0), features_of(kinds)
    genes = {feature: tuple(random.random(2)) for feature in features}
    return DiscoveryWeights("2000", 0, False, genes, {one: 0.5 for one in features if one.is_for_gene_sets})


def with_evidence(knowledge, bare=False, discovery_weights=None):
    facts = Facts(len(knowledge.genes), bare)
    return FullKnowledge(
        **{field.name: getattr(knowledge, field.name) for field in fields(knowledge)},
        evidence={name: data for name, kind in KINDS.items() if (data := kind.prepare(facts)) is not None},
        terms=None if bare else terms_of(len(knowledge.phenotypes)),
        discovery_weights=discovery_weights or random_weights(),
        clinic=lambda: clinic_of(knowledge),
    )


def with_hierarchy(knowledge, parents=None, leads=None):
    """Each phenotype is the disease of its own number, and `parents` may have more. By default there are no groups."""
    parents = sparse([], [], [], (len(knowledge.phenotypes),) * 2) if parents is None else parents
    leads = sparse([], [], [], (len(knowledge.genes), parents.shape[0])) if leads is None else leads
    hierarchy = Hierarchy(lambda ids: np.arange(len(ids)), parents, ancestors(parents), leads)
    grouped = FullGroupedKnowledge if isinstance(knowledge, FullKnowledge) else GroupedKnowledge
    return grouped(**{field.name: getattr(knowledge, field.name) for field in fields(knowledge)}, hierarchy=hierarchy)


def suited(method, knowledge, bare=False):
    """The knowledge in the type that the method asks for."""
    if isinstance(knowledge, method.knowledge_type):
        return knowledge
    full = with_evidence(knowledge, bare)
    return full if isinstance(full, method.knowledge_type) else with_hierarchy(full)
