"""All cores, and the same bits on any number of them.

BLAS rounds differently as its thread count changes, and one changed bit can change a tree. So BLAS is
held to one thread, and work is cut into pieces that depend on the data's shape alone.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import current_thread
from typing import TypeVar

import numba
import scipy.linalg  # noqa: F401  Loads the BLAS that kernels call, so that it too can be held.
from threadpoolctl import ThreadpoolController

from ctc_engine import progress

T = TypeVar("T")
R = TypeVar("R")

kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
"""Compiles a function once for each machine. Sums may be vectorised; NaN keeps its meaning."""

reproducible = ThreadpoolController().wrap(limits=1, user_api="blas")
"""Decorates each entry point of the engine."""

_POOL = "ctc-engine"


def threads() -> int:
    return int(os.environ.get("CTC_THREADS") or vars(numba.config)["NUMBA_DEFAULT_NUM_THREADS"])


@cache
def _pool(size: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process, because a fork does not copy threads."""
    return ThreadPoolExecutor(size, _POOL)


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`work` of each item, in order, advancing the current stage."""
    if len(items) < 2 or current_thread().name.startswith(_POOL):
        return [work(item) for item in items]
    results = _pool(threads(), os.getpid()).map(work, items)
    return [next(results) for _ in progress.counted(items)]


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
