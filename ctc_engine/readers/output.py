"""Where the days go as they are read. How many have data is known only at the end."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO

import numpy as np


def to_memory(blocks: Iterable[np.ndarray], most_days: int, points: int) -> np.ndarray:
    values, days = np.empty((most_days, points), np.float32), 0
    for block in blocks:
        values[days : days + len(block)] = block
        days += len(block)
    return values[:days]


def to_file(blocks: Iterable[np.ndarray], path: Path, points: int) -> np.ndarray:
    """Write a `.npy` file, and map it read-only. A failure leaves no file."""
    try:
        with path.open("wb") as stream:
            _write_header(stream, 0, points)
            days = _write_behind(stream, blocks)
            # NumPy pads the header so that the first dimension can grow in place.
            stream.seek(0)
            _write_header(stream, days, points)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return np.load(path, mmap_mode="r")


def _write_behind(stream: BinaryIO, blocks: Iterable[np.ndarray]) -> int:
    """Write each block while the next is read, as the two take about as long. Gives the number of days."""
    days = 0
    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(stream.write, b"")
        for block in filter(len, blocks):
            writing.result()
            writing = writer.submit(stream.write, block.data)
            days += len(block)
        writing.result()
    return days


def _write_header(stream: BinaryIO, days: int, points: int) -> None:
    header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": (days, points)}
    np.lib.format.write_array_header_1_0(stream, header)
