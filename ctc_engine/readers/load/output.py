"""Where the days go as they are read. How many have data is known only at the end."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

import numpy as np


def to_memory(blocks: Iterable[np.ndarray], most_days: int, points: int) -> np.ndarray:
    values = np.empty((most_days, points), np.float32)
    # The first touch of new memory can take longer than the reading, above all in a virtual machine.
    days = _write_behind(lambda first, block: np.copyto(values[first:][: len(block)], block), blocks, 2)
    return values[:days]


def to_file(blocks: Iterable[np.ndarray], path: Path, points: int) -> np.ndarray:
    """Write a `.npy` file, and map it read-only. A failure leaves no file."""
    try:
        with path.open("wb") as stream:
            _write_header(stream, 0, points)
            days = _write_behind(lambda _, block: stream.write(block.data), blocks, 1)
            # NumPy pads the header so that the first dimension can grow in place.
            stream.seek(0)
            _write_header(stream, days, points)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return np.load(path, mmap_mode="r")


def _write_behind(
    write: Callable[[int, np.ndarray], object], blocks: Iterable[np.ndarray], threads: int
) -> int:
    """Call `write(first_day, block)` while the next blocks are read. Gives the number of days."""
    days, writing = 0, deque[Future[object]]()
    with ThreadPoolExecutor(threads) as writers:
        for block in filter(len, blocks):
            if len(writing) > threads:
                writing.popleft().result()
            writing.append(writers.submit(write, days, block))
            days += len(block)
        for one in writing:
            one.result()
    return days


def _write_header(stream: BinaryIO, days: int, points: int) -> None:
    header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": (days, points)}
    np.lib.format.write_array_header_1_0(stream, header)
