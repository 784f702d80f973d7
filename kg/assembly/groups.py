"""What follows from the hierarchy of diseases: their members, their known genes, and their leads from GWAS."""

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, pruned, row_indices, row_shares, scaled
from kg.analytics.enrichment.knowledge import Hierarchy
from kg.analytics.knowledge import Knowledge
from kg.analytics.memo import Arrays
from kg.assembly.associations import associations
from kg.assembly.diseases import diseases_of
from kg.store.catalog import Selection
from kg.store.snapshot import Snapshot

# A parent with more subtypes, such as "autosomal recessive disease", does not make them siblings.
LARGEST_FAMILY = 200


def hierarchy(snapshot: Snapshot, selection: Selection, genes: Array) -> Hierarchy:
    """With the leads, among the genes at these positions, that were published by the selection's date."""
    diseases, loci = diseases_of(snapshot), snapshot.loci()
    is_known = np.ones(len(loci["date"]), bool)
    if not selection.current and selection.release:
        is_known &= loci["date"] <= snapshot.catalog.release(selection.release).date
    if selection.loci_before:
        is_known &= loci["date"] < selection.loci_before
    pairs, shape = (loci["gene"][is_known], loci["disease"][is_known]), (snapshot.count("Gene"), len(diseases.ids))
    leads = sp.csr_array((np.ones(is_known.sum()), pairs), shape=shape)[genes]

    def numbers_of(phenotypes: list[str]) -> Array:
        position = snapshot.phenotypes.position
        return np.asarray(diseases.of_phenotype[[position[phenotype] for phenotype in phenotypes]])

    return Hierarchy(numbers_of, diseases.parents, diseases.above, leads)


def member_shares(snapshot: Snapshot, knowledge: Knowledge, numbers: Array) -> Sparse:
    """m × q: the phenotypes of these diseases. Their own entries have half of the weight, and their subtypes half."""

    def of_all() -> Sparse:
        diseases, position = diseases_of(snapshot), snapshot.phenotypes.position
        ranked = [position[phenotype] for phenotype in knowledge.phenotypes]
        own = diseases.entries[:, ranked]
        of_subtypes = sp.csr_array(diseases.members[:, ranked] - own)
        return row_shares(sp.csr_array(row_shares(own) + row_shares(of_subtypes)))

    return sp.csr_array(snapshot.keep(("member shares", knowledge.digest), of_all)[numbers].T)


def families(snapshot: Snapshot, phenotypes: Array) -> Arrays:
    """The fields of `Families`, for the phenotypes at these positions."""
    diseases = diseases_of(snapshot)
    members = scaled(diseases.members[:, phenotypes], diseases.subtypes <= LARGEST_FAMILY)
    return {"parents": diseases.parents[diseases.of_phenotype[phenotypes]], "members": pruned(members, 1)}


class KnownGenes:
    """The genes that have an association of any kind with a disease or a subtype, or else with a sibling."""

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        def export() -> Arrays:
            return {"genes": binary(sp.csr_array(associations(snapshot, selection, all_kinds=True).T))}

        self._diseases = diseases = diseases_of(snapshot)
        # From each disease to those of its parents that are families.
        self._families = snapshot.keep(
            "families", lambda: pruned(scaled(diseases.parents, columns=diseases.subtypes <= LARGEST_FAMILY), 1)
        )
        # All the graph's phenotypes × all its genes.
        self._genes_of: Sparse = snapshot.part(("genes of", selection.release, selection.current), export)["genes"]

    def of(self, numbers: Array) -> Sparse:
        """q × all the graph's genes: those known for each of these diseases."""
        return binary(sp.csr_array(self._diseases.members[numbers] @ self._genes_of))

    def of_siblings(self, numbers: Array) -> Sparse:
        """The same for their families, which they are part of."""
        return binary(sp.csr_array(self._families[numbers] @ self._diseases.members @ self._genes_of))

    def phenotypes(self, disease: int, of_siblings: bool = False) -> dict[int, list[int]]:
        """By gene, those of the disease's phenotypes that it is known for; or those of its family's."""
        wholes = row_indices(self._families, disease).tolist() if of_siblings else [disease]
        members = {member for whole in wholes for member in row_indices(self._diseases.members, whole).tolist()}
        found: dict[int, list[int]] = {}
        for phenotype in sorted(members):
            for gene in row_indices(self._genes_of, phenotype).tolist():
                found.setdefault(gene, []).append(phenotype)
        return found
