"""Where the days go as they are read. How many have data is known only at the end."""

from collections.abc import Iterable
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
            days = sum(stream.write(block.data) for block in blocks if len(block)) // (4 * points)
            # NumPy pads the header so that the first dimension can grow in place.
            stream.seek(0)
            _write_header(stream, days, points)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return np.load(path, mmap_mode="r")


def _write_header(stream: BinaryIO, days: int, points: int) -> None:
    header = {"descr": np.dtype(np.float32).str, "fortran_order": False, "shape": (days, points)}
    np.lib.format.write_array_header_1_0(stream, header)
