"""The values of steps: converted, checked, and one map for each however many the files hold."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.load.screening import Screen
from ctc_engine.readers.maps import Loader
from ctc_engine.readers.refusals import blaming
from ctc_engine.readers.resample.steps import Steps
from ctc_engine.readers.scan.parts import Part


class Loaded(NamedTuple):
    values: np.ndarray
    blank: np.ndarray
    """Whether each map is all NaN or constant."""
    provisional: np.ndarray


class StepLoader(ExitStack):
    """Holds one file open at a time, until it is closed."""

    def __init__(self, parts: Sequence[Part], steps: Steps) -> None:
        super().__init__()
        self._parts, self._steps = parts, steps
        self._open: dict[Part, Loader] = {}
        self._screen = Screen()
        self.repeats = 0
        """Maps dropped as identical to another."""
        self.superseded = 0
        """Preliminary maps dropped for final ones."""

    def load(self, wanted: np.ndarray) -> Loaded:
        """The rising steps `wanted`."""
        first = self._steps.first_map[wanted]
        count = self._steps.first_map[wanted + 1] - first
        offset = np.cumsum(count) - count
        maps = np.repeat(first - offset, count) + np.arange(count.sum())
        values, blank = self._maps(maps)
        loaded = Loaded(values, blank, self._steps.provisional[maps])
        if len(maps) == len(wanted):
            return loaded
        chosen = [self._choose(loaded, maps, range(at, at + n)) for at, n in zip(offset, count, strict=True)]
        return Loaded(*(array[chosen] for array in loaded))

    def _maps(self, maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        owner, position = self._steps.part[maps], self._steps.position[maps]
        order = np.lexsort((position, owner))
        groups = np.split(order, np.flatnonzero(np.diff(owner[order])) + 1)
        pieces = [self._from_part(self._parts[owner[group[0]]], position[group]) for group in groups]
        values, blank = pieces[0] if len(pieces) == 1 else map(np.concatenate, zip(*pieces, strict=True))
        if (np.diff(order) < 0).any():
            back = np.argsort(order)
            return values[back], blank[back]
        return values, blank

    def _from_part(self, part: Part, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        with blaming(part.file):
            if part not in self._open:
                self.close()
                box = part.stack.open(part.window.rows, part.window.columns)
                self._open = {part: self.enter_context(box)}
            stored = self._open[part](positions)
        # One pass both scales the maps and lays them out in our order.
        values = np.multiply(stored, part.conversion.scale, order="C").reshape(len(positions), -1)
        if part.conversion.offset:
            values += part.conversion.offset
        blank = self._screen.blank(part, positions, values)
        return part.window.apply(values), blank

    def _choose(self, loaded: Loaded, maps: np.ndarray, rivals: range) -> int:
        """The most trusted of one step's maps that has data. Its equals in rank must agree with it."""
        best, *others = [rival for rival in rivals if not loaded.blank[rival]] or rivals[:1]
        for other in others:
            if loaded.provisional[other] > loaded.provisional[best]:
                self.superseded += 1
                continue
            a, b = (self._parts[self._steps.part[maps[rival]]] for rival in (best, other))
            # Each was rounded by its packing, and by float32 while in its stored units.
            slack = sum(part.resolution / 2 + 1e-6 * abs(part.conversion.offset) for part in (a, b))
            if not np.allclose(loaded.values[best], loaded.values[other], 1e-6, 1.01 * slack, equal_nan=True):
                raise _conflict(a, b, self._steps.position[maps[best]])
            self.repeats += 1
        return best


def _conflict(first: Part, second: Part, position: int) -> InputError:
    if first.file != second.file:
        cause = (
            f"{first.file} and {second.file} hold different maps for {first.when(position)}. Leave one out."
        )
    else:
        cause = (
            f"{first.file}: Its time axis has {first.when(position)} twice, with different maps. Mend its "
            "times; or if those are members, levels or runs, save them along a dimension of their own."
        )
    return InputError("conflicting_maps", cause)
