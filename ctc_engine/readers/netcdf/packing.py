"""Stored numbers to values.

netCDF4 would do this, but it takes `valid_range` to be in packed units, and so blanks good data.
"""

import netCDF4
import numpy as np

from ctc_engine.readers.netcdf.attributes import numbers, text


class Packing:
    def __init__(self, variable: netCDF4.Variable) -> None:
        stored = variable.dtype.newbyteorder("=")
        self._unsigned = stored.kind == "i" and text(variable, "_Unsigned").lower() == "true"
        self._scale = float(next(iter(numbers(variable, "scale_factor")), 1))
        self._offset = float(next(iter(numbers(variable, "add_offset")), 0))
        self._packed = (self._scale, self._offset) != (1, 0)
        self.resolution = abs(self._scale) if stored.kind in "iu" else 0.0

        self._codes = [*numbers(variable, "_FillValue"), *numbers(variable, "missing_value")]
        # Packing uses every small integer, so there the default for unwritten values is also a real one.
        if "_FillValue" not in variable.ncattrs() and (stored.itemsize > 2 or not self._packed):
            self._codes.append(netCDF4.default_fillvals[stored.str[1:]])
        if stored.kind == "f":
            self._codes = [stored.type(code) for code in self._codes if abs(code) <= np.finfo(stored).max]

        valid = numbers(variable, "valid_range")
        self._low = [*valid[:1], *numbers(variable, "valid_min")][:1]
        self._high = [*valid[1:], *numbers(variable, "valid_max")][:1]
        self._range_may_be_packed = all(edge.dtype == stored for edge in self._low + self._high)

    def unpack(self, stored: np.ndarray) -> np.ndarray:
        """The values as float32. `stored` may be overwritten."""
        missing = [stored == code for code in set(self._codes)]
        if self._unsigned:
            stored = stored.view(stored.dtype.str.replace("i", "u"))
        values = stored * np.float64(self._scale) + self._offset if self._packed else stored
        if (self._low or self._high) and not self._unsigned:
            # CF wants the range in packed units and NCEP gives it unpacked. Good by either is good.
            invalid = self._outside(values)
            missing.append(invalid & self._outside(stored) if self._range_may_be_packed else invalid)
        with np.errstate(over="ignore"):
            values = values.astype(np.float32, copy=False)
        for where in missing:
            values[where] = np.nan
        return values

    def _outside(self, values: np.ndarray) -> np.ndarray:
        slack = self.resolution / 2
        return (values < min(self._low, default=-np.inf) - slack) | (
            values > max(self._high, default=np.inf) + slack
        )
