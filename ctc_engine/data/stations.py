"""Daily series by name: what a table gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ctc_engine.data.daily import Daily, Description
from ctc_engine.specs.dataset import Quantity
from ctc_engine.text.display import first_few

if TYPE_CHECKING:
    import xarray as xr


class _Description(Description):
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Stations(Daily):
    """One value a day for each station, as `read` gives it of a table. It serves as `surface` weather.

    Examples
    --------
    >>> ctc.read(maps.sel(lat=50, lon=0).to_series().rename("Dieppe"), quantity="other", units="Pa").names
    ('Dieppe',)
    """

    file, description = "stations.json", _Description

    values: np.ndarray
    """float32, days by stations, in the quantity's units."""
    names: tuple[str, ...]
    dates: np.ndarray
    """YYYYMMDD, rising."""
    calendar: str
    quantity: Quantity
    variable: str
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return self._repr(f"{len(self.names)} series ({first_few(self.names)})")

    def to_xarray(self) -> "xr.DataArray":
        """Copy the series into xarray. `read` gives the same values and dates back from that object.

        Returns
        -------
        xarray.DataArray
            By `time` and `station`, with units and times as for a `Field`. If you save it as NetCDF,
            give `read` the file through `xarray.open_dataarray`.

        Examples
        --------
        >>> table = maps.sel(lat=50, lon=[0, 10]).to_pandas().set_axis(["Dieppe", "Bamberg"], axis=1)
        >>> stations = ctc.read(table, quantity="sea_level_pressure", units="Pa")
        >>> stations.to_xarray().sel(station="Dieppe").shape
        (120,)
        """
        from ctc_engine.data import labelled  # Files are read without xarray, which is slow to import.

        axes = {"time": labelled.time_index(self.dates, self.calendar, "time"), "station": list(self.names)}
        return labelled.array(self.values, axes, self.quantity, self.variable)

    @property
    def series(self) -> dict[str, np.ndarray]:
        return dict(zip(self.names, self.values.T, strict=True))
