"""Where a message's values lie."""

from dataclasses import dataclass
from weakref import WeakValueDictionary

import eccodes
import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib.framing import damaged
from ctc_engine.readers.formats.grib.messages import Message
from ctc_engine.specs.dataset import Limits

_REGULAR = {"regular_ll", "regular_gg"}
_SCANNED_ANY_WAY = {*_REGULAR, "rotated_ll"}
_REGRID = "Interpolate it to a latitude-longitude grid, for instance with `grid` in a MARS or CDS request."


@dataclass(frozen=True, eq=False)
class Geometry:
    lat: np.ndarray
    lon: np.ndarray
    """As in a `Stack`."""
    shape: tuple[int, int]
    by_column: bool
    zigzag: bool
    """Whether every second line is stored backwards."""

    def positions(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Where these rows and columns are among a message's values."""
        line, along, length = rows[:, None], columns[None, :], self.shape[1]
        if self.by_column:
            line, along, length = along, line, self.shape[0]
        return line * length + np.where(self.zigzag & (line % 2 == 1), length - 1 - along, along)


_in_use: WeakValueDictionary[str, Geometry] = WeakValueDictionary()
"""An ensemble may come as thousands of files on one grid."""


def grid_key(message: Message) -> str:
    """The same for messages on one grid. GRIB 1 may give only the grid's number."""
    return message.text("md5GridSection") or str(message.integer("gridDefinition"))


def geometry(message: Message, limits: Limits) -> Geometry:
    kind = message.text("gridType")
    if kind.endswith("sh"):
        raise InputError("unsupported_grid", f"It holds spectral coefficients, and not maps. {_REGRID}")
    points = message.integer("numberOfDataPoints")
    if points > limits.max_points:
        raise InputError(
            "limit_exceeded",
            f"A GRIB message is decoded whole, whatever the `region`. One has {points:,} points, and the "
            f"limit `max_points` is {limits.max_points:,}. Give maps of fewer points, or raise the limit.",
        )
    key = grid_key(message)
    if (found := _in_use.get(key)) is None:
        found = _in_use[key] = _locate(message, kind, points)
    return found


def require_filled(message: Message, points: int) -> None:
    """There must be a value, or a mark of absence, for each point."""
    stored = message.integer("numberOfValues")
    if stored < points and (
        0 < message.integer("bitMapIndicator") < 255 or message.integer("tableReference")
    ):
        raise InputError(
            "unsupported_grid",
            "Its values lie at the points of a bitmap that it names and does not hold. "
            "Ask its producer for messages that hold their bitmaps.",
        )
    if not points or message.size("values") != points or stored > points:
        raise damaged("a message's values do not fit its grid")


def _locate(message: Message, kind: str, points: int) -> Geometry:
    unplaced = InputError(
        "unsupported_grid", f"ecCodes cannot place the points of its `{kind}` grid, as stored. {_REGRID}"
    )
    if not message.has("latitudes"):
        raise unplaced
    in_rows = not message.integer("PLPresent") and message.has("Ni") and message.has("Nj")
    shape = (message.integer("Nj"), message.integer("Ni")) if in_rows else (1, points)
    require_filled(message, points)
    if shape[0] * shape[1] != points:
        raise damaged("a message's values do not fit its grid")
    by_column = bool(message.integer("jPointsAreConsecutive"))
    zigzag = bool(message.integer("alternativeRowScanning"))
    if kind in _SCANNED_ANY_WAY:
        _require_true_flags(message, shape[1])
    else:
        # On these grids ecCodes gives the usual order's coordinates, whatever the message says.
        projected = in_rows and "gg" not in kind
        southward = projected and not message.integer("jScansPositively")
        if by_column or southward or message.integer("iScansNegatively") or (zigzag and not in_rows):
            raise unplaced
    # The coordinates are wanted row by row; `positions` undoes the order of the values.
    for key in ["jPointsAreConsecutive"] * by_column + ["alternativeRowScanning"] * zigzag:
        message.set(key, 0)
    try:
        lat, lon = (message.array(key).reshape(shape) for key in ("latitudes", "longitudes"))
    except eccodes.CodesInternalError as error:
        raise unplaced from error
    if kind in _REGULAR:
        lat, lon = lat[:, 0].copy(), lon[0].copy()
    return Geometry(lat, lon, shape, by_column, zigzag)


def _require_true_flags(message: Message, columns: int) -> None:
    """The directions of scanning must lead from the first point to the last."""
    lat, lon = (
        [message.real(f"{axis}Of{end}GridPointInDegrees") for end in ("First", "Last")]
        for axis in ("latitude", "longitude")
    )
    if lat[0] != lat[1] and message.integer("jScansPositively") != (lat[0] < lat[1]):
        raise _contradiction("jScansPositively", lat[0] < lat[1], "latitude", lat)
    if not message.integer("iDirectionIncrementGiven") or message.is_missing("iDirectionIncrement"):
        return
    # Either way round the globe leads there, so only the step between columns tells.
    span = (columns - 1) * message.real("iDirectionIncrementInDegrees")
    misses = [abs((lon[0] + sign * span - lon[1] + 180) % 360 - 180) for sign in (1, -1)]
    westward = message.integer("iScansNegatively")
    # GRIB 1 rounds the step to a thousandth of a degree.
    if misses[1 - westward] <= columns * 1e-3 < misses[westward]:
        raise _contradiction("iScansNegatively", not westward, "longitude", lon)


def _contradiction(flag: str, right: bool, axis: str, ends: list[float]) -> InputError:
    first, last = (f"{axis}Of{end}GridPointInDegrees" for end in ("First", "Last"))
    return InputError(
        "unsupported_grid",
        f"Its scanning flag `{flag}` contradicts its corners, which run from {axis} {ends[0]:g} to "
        f"{ends[1]:g}. If the first value lies at {ends[0]:g}, mend the flag: "
        f"`grib_set -s {flag}={right:d}`. "
        f"If it lies at {ends[1]:g}, mend the corners: `grib_set -s {first}={ends[1]},{last}={ends[0]}`.",
    )
