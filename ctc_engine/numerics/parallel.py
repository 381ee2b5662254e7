"""All cores, and the same bits on any number of them.

BLAS rounds differently as its thread count changes, and one changed bit can change a tree. So BLAS is
held to one thread, and work is cut into pieces that depend on the data's shape alone.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numba
import scipy.linalg  # noqa: F401  Loads the BLAS that kernels call, so that it too can be held.
from threadpoolctl import ThreadpoolController

from ctc_engine import progress
from ctc_engine.numerics import threads

T = TypeVar("T")
R = TypeVar("R")

kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
"""Compiles a function once for each machine. Sums may be vectorised; NaN keeps its meaning."""

reproducible = ThreadpoolController().wrap(limits=1, user_api="blas")
"""Decorates each entry point of the engine."""


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`work` of each item, in order, advancing the current stage."""
    if len(items) < 2 or threads.in_pool():
        return [work(item) for item in items]
    results = threads.pool().map(work, items)
    return [next(results) for _ in progress.counted(items)]


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
