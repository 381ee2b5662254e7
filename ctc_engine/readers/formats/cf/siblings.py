"""A chunk may hold several members or runs, which are loaded one after another. It is decoded once."""

import math
from collections.abc import Hashable
from itertools import product
from threading import Lock

import numpy as np

from ctc_engine.readers.formats.cf.group import Array, Index

_MOST_BYTES = 256 * 2**20


class Siblings:
    """Keeps the later members' share of what is read, until each asks for it."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, np.ndarray] = {}
        self._room = _MOST_BYTES
        self._lock = Lock()

    def read(
        self, variable: Array, index: Index, varied: dict[str, int], key: Hashable, size: int
    ) -> np.ndarray:
        """`variable.read(index)`, of `size` values. `key` stands for all but its place in `varied`."""
        size *= variable.dtype.itemsize
        with self._lock:
            if (kept := self._kept.pop((key, *varied.values()), None)) is not None:
                self._room += size
                return kept
            spans, most = {}, self._room // size + 1
            for name, first in varied.items():
                chunk = variable.chunks.get(name, 1)
                spans[name] = range(first, min(first - first % chunk + chunk, variable.sizes[name]))[:most]
                most //= len(spans[name])
            others = math.prod(map(len, spans.values())) - 1
            self._room -= others * size
        if not others:
            return variable.read(index)
        wide = dict(zip(variable.dimensions, index, strict=True))
        wide |= {name: slice(span.start, span.stop) for name, span in spans.items()}
        axes = [name for name, at in wide.items() if not isinstance(at, int | np.integer)]
        stored = np.moveaxis(
            variable.read(tuple(wide.values())), list(map(axes.index, spans)), range(len(spans))
        )
        places = zip(product(*spans.values()), np.ndindex(stored.shape[: len(spans)]), strict=True)
        (_, own), *later = [((key, *place), stored[at].copy()) for place, at in places]
        self._kept.update(later)
        return own
