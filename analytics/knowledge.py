"""What a method may know: the matrices of one release, and the queries put to them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import scipy.sparse as sp

from analytics.arrays import Array, Sparse, digest, padded, sparse
from analytics.network import Network

if TYPE_CHECKING:
    from analytics.evidence import Evidence

Arrays: TypeAlias = dict[str, Any]
# Takes a key that names a computation by the content of its inputs, and may return a kept result.
Memo: TypeAlias = Callable[[str, Callable[[], Arrays]], Arrays]


class AnalysisError(ValueError):
    """The data or the parameters do not allow what was asked."""


def forgetful(key: str, compute: Callable[[], Arrays]) -> Arrays:
    return compute()


@dataclass(frozen=True, eq=False)
class Queries:
    """q phenotypes to find genes for: known ones, diseases of a later release, or patients."""

    similarity: Sparse  # m × q: to each known phenotype, and 1 to itself
    own: Array  # q: the query's position among the known phenotypes, or -1
    present: "Sparse | None" = None  # terms × q
    excluded: "Sparse | None" = None
    of_patients: bool = False  # they may have a known disease, which a phenotype of a later release is not

    def __len__(self) -> int:
        return len(self.own)

    def __getitem__(self, block: Array) -> "Queries":
        present, excluded = (None if terms is None else terms[:, block] for terms in (self.present, self.excluded))
        return Queries(self.similarity[:, block], self.own[block], present, excluded, self.of_patients)


def joined(parts: list[Queries]) -> Queries:
    """One after the other. A part without terms gets empty columns of them."""
    height = max((part.present.shape[0] for part in parts if part.present is not None), default=0)
    terms = [sparse([], [], [], (height, len(part))) if part.present is None else part.present for part in parts]
    similarity = sp.csr_array(sp.hstack([part.similarity for part in parts]))
    return Queries(
        similarity, np.concatenate([part.own for part in parts]), sp.csr_array(sp.hstack(terms)) if height else None
    )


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
    evidence: "Evidence | None" = None

    @cached_property
    def gene_position(self) -> dict[str, int]:
        return {gene: position for position, gene in enumerate(self.genes)}

    @cached_property
    def phenotype_position(self) -> dict[str, int]:
        return {phenotype: position for position, phenotype in enumerate(self.phenotypes)}

    @cached_property
    def genes_of(self) -> Sparse:
        """Aᵀ."""
        return sp.csr_array(self.associations.T)

    @cached_property
    def disease_genes(self) -> Array:
        """The r genes that have an association."""
        return np.flatnonzero(np.diff(self.associations.indptr))

    @cached_property
    def twins(self) -> Sparse:
        """m × m: 1 between the phenotypes of one disease, and on the diagonal."""
        size = len(self.phenotypes)
        membership = sparse(np.arange(size), self.disease, 1, (size, size))
        return sp.csr_array(membership @ membership.T)

    @cached_property
    def digest(self) -> str:
        return digest(self.genes, self.phenotypes, self.network.digest, self.similarity.digest, self.associations)

    def remember(self, name: str, inputs: tuple[Any, ...], compute: Callable[[], Arrays]) -> Arrays:
        return self.memo(f"{name}-{digest(*inputs)}", compute)

    def queries(self, phenotypes: Array) -> Queries:
        """Known phenotypes as queries: their columns of P + I."""
        itself = sparse(phenotypes, np.arange(len(phenotypes)), 1, (len(self.phenotypes), len(phenotypes)))
        return Queries(sp.csr_array(self.similarity.matrix[phenotypes].T + itself), np.asarray(phenotypes))

    def with_phenotypes(self, ids: list[str], queries: Queries, disease: Array) -> "Knowledge":
        """With phenotypes of a later release: they have no genes, and are joined only to the known ones."""
        links = queries.similarity
        similarity = sp.block_array([[self.similarity.matrix, links], [links.T, None]], format="csr")
        return replace(
            self,
            phenotypes=[*self.phenotypes, *ids],
            similarity=Network(sp.csr_array(similarity)),
            associations=padded(self.associations, columns=len(ids)),
            disease=disease,
            evidence=self.evidence and replace(self.evidence, later=queries),
        )

    def without(self, pairs: Sparse) -> "Knowledge":
        """With these associations hidden, for both twins of a disease. Its results are not worth keeping."""
        hidden = self.associations.multiply((pairs @ self.twins).astype(bool))
        return replace(self, associations=sp.csr_array(self.associations - hidden), memo=forgetful)
