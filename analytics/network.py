"""An undirected network, and propagation over it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from kg.analytics.arrays import Array, Sparse, column_dots, digest, ratio, scaled

MAX_STEPS = 10_000


@dataclass(frozen=True)
class Accuracy:
    """How exactly a propagation is solved."""

    dtype: Any
    tolerance: float  # of the residual, relative to the right-hand side


EXACT = Accuracy(np.float64, 1e-9)
BULK = Accuracy(np.float32, 1e-6)  # thousands of queries at once, at under half the cost
ROUGH = Accuracy(np.float32, 1e-3)  # random draws, whose own noise is larger


class Network:
    """A symmetric weighted matrix with a zero diagonal."""

    def __init__(self, matrix: Sparse) -> None:
        self.matrix = matrix
        self.size = matrix.shape[0]
        self._systems: dict[tuple[float, Any], Sparse] = {}

    @cached_property
    def strength(self) -> Array:
        """The sum of each node's weights."""
        return np.asarray(self.matrix.sum(axis=1))

    @cached_property
    def degree(self) -> Array:
        """The number of each node's edges."""
        return np.diff(self.matrix.indptr)

    @cached_property
    def digest(self) -> str:
        """A hash of the edges."""
        return digest(self.matrix)

    @cached_property
    def normalised(self) -> Sparse:
        """D^-1/2 X D^-1/2. A node without edges has a zero row."""
        scale = ratio(1.0, np.sqrt(self.strength))
        return scaled(self.matrix, scale, scale)

    def propagate(self, seeds: Array, alpha: float, accuracy: Accuracy = EXACT) -> Array:
        """(1-α)(I - αX̄)⁻¹ seeds, for size × q seeds (Zhou et al. 2004).

        The system is positive definite, so conjugate gradients solve it, in a third of a power iteration's steps or
        fewer. All columns take their steps together, which makes each step one sparse-dense product.
        """
        system, tiny = self._system(alpha, accuracy.dtype), np.finfo(accuracy.dtype).tiny
        residual = np.multiply(seeds[self._order], 1 - alpha, dtype=accuracy.dtype, order="C", casting="same_kind")
        # On a small network, NumPy's overhead for each call counts, and it is less for a plain vector.
        residual, dots = (residual[:, 0], np.vecdot) if seeds.shape[1] == 1 else (residual, column_dots)
        solution, direction, scratch = np.zeros_like(residual), residual.copy(), np.empty_like(residual)
        error = dots(residual, residual)
        target = error * accuracy.tolerance**2
        for _ in range(MAX_STEPS):
            going = error > target  # a finished column stands still
            if not going.any():
                break
            image = system @ direction
            step = error * going / (dots(direction, image) + tiny)
            solution += np.multiply(direction, step, out=scratch)
            residual -= np.multiply(image, step, out=image)
            previous, error = error, dots(residual, residual)
            direction *= error * going / (previous + tiny)
            direction += residual
        return np.asarray(solution[self._place].reshape(seeds.shape))

    @cached_property
    def _order(self) -> Array:
        """By degree. Rows of equal length in a run let the processor foresee their ends, and hubs share its cache."""
        return np.argsort(self.degree, kind="stable")

    @cached_property
    def _place(self) -> Array:
        return np.argsort(self._order).astype(np.int32)

    def _system(self, alpha: float, dtype: Any) -> Sparse:
        """I - αX̄, in `_order`. Each is as large as the network, so only the last few are kept."""
        if (system := self._systems.get((alpha, dtype))) is None:
            rows = sp.csr_array(sp.eye_array(self.size, format="csr") - alpha * self.normalised, dtype=dtype)[
                self._order
            ]
            system = sp.csr_array((rows.data, self._place[rows.indices], rows.indptr), shape=rows.shape)
            self._systems = {**dict(list(self._systems.items())[-2:]), (alpha, dtype): system}
        return system
