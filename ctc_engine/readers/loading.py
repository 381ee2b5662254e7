"""The values of steps: converted, checked, and one map for each however many the files hold."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.maps import Loader, stamp
from ctc_engine.readers.parts import Part, blaming
from ctc_engine.readers.quantities import HEIGHT, RAIN
from ctc_engine.readers.steps import Steps

_FEWEST_POINTS = 4
"""In a smaller box, real values may well be all alike."""
_DRY = 0.05
"""Millimetres within which packing leaves a zero."""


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
        self._lowest: tuple[float, str] = (np.inf, "")
        self._highest: tuple[float, str] = (-np.inf, "")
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
                self._open = {
                    part: self.enter_context(part.stack.open(part.window.rows, part.window.columns))
                }
            # One pass both scales the maps and lays them out in our order.
            values = np.multiply(self._open[part](positions), part.conversion.scale, order="C")
            values = values.reshape(len(positions), -1)
            if part.conversion.offset:
                values += part.conversion.offset
            blank = _screen(part, positions, values)
        if part.conversion.kind is HEIGHT and not part.conversion.quantity.level and not blank.all():
            means = np.nanmean(values[~blank], axis=1)
            self._require_one_level(part, means)
            if part.conversion.may_be_geopotential:
                _require_middle_heights(part, means)
        return part.window.apply(values), blank

    def _require_one_level(self, part: Part, means: np.ndarray) -> None:
        """Where the files state no level, only the heights can show that they hold two."""
        low, low_file = self._lowest = min(self._lowest, (means.min(), part.file))
        high, high_file = self._highest = max(self._highest, (means.max(), part.file))
        if high - low > max(1200, high / 4):
            raise InputError(
                "mixed_quantities",
                f"A map in {low_file} averages {low:.0f} m and one in {high_file} {high:.0f} m, "
                "so they are not of one pressure level. Give files of one level, and set `level`.",
            )

    def _choose(self, loaded: Loaded, maps: np.ndarray, rivals: range) -> int:
        """The most trusted of one step's maps that has data. Its equals in rank must agree with it."""
        best, *others = [rival for rival in rivals if not loaded.blank[rival]] or rivals[:1]
        for other in others:
            if loaded.provisional[other] > loaded.provisional[best]:
                self.superseded += 1
                continue
            a, b = (self._parts[self._steps.part[maps[rival]]] for rival in (best, other))
            # Each was rounded by its packing, and by float32 while in its stored units.
            slack = sum(
                p.stack.resolution * p.conversion.scale / 2 + 1e-6 * abs(p.conversion.offset) for p in (a, b)
            )
            if not np.allclose(loaded.values[best], loaded.values[other], 1e-6, 1.01 * slack, equal_nan=True):
                raise InputError(
                    "conflicting_maps",
                    f"{a.file} and {b.file} hold different maps for "
                    f"{_when(a, self._steps.position[maps[best]])}. Leave one out, or set `period`.",
                )
            self.repeats += 1
        return best


def _require_middle_heights(part: Part, means: np.ndarray) -> None:
    """Geopotential at 1000, 925, 850 or 700 hPa is as large as a height, but not one at 700 to 500 hPa."""
    if not 2400 < (usual := np.median(means)) < 6200:
        raise InputError(
            "ambiguous_level",
            f"{part.file}: `{part.variable.name}` averages {usual:.0f} and states no level, so it may be "
            "height in m, or geopotential lower down. Set `level`, and `units` if they are `m2 s-2`.",
        )


def _screen(part: Part, positions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Which maps are blank. The others must be of a size that their quantity can have."""
    conversion = part.conversion
    low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    constant = (low == high) & (values.shape[1] >= _FEWEST_POINTS)
    if conversion.kind is RAIN:
        constant &= np.abs(high) > _DRY
    blank = np.isnan(low) | constant
    least, most = conversion.plausible
    if conversion.kind is RAIN:
        # One step may be a cloudburst, or years of a running total. Days are checked once they are summed.
        most = 1e7
    if (wrong := np.flatnonzero(~blank & ((low < least) | (high > most)))).size:
        at, quantity = wrong[0], conversion.quantity
        raise InputError(
            "implausible_values",
            f"Read as `{conversion.stored_units}`, `{part.variable.name}` runs from {low[at]:.6g} to "
            f"{high[at]:.6g} {quantity.units} on {_when(part, positions[at])}, "
            f"but {quantity.name} lies between {least:.0f} and {conversion.plausible[1]:.0f}. "
            "Set `units` to those of the stored values"
            + (" and `level` to theirs" if conversion.kind is HEIGHT else "")
            + ", or declare the file's code for missing values as `_FillValue`.",
        )
    return blank


def _when(part: Part, position: int) -> str:
    return stamp(part.stack.times[position], part.calendar).replace("T", " ")
