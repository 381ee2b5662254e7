"""Where the days go as they are read. How many have data is known only at the end."""

import resource
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import numpy as np
import psutil

_SMALL_BYTES = 2**26
_CGROUP_LIMITS = "memory.max", "memory.limit_in_bytes"


def to_memory(blocks: Iterable[np.ndarray], most_days: int, points: int) -> np.ndarray:
    """Or, if they would take over half of what is free, a temporary file that lasts as long as they do."""
    if (size := 4 * most_days * points) > _SMALL_BYTES and size > _free_bytes() / 2:
        with TemporaryDirectory(prefix="ctc-field-") as folder:
            return to_file(blocks, Path(folder, "values.npy"), points)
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


def _free_bytes() -> int:
    """A container or a batch job may be allowed less than its machine has."""
    limits = [psutil.virtual_memory().available]
    if (allowed := resource.getrlimit(resource.RLIMIT_DATA)[0]) != resource.RLIM_INFINITY:
        limits.append(allowed)
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            own = Path("/sys/fs/cgroup/" + "/".join(line.split(":", 2)[1:]))
            files = (one / name for one in (own, *own.parents) for name in _CGROUP_LIMITS)
            limits += [
                int(text) for file in files if file.exists() and (text := file.read_text().strip()).isdigit()
            ]
    return min(limits)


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
