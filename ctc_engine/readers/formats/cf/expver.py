"""Which maps of ERA5 are preliminary: those whose `expver` is 5, as a number or as text like `0005`."""

import numpy as np

from ctc_engine.readers.formats.cf.group import Array


def is_untouched_era5(variable: Array) -> bool:
    """The CDS gives each step an `expver`, which no sum or mean over time keeps."""
    expver = variable.group.arrays.get("expver")
    return bool(expver and expver.dimensions[:1] == ("valid_time",))


class Preliminary:
    def __init__(self, variable: Array) -> None:
        expver = variable.group.arrays.get("expver")
        self._dimension = expver.dimensions[0] if expver and expver.ndim else ""
        versions = expver.whole() if expver else np.array(1)
        if versions.dtype == "S1" and versions.ndim:  # NetCDF 3 gives each letter a place of its own.
            versions = versions.view(f"S{versions.shape[-1]}")
        if versions.dtype.kind == "S":
            versions = np.strings.decode(versions, "latin-1")
        self._flags = np.isin(np.strings.lstrip(versions.ravel().astype("U8"), "0"), ["5", "5.0"])

    def along(self, dimension: str | None, positions: np.ndarray, fixed: dict[str, int]) -> np.ndarray:
        """A flag for each map at these positions. `fixed` gives their place on the other dimensions."""
        if self._dimension == dimension:
            return self._flags[positions]
        flag = self._flags[fixed[self._dimension]] if self._dimension in fixed else self._flags.any()
        return np.full(len(positions), flag)
