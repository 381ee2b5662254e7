"""Timing, peak memory and printed tables."""

import multiprocessing
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

R = TypeVar("R")


def timed(work: Callable[..., R], *args: Any) -> tuple[R, float]:
    start = time.perf_counter()
    return work(*args), time.perf_counter() - start


def quickest(work: Callable[[], R], tries: int = 3) -> tuple[R, float]:
    return min((timed(work) for _ in range(tries)), key=lambda attempt: attempt[1])


def alone(work: Callable[..., R], *args: Any) -> tuple[R, int]:
    """Run in a fresh process, and give its peak resident memory in bytes too. Linux only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *args).result()


def _with_peak(work: Callable[..., R], *args: Any) -> tuple[R, int]:
    return work(*args), peak_bytes()


def peak_bytes() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row at a time."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:,.0f}" if isinstance(cell, float) and cell >= 100 else cell for cell in row)
        print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)
