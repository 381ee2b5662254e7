"""Whether the values of maps can be what their files say that they are."""

from typing import NamedTuple

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.quantities import HEIGHT, PRESSURE, RAIN, TEMPERATURE, to_our_units
from ctc_engine.readers.scan.parts import Part

_FEWEST_POINTS = 4
"""In a smaller box, real values may well be all alike."""
_DRY = 0.05
"""Millimetres within which packing leaves a zero."""
_MIDDLE_HEIGHTS = 2400, 6200
"""Metres: the mean heights of 700 to 500 hPa."""
_MOST_RELIEF = 1800
"""Metres. None of those levels rises this far from a polar winter to the tropics."""
_USUAL_UNITS = {
    PRESSURE: ("hPa", "Pa", "kPa"),
    HEIGHT: ("m2 s-2", "m", "dam"),
    TEMPERATURE: ("degC", "K"),
}


class Extent(NamedTuple):
    """What the screen needs of each map, which can be measured a tile at a time."""

    low: np.ndarray
    high: np.ndarray
    total: np.ndarray
    points: np.ndarray
    """Of the values that are not NaN. Both are 0 where the mean decides nothing."""

    def joined(self, other: "Extent") -> "Extent":
        low, high = np.fmin(self.low, other.low), np.fmax(self.high, other.high)
        return Extent(low, high, self.total + other.total, self.points + other.points)


def extent(part: Part, numbers: np.ndarray) -> Extent:
    """Of maps as they were loaded."""
    total = points = np.zeros(len(numbers))
    if _lacks_level(part):
        present = ~np.isnan(values := part.converted(numbers))
        total, points = values.sum(axis=(1, 2), where=present), np.count_nonzero(present, axis=(1, 2))
    low, high = (part.converted(end.reduce(numbers, axis=(1, 2))) for end in (np.fmin, np.fmax))
    return Extent(low, high, total, points)


def _lacks_level(part: Part) -> bool:
    return part.conversion.kind is HEIGHT and not part.conversion.quantity.level


class Screen:
    """Sees all the maps of one record, in our units."""

    def __init__(self) -> None:
        self._lowest: tuple[float, str] = (np.inf, "")
        self._highest: tuple[float, str] = (-np.inf, "")

    def blank(self, part: Part, positions: np.ndarray, extent: Extent) -> np.ndarray:
        """Which maps are all NaN or constant. The others must be of a size that their quantity can have."""
        conversion, (low, high, total, count) = part.conversion, extent
        constant = (low == high) & (len(part.window.rows) * len(part.window.columns) >= _FEWEST_POINTS)
        least, most = conversion.plausible
        if conversion.kind is RAIN:
            constant &= np.abs(high) > _DRY
            # A step may be a cloudburst, or years of a running total. Days are checked once they are summed.
            most = 1e7
        blank = np.isnan(low) | constant
        if (wrong := np.flatnonzero(~blank & ((low < least) | (high > most)))).size:
            raise _implausible(part, positions[wrong[0]])
        if _lacks_level(part) and not blank.all():
            means = total[~blank] / count[~blank]
            _require_heights(part, np.median(means), low[~blank].min(), high[~blank].max())
            self._require_one_level(part, means)
        return blank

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


def _require_heights(part: Part, usual: float, low: float, high: float) -> None:
    """Geopotential near the ground is as large as a height further up.

    Only that of 975 and 950 hPa is as large as the middle heights, and it varies several times as much.
    """
    is_middle = _MIDDLE_HEIGHTS[0] < usual < _MIDDLE_HEIGHTS[1]
    doubtful = high - low > _MOST_RELIEF if is_middle else part.conversion.may_be_geopotential
    if doubtful:
        raise InputError(
            "ambiguous_level",
            f"{part.file}: `{part.variable.name}` runs from {low:.0f} to {high:.0f} and states no level, "
            "so it may be height in m, or geopotential lower down. "
            "Set `level`, and `units` if they are `m2 s-2`.",
        )


def _implausible(part: Part, position: int) -> InputError:
    conversion, quantity = part.conversion, part.conversion.quantity
    least, most = conversion.plausible
    values = part.converted(part.numbers(np.array([position]), part.window.rows, part.window.columns))
    values = values[~np.isnan(values)]
    return InputError(
        "implausible_values",
        f"{part.file}: Read as `{conversion.stored_units}`, `{part.variable.name}` runs from "
        f"{values.min():.6g} to {values.max():.6g} {quantity.units} on {part.when(position)}, but "
        f"{quantity.long_name} lies between {least:.0f} and {most:.0f}. {_remedy(part, values)}",
    )


def _remedy(part: Part, values: np.ndarray) -> str:
    """Only what would make these values plausible."""
    conversion = part.conversion
    kind, (least, most) = conversion.kind, conversion.plausible
    stored = (values.astype(float) - conversion.offset) / conversion.scale
    wrong = np.unique(stored[(values < least) | (values > most)])
    if len(wrong) == 1 and len(np.unique(stored)) > 2:
        return f"If {wrong[0]:.6g} is its code for a missing value, declare that as `_FillValue`."
    if kind in (PRESSURE, HEIGHT) and stored.min() < 0 < stored.max() and least > 0:
        return "They look like anomalies. Give the full field, or to read them set `quantity` to `other`."
    remedies = []
    for unit in _USUAL_UNITS.get(kind, ()) if kind else ():
        other = to_our_units("", kind, unit, conversion.quantity.level, "")
        if (
            least <= stored.min() * other.scale + other.offset
            and stored.max() * other.scale + other.offset <= most
        ):
            remedies.append(f"If they are in {unit}, set `units` to `{unit}`.")
    remedies = remedies or ["Set `units` to those of the stored values."]
    remedies += ["If they are of another level, set `level` to that."] * (kind is HEIGHT)
    return " ".join([*remedies, "If they are anomalies or another quantity, set `quantity` to `other`."])
