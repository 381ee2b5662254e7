"""All cores, and the same bits on any number of them.

BLAS rounds differently as its thread count changes, and one changed bit can change a tree. So BLAS is
held to one thread, and work is cut into pieces that depend on the data's shape alone.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from functools import wraps
from typing import ParamSpec, TypeVar

import numba
import scipy.linalg  # noqa: F401  Loads the BLAS that kernels call, so that it too can be held.
from threadpoolctl import ThreadpoolController

from ctc_engine import progress, threads

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
"""Compiles a function once for each machine. Sums may be vectorised; NaN keeps its meaning."""

_libraries = ThreadpoolController()


def reproducible(entry: Callable[P, R]) -> Callable[P, R]:
    """Decorates each entry point of the engine."""

    @wraps(entry)
    def held(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            with _libraries.limit(limits=1, user_api="blas"):
                return entry(*args, **kwargs)
        except SystemError as error:
            # That is how numba reports a Ctrl-C that came while a kernel ran.
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            if isinstance(cause, KeyboardInterrupt | SystemExit):
                raise cause from None
            raise

    return held


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`work` of each item, in order, advancing the current stage."""
    if len(items) < 2 or threads.in_pool():
        return [work(item) for item in until_abandoned(items)]
    with closing(threads.ahead(work, items, len(items))) as results:
        return [next(results) for _ in progress.counted(items)]


def until_abandoned(items: Iterable[T]) -> Iterator[T]:
    """Ctrl-C reaches only the main thread, which waits for the others. Their long loops go through this."""
    for item in items:
        if threads.is_abandoned():
            raise CancelledError
        yield item


def stints(steps: int, cost: int) -> Iterator[slice]:
    """A kernel cannot be interrupted, so it takes a few steps at a time. Each costs so many products."""
    return until_abandoned(blocks(steps, 2**31 // max(cost, 1) + 1))


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
