"""Where a message's values lie."""

from dataclasses import dataclass
from weakref import WeakValueDictionary

import eccodes
import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.grib.framing import damaged
from ctc_engine.readers.grib.messages import Message
from ctc_engine.readers.refusals import require_within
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
    require_within(limits, "max_points", points, "A GRIB message is decoded whole. One has {} points")
    key = grid_key(message)
    if (found := _in_use.get(key)) is None:
        found = _in_use[key] = _locate(message, kind, points)
    return found


def _locate(message: Message, kind: str, points: int) -> Geometry:
    unplaced = InputError(
        "unsupported_grid", f"ecCodes cannot place the points of its `{kind}` grid, as stored. {_REGRID}"
    )
    if not message.has("latitudes"):
        raise unplaced
    in_rows = not message.integer("PLPresent") and message.has("Ni") and message.has("Nj")
    shape = (message.integer("Nj"), message.integer("Ni")) if in_rows else (1, points)
    if not points or shape[0] * shape[1] != points or message.size("values") != points:
        raise damaged("a message's values do not fit its grid")
    by_column = bool(message.integer("jPointsAreConsecutive"))
    zigzag = bool(message.integer("alternativeRowScanning"))
    if kind not in _SCANNED_ANY_WAY:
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
