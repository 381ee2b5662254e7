"""One map for each step, however many the files hold."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.load.screening import Screen
from ctc_engine.readers.load.slabs import Terms
from ctc_engine.readers.load.sums import summed
from ctc_engine.readers.resample.steps import Steps
from ctc_engine.readers.scan.parts import Part


class _Rival(NamedTuple):
    map: int
    values: np.ndarray
    is_blank: bool


class Rivals:
    def __init__(self, parts: Sequence[Part], steps: Steps) -> None:
        self._parts, self._steps = parts, steps
        self.repeats = 0
        """Maps dropped as identical to another."""
        self.superseded = 0
        """Preliminary maps dropped for final ones."""

    def settle(self, wanted: np.ndarray, screen: Screen) -> np.ndarray:
        """Each step's map. Where one of the steps `wanted` has several, they are loaded to choose."""
        steps = self._steps
        chosen, counts = steps.first_map[:-1].copy(), np.diff(steps.first_map)
        contested = (counts > 1) & np.isin(np.arange(len(counts)), wanted)
        if len(maps := np.flatnonzero(np.repeat(contested, counts))):
            alone = Terms(np.arange(len(maps)), steps.part[maps], steps.position[maps], np.ones(len(maps)))
            with closing(summed(self._parts, alone, screen)) as loaded:
                rivals = (one for at, *rest in loaded for one in map(_Rival, maps[at], *rest))
                chosen[contested] = [self._choose(list(islice(rivals, n))) for n in counts[contested]]
        return chosen

    def _choose(self, rivals: list[_Rival]) -> int:
        """The most trusted of one step's maps that has data. Its equals in rank must agree with it."""
        steps = self._steps
        best, *others = [rival for rival in rivals if not rival.is_blank] or rivals[:1]
        for other in others:
            if steps.provisional[other.map] > steps.provisional[best.map]:
                self.superseded += 1
                continue
            a, b = (self._parts[steps.part[rival.map]] for rival in (best, other))
            # Each was rounded by its packing, and by float32 while in its stored units.
            slack = sum(part.resolution / 2 + 1e-6 * abs(part.conversion.offset) for part in (a, b))
            if not np.allclose(best.values, other.values, 1e-6, 1.01 * slack, equal_nan=True):
                raise _conflict(a, b, steps.position[best.map])
            self.repeats += 1
        return best.map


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
