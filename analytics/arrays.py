"""Array types, and the sparse operations that several methods share."""

import hashlib
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, Generic, TypeAlias, TypeVar, cast

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = "sp.csr_array[Any, tuple[int, int]]"

# Wide enough to repay each step of SciPy's sparse product, and narrow enough to stay in the processor's cache.
BLOCK = 96
THREADS = min(os.cpu_count() or 1, 8)

# Given the results of `in_blocks` and their number, it passes them on, and may show how far they have got.
follow_blocks: ContextVar[Callable[[Iterator[Any], int], Iterator[Any]]] = ContextVar(
    "follow_blocks", default=lambda results, count: results
)
_thread = threading.local()
_blas_limited = threading.Lock()


def sparse(rows: Any, columns: Any, values: Any, shape: tuple[int, int]) -> Sparse:
    """A matrix with the largest of the values given for each cell."""
    rows, columns = np.asarray(rows, dtype=np.int32), np.asarray(columns, dtype=np.int32)
    values = np.broadcast_to(np.asarray(values, dtype=float), rows.shape)
    matrix = sp.csr_array((values, (rows, columns)), shape=shape)
    if matrix.nnz < len(rows):  # SciPy summed the repeats
        cells = rows.astype(np.int64) * shape[1] + columns
        order = np.argsort(cells)
        matrix.data = np.maximum.reduceat(values[order], np.flatnonzero(np.diff(cells[order], prepend=-1)))
    return matrix


def undirected(first: Array, second: Array, weights: Array, size: int) -> Sparse:
    """A symmetric matrix without self-loops, in which a repeated edge counts once."""
    kept = (first != second) & (weights > 0)
    upper = sparse(np.minimum(first, second)[kept], np.maximum(first, second)[kept], weights[kept], (size, size))
    return sp.csr_array(upper + upper.T)


def indicator(members: Any, size: int) -> Array:
    """A size × len(members) matrix whose column k is 1 at `members[k]`."""
    columns = np.zeros((size, len(members)))
    columns[members, np.arange(len(members))] = 1
    return columns


def ratio(top: Any, bottom: Any) -> Array:
    """top / bottom, and 0 where bottom is."""
    result = np.zeros(
        np.broadcast_shapes(np.shape(top), np.shape(bottom)), dtype=np.result_type(top, bottom, np.float32)
    )
    return np.asarray(np.divide(top, bottom, out=result, where=bottom != 0))


def softmax(logits: Array) -> Array:
    """The probabilities that each column of logits stands for."""
    probabilities = np.exp(logits - logits.max(axis=0))
    probabilities /= probabilities.sum(axis=0, dtype=float).astype(probabilities.dtype)
    return np.asarray(probabilities)


def column_dots(first: Array, second: Array) -> Array:
    """The dot product of each pair of columns."""
    return np.asarray(np.einsum("ij,ij->j", first, second))


def spreads(sums: Array, squares: Array, count: int | Array) -> Array:
    """The norms of centred vectors, from their sums and sums of squares. A constant one gets 0, not rounding noise."""
    variances = squares - sums**2 / count
    return np.asarray(np.sqrt(np.where(variances > 1e-12 * squares, variances, 0)))


def scaled(matrix: Sparse, rows: Array | None = None, columns: Array | None = None) -> Sparse:
    """With each row, and each column, multiplied by its own number."""
    values = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    return with_values(matrix, values if columns is None else values * columns[matrix.indices])


def with_values(matrix: Sparse, values: Array) -> Sparse:
    """The same cells with other values."""
    # SciPy sorts indices in place when it needs to, which would scramble another matrix that shares them.
    return sp.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape, copy=not matrix.has_sorted_indices)


def padded(matrix: Sparse, rows: int = 0, columns: int = 0) -> Sparse:
    """With this many more empty rows and columns."""
    shape = matrix.shape[0] + rows, matrix.shape[1] + columns
    return sp.csr_array((matrix.data, matrix.indices, np.pad(matrix.indptr, (0, rows), mode="edge")), shape=shape)


def max_product(left: Sparse, right: Sparse) -> Sparse:
    """The matrix product with a maximum in place of the sum."""
    entries = left.tocoo()
    counts = np.diff(right.indptr)[entries.col]
    at = np.repeat(right.indptr[entries.col] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    values = np.repeat(entries.data, counts) * right.data[at]
    return sparse(np.repeat(entries.row, counts), right.indices[at], values, (left.shape[0], right.shape[1]))


def largest_in_rows(dense: Array, count: int) -> Sparse:
    """Only the `count` largest positive entries of each row."""
    count = min(count, dense.shape[1])
    columns = np.argpartition(dense, -count, axis=1)[:, -count:]
    values = np.take_along_axis(dense, columns, axis=1)
    rows = np.broadcast_to(np.arange(len(dense))[:, None], columns.shape)
    return sparse(rows[values > 0], columns[values > 0], values[values > 0], (len(dense), dense.shape[1]))


def in_blocks(work: Callable[[Array], T], items: int | Array, size: int = BLOCK) -> Iterator[T]:
    """`work` on each block of `items` (or of a range), in order, on several threads, and only a little ahead.

    Within such work it stays on the one thread, or threads and memory would multiply.
    """
    everything = np.arange(items) if isinstance(items, int) else items
    blocks = [everything[start : start + size] for start in range(0, len(everything), size)]
    if len(blocks) <= 1 or getattr(_thread, "is_worker", False):
        return map(work, blocks)
    return follow_blocks.get()(_on_threads(work, blocks), len(blocks))


def _on_threads(work: Callable[[Array], T], blocks: list[Array]) -> Iterator[T]:
    with (
        _one_blas_thread(),
        ThreadPoolExecutor(THREADS, initializer=lambda: setattr(_thread, "is_worker", True)) as pool,
    ):
        pending: deque[Future[T]] = deque()
        for block in blocks:
            pending.append(pool.submit(work, block))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """BLAS's own threads spin while they wait, which takes the cores from ours. The limit is the whole process's."""
    with ExitStack() as stack:
        if _blas_limited.acquire(blocking=False):
            stack.callback(_blas_limited.release)
            stack.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        yield


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class once(Generic[T]):
    """A cached property for set-up that blocks share. From Python 3.12, `cached_property` lets each thread compute."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        state, name = vars(instance), self._compute.__name__
        with state.setdefault(f"{name} lock", threading.Lock()):
            if name not in state:
                # The other workers are waiting, so the set-up may have threads of its own.
                was_worker, _thread.is_worker = getattr(_thread, "is_worker", False), False
                try:
                    state[name] = self._compute(instance)
                finally:
                    _thread.is_worker = was_worker
        return cast(T, state[name])


def digest(*parts: Any) -> str:
    """A hash of the content of matrices, arrays and plain values."""
    state = hashlib.sha256()
    for part in parts:
        pieces = (part.shape, part.indptr, part.indices, part.data) if isinstance(part, sp.csr_array) else (part,)
        for piece in pieces:
            is_array = isinstance(piece, np.ndarray)
            state.update(repr((piece.dtype, piece.shape) if is_array else piece).encode())
            state.update(np.ascontiguousarray(piece).tobytes() if is_array else b"")
    return state.hexdigest()[:32]


def binary(matrix: Sparse) -> Sparse:
    """With 1 in each cell that is stored."""
    return with_values(matrix, np.ones(matrix.nnz))


def unit_rows(matrix: Sparse) -> Sparse:
    """With each row scaled to the length 1, so that products of rows are cosines."""
    return scaled(matrix, ratio(1.0, np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))))


def row_indices(matrix: Sparse, row: int) -> Array:
    """The columns that one row has. Indexing the matrix would take fifty times as long."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def pruned(matrix: Sparse, least: float) -> Sparse:
    """Without the entries that are smaller than `least`."""
    kept = with_values(matrix, matrix.data * (matrix.data >= least)).copy()
    kept.eliminate_zeros()
    return kept


def compact(matrix: Sparse) -> Sparse:
    """In single precision, with 32-bit indices."""
    parts = matrix.data.astype(np.float32), matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sp.csr_array(parts, shape=matrix.shape)


def row_shares(matrix: Sparse) -> Sparse:
    """With each row scaled to the sum 1."""
    return scaled(matrix, ratio(np.float32(1), matrix.sum(axis=1)))
