"""Stored numbers to values.

netCDF4 would do this, but it takes `valid_range` to be in packed units, and so blanks good data.
"""

import numpy as np

from ctc_engine.readers.formats.cf.group import Array

_CACHED_VALUES = 2**16
"""Unpacking takes several passes, in float64. So few values stay in the processor's cache."""


class Packing:
    def __init__(self, variable: Array) -> None:
        stored = variable.dtype.newbyteorder("=")
        self._unsigned = stored.kind == "i" and variable.text("_Unsigned").lower() == "true"
        self._scale = float(next(iter(variable.numbers("scale_factor")), 1))
        self._offset = float(next(iter(variable.numbers("add_offset")), 0))
        self._packed = (self._scale, self._offset) != (1, 0)
        self.resolution = abs(self._scale) if stored.kind in "iu" else 0.0

        self._codes = [*variable.numbers("_FillValue"), *variable.numbers("missing_value")]
        if variable.unwritten is not None:
            self._codes.append(variable.unwritten)
        if stored.kind == "f":
            self._codes = [stored.type(code) for code in self._codes if abs(code) <= np.finfo(stored).max]

        valid = variable.numbers("valid_range")
        self._low = [*valid[:1], *variable.numbers("valid_min")][:1]
        self._high = [*valid[1:], *variable.numbers("valid_max")][:1]
        # Zarr's attributes are JSON, where a whole number has no width.
        edges = self._low + self._high
        self._range_may_be_packed = all(edge.dtype in (stored, np.int64) for edge in edges)

    def unpack(self, stored: np.ndarray, dtype: type = np.float32) -> np.ndarray:
        """The values, NaN where missing. `stored` may be overwritten."""
        if not self._packed or stored.size <= _CACHED_VALUES:
            return self._unpack(stored, dtype)
        values: np.ndarray = np.empty(stored.shape, dtype)
        together = _CACHED_VALUES // stored[0].size + 1
        for first in range(0, len(stored), together):
            values[first : first + together] = self._unpack(stored[first : first + together], dtype)
        return values

    def _unpack(self, stored: np.ndarray, dtype: type) -> np.ndarray:
        missing = [stored == code for code in set(self._codes) if not np.isnan(code)]
        if self._unsigned:
            stored = stored.view(stored.dtype.str.replace("i", "u"))
        values = stored * np.float64(self._scale) + self._offset if self._packed else stored
        if (self._low or self._high) and not self._unsigned:
            # CF wants the range in packed units and NCEP gives it unpacked. Good by either is good.
            invalid = self._outside(values)
            missing.append(invalid & self._outside(stored) if self._range_may_be_packed else invalid)
        with np.errstate(over="ignore"):
            values = values.astype(dtype, copy=False)
        for where in missing:
            values[where] = np.nan
        return values

    def _outside(self, values: np.ndarray) -> np.ndarray:
        low, high = min(self._low, default=-np.inf), max(self._high, default=np.inf)
        slack = self.resolution / 2
        return (values < low - slack) | (values > high + slack)
