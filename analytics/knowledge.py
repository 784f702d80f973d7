"""What every method may know: the three matrices of one release."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, binary, digest, max_product, padded, sparse
from kg.analytics.memo import Arrays, Memo, forgetful
from kg.analytics.network import Network
from kg.analytics.queries import DiseaseQuery, GeneQuery


@dataclass(frozen=True)
class Knowledge:
    """n genes and m phenotypes. When functions are ranked, they take the phenotypes' place."""

    genes: list[str]
    phenotypes: list[str]
    network: Network  # G, n × n
    similarity: Network  # P, m × m
    associations: Sparse  # A, n × m
    disease: Array  # m: twins share the position of the first of them
    similarity_cut: float = 0.5  # under which `guo` takes a similarity for noise
    memo: Memo = forgetful
    symbol_of: Callable[[str], str] = str  # a gene's symbol, by its id

    @cached_property
    def gene_position(self) -> dict[str, int]:
        """Each gene's row, by its id."""
        return {gene: position for position, gene in enumerate(self.genes)}

    @cached_property
    def phenotype_position(self) -> dict[str, int]:
        """Each phenotype's column, by its id."""
        return {phenotype: position for position, phenotype in enumerate(self.phenotypes)}

    @cached_property
    def genes_of(self) -> Sparse:
        """Aᵀ."""
        return sp.csr_array(self.associations.T)

    @cached_property
    def has_disease(self) -> Array:
        """For each gene, whether it has an association."""
        return np.diff(self.associations.indptr) > 0

    @cached_property
    def disease_genes(self) -> Array:
        """The r genes that have an association."""
        return np.flatnonzero(self.has_disease)

    @cached_property
    def twins(self) -> Sparse:
        """m × m: 1 between the phenotypes of one disease, and on the diagonal."""
        size = len(self.phenotypes)
        membership = sparse(np.arange(size), self.disease, 1, (size, size))
        return sp.csr_array(membership @ membership.T)

    @cached_property
    def digest(self) -> str:
        """A hash of all that is known."""
        return digest(*self.contents())

    def contents(self) -> list[object]:
        """All that is known, as matrices and hashes."""
        return [self.genes, self.phenotypes, self.network.digest, self.similarity.digest, self.associations]

    def symbol(self, gene: int) -> str:
        """What to call a gene in an explanation."""
        return self.symbol_of(self.genes[gene])

    def remember(self, name: str, inputs: tuple[Any, ...], compute: Callable[[], Arrays]) -> Arrays:
        """A set-up that depends only on `inputs`, from the memo if it is there."""
        return self.memo(f"{name}-{digest(*inputs)}", compute)

    def queries(self, phenotypes: Array) -> DiseaseQuery:
        """Known phenotypes as queries: their columns of P + I."""
        itself = sparse(phenotypes, np.arange(len(phenotypes)), 1, (len(self.phenotypes), len(phenotypes)))
        return DiseaseQuery(sp.csr_array(self.similarity.matrix[phenotypes].T + itself), itself)

    def group_queries(self, members: Sparse) -> DiseaseQuery:
        """Diseases made of these m × q shares of phenotypes. Each is as similar to one as its nearest member."""
        itself = binary(members)
        similarity = max_product(sp.csr_array(itself.T), self.similarity.matrix).T.maximum(itself)
        return DiseaseQuery(sp.csr_array(similarity), members)

    def with_phenotypes(self, ids: list[str], queries: GeneQuery, disease: Array) -> Self:
        """With phenotypes of a later release: they have no genes, and are joined only to the known ones."""
        links = queries.similarity
        similarity = sp.block_array([[self.similarity.matrix, links], [links.T, None]], format="csr")
        return replace(
            self,
            phenotypes=[*self.phenotypes, *ids],
            similarity=Network(sp.csr_array(similarity)),
            associations=padded(self.associations, columns=len(ids)),
            disease=disease,
        )

    def without(self, pairs: Sparse) -> Self:
        """With these associations hidden, for both twins of a disease. Its results are not worth keeping."""
        hidden = self.associations.multiply((pairs @ self.twins).astype(bool))
        return replace(self, associations=sp.csr_array(self.associations - hidden), memo=forgetful)
