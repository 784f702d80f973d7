"""From a snapshot to what questions about patients need."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, pruned, scaled, sparse
from kg.analytics.memo import Arrays
from kg.analytics.models.clinic import ClinicalKnowledge, SolvedCases
from kg.analytics.terms import with_frequencies
from kg.assembly import terms
from kg.assembly.associations import are_held
from kg.assembly.diseases import diseases_of
from kg.assembly.groups import LARGEST_FAMILY
from kg.assembly.weights import diagnosis_weights
from kg.loaders.association_kinds import CONTRIBUTING_KINDS
from kg.loaders.inputs.patients import ONSETS
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

X_RECESSIVE, X_DOMINANT = "HP:0001419", "HP:0001423"
# OMIM has numbered its entries in order since 1994: from 600000 on, and on chromosome X from 300000 on.
NUMBERED_IN_ORDER = ((600_000, 621_000, 700_000), (300_000, 301_150, 301_200))  # the first, that of 2025, the end


def clinical_knowledge(snapshot: Snapshot, selection: Selection, genes: Array, phenotypes: Array) -> ClinicalKnowledge:
    """For the genes and phenotypes at these positions. The selection must have annotations."""
    key = (
        "clinic",
        selection.release,
        selection.current,
        selection.all_kinds,
        selection.networks,
        selection.similarity,
    )

    def export() -> Arrays:
        diseases = diseases_of(snapshot)
        ids = [snapshot.nodes("Phenotype")["id"][phenotype] for phenotype in phenotypes.tolist()]
        return {
            **_families(snapshot, phenotypes),
            **_course(snapshot, selection, phenotypes),
            "is_omim": np.array([one.startswith("OMIM:") for one in ids], bool),
            "synonyms": diseases.synonym_counts[diseases.of_phenotype[phenotypes]],
            "recency": np.array([_recency(one) for one in ids]),
            "contributing": _contributing(snapshot, selection)[genes][:, phenotypes],
        }

    return ClinicalKnowledge(
        **snapshot.part(key, export),
        cases=SolvedCases(**snapshot.part((key, "cases"), lambda: _cases(snapshot, genes, phenotypes))),
        weights=diagnosis_weights(snapshot.catalog),
        # What is derived from solved cases goes when the graph changes, so that deleted ones leave no trace.
        memo=lambda name, compute: snapshot.part((key, name), compute),
    )


def _families(snapshot: Snapshot, phenotypes: Array) -> Arrays:
    diseases = diseases_of(snapshot)
    numbers, is_narrow = diseases.of_phenotype[phenotypes], diseases.subtypes <= LARGEST_FAMILY
    parents, above = (
        pruned(scaled(links[numbers], columns=is_narrow), 1) for links in (diseases.parents, diseases.above)
    )
    return {"families": parents[:, np.unique(parents.indices)], "wider_forms": above[:, numbers]}


def _course(snapshot: Snapshot, selection: Selection, phenotypes: Array) -> Arrays:
    release = snapshot.catalog.annotations_as_of(selection.release)
    assert release
    assert release.ontology
    closure = terms.closure(snapshot, release.ontology)

    def picking(ids: list[str]) -> Sparse:
        """terms × ids."""
        known = [(snapshot.terms.position[one], at) for at, one in enumerate(ids) if one in snapshot.terms.position]
        return sparse([term for term, _ in known], [at for _, at in known], 1, (closure.shape[0], len(ids)))

    stages = picking(list(ONSETS))
    within, spanning = closure @ stages, closure.T @ stages  # "Adult onset" spans three stages
    is_onset = spanning.sum(axis=1) < stages.nnz
    onset_of_term = pruned(binary(sp.csr_array(within + sp.diags_array(is_onset.astype(float)) @ spanning)), 1)
    onset_of_term = scaled(onset_of_term, 1 / np.maximum(onset_of_term.sum(axis=1), 1))
    modes = binary(snapshot.annotations(release.name, "I")[phenotypes]) @ picking([X_RECESSIVE, X_DOMINANT])
    is_recessive, is_dominant = modes.toarray().T > 0
    return {
        "onset_of_term": onset_of_term,
        "onsets": (with_frequencies(snapshot.annotations(release.name, "C")[phenotypes]) @ onset_of_term).toarray(),
        "is_x_recessive": is_recessive & ~is_dominant,
    }


def _recency(phenotype: str) -> float:
    number = int(phenotype[5:]) if phenotype.startswith("OMIM:") and phenotype[5:].isdecimal() else 0
    shares = ((number - first) / (recent - first) for first, recent, end in NUMBERED_IN_ORDER if first <= number < end)
    return min(next(shares, 0.0), 1.0)


def _contributing(snapshot: Snapshot, selection: Selection) -> Sparse:
    """All genes × all phenotypes: modifiers and susceptibility genes, unless a source calls them causes."""
    stored, diseases, held = snapshot.associations(), diseases_of(snapshot), are_held(snapshot, selection)
    pairs = stored["gene"].astype(np.int64) * len(diseases.ids) + diseases.of_phenotype[stored["phenotype"]]
    causes = pairs[held & np.isin(stored["kind"], ["established"])]
    kept = held & np.isin(stored["kind"], CONTRIBUTING_KINDS) & ~np.isin(pairs, causes)
    return sparse(
        stored["gene"][kept], stored["phenotype"][kept], 1, (snapshot.count("Gene"), snapshot.count("Phenotype"))
    )


def _cases(snapshot: Snapshot, genes: Array, phenotypes: Array) -> Arrays:
    """A case that two sources hold counts once."""
    stored, diseases = snapshot.cases(), diseases_of(snapshot)
    gene_ids, position = snapshot.nodes("Gene")["id"], snapshot.phenotypes.position
    ranked_gene = {gene_ids[gene]: at for at, gene in enumerate(genes.tolist())}
    ranked_twin = {disease: at for at, disease in enumerate(diseases.of_phenotype[phenotypes].tolist())}
    signs = np.split(stored["terms"].indices, stored["terms"].indptr[1:-1])
    identities = zip(stored["id"], stored["gene"], (terms.tobytes() for terms in signs), strict=False)
    kept = sorted(
        {
            identity: at
            for at, identity in enumerate(identities)
            if identity[2] and (stored["gene"][at] or stored["phenotype"][at])
        }.values()
    )
    names, papers, own_genes, diagnoses = (
        [stored[name][at] for at in kept] for name in ("id", "paper", "gene", "phenotype")
    )
    return {
        "names": np.array(names, str),
        "papers": np.array(papers, str),
        "diagnoses": np.array(diagnoses, str),
        "gene_ids": np.array(own_genes, str),
        "phenotypes": np.array(
            [ranked_twin.get(diseases.of_phenotype[position[one]], -1) if one in position else -1 for one in diagnoses],
            int,
        ),
        "genes": np.array([ranked_gene.get(gene, -1) for gene in own_genes], int),
        "terms": stored["terms"][np.array(kept, int)],
    }
