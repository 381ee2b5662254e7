"""Stored numbers to values.

netCDF4 would do this, but it takes `valid_range` to be in packed units, and so blanks good data.
"""

import numpy as np

from ctc_engine.readers.formats.cf.group import Array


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

    @property
    def line(self) -> tuple[float, float]:
        """The scale and offset that turn `numbers` into values. The scale is positive."""
        return (self._scale, self._offset) if self._scale > 0 else (1.0, 0.0)

    def unpack(self, stored: np.ndarray) -> np.ndarray:
        """The values in float64, NaN where missing. `stored` may be overwritten."""
        scale, offset = self.line
        return self.numbers(stored).astype(np.float64) * scale + offset

    def numbers(self, stored: np.ndarray) -> np.ndarray:
        """As stored, since they sum faster so; or as floats, if some are missing and so NaN."""
        missing = [stored == code for code in set(self._codes) if not np.isnan(code)]
        if self._unsigned:
            stored = stored.view(stored.dtype.str.replace("i", "u"))
        if (self._low or self._high) and not self._unsigned:
            # CF wants the range in packed units and NCEP gives it unpacked. Good by either is good.
            invalid = self._outside(self._values(stored))
            missing.append(invalid & self._outside(stored) if self._range_may_be_packed else invalid)
        numbers = stored if self._scale > 0 else self._values(stored)
        for where in filter(np.any, missing):
            numbers = numbers.astype(np.result_type(numbers, np.float32), copy=not numbers.flags.writeable)
            numbers[where] = np.nan
        return numbers

    def _values(self, stored: np.ndarray) -> np.ndarray:
        return stored * np.float64(self._scale) + self._offset if self._packed else stored

    def _outside(self, values: np.ndarray) -> np.ndarray:
        low, high = min(self._low, default=-np.inf), max(self._high, default=np.inf)
        slack = self.resolution / 2
        return (values < low - slack) | (values > high + slack)
