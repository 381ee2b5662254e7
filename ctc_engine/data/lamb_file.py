"""The NetCDF file of Lamb types at every point, which is written a few days at a time."""

from pathlib import Path
from typing import Any

import h5py
import netCDF4
import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.grid import Grid
from ctc_engine.specs.lamb import GALE
from ctc_engine.specs.lamb_grid import LambGridSpec, LambGridSummary

SPEC, SUMMARY = "ctc_lamb_grid", "ctc_summary"
"""The attributes that hold those as JSON."""
NO_TYPE = -1
"""The fill of both daily variables."""
_MAP = "lat", "lon"


class LambFile:
    def __init__(
        self,
        file: netCDF4.Dataset,
        spec: LambGridSpec,
        grid: Grid,
        days: np.ndarray,
        calendar: str,
        chunk: int,
    ) -> None:
        """`chunk` is the number of days that are written together."""
        self._file = file
        file.setncatts({"Conventions": "CF-1.8", "title": "Lamb circulation types at each grid point"})
        file.references = "Jenkinson and Collison (1977); Jones et al. (1993), doi:10.1002/joc.3370130606"
        file.setncattr(SPEC, spec.model_dump_json())
        times = dates.ordinals(days, calendar).astype(np.int32)
        codes = np.arange(1, spec.k + 1, dtype=np.int8)
        flags: dict[str, Any] = {"flag_values": codes, "flag_meanings": " ".join(spec.names)}
        self._axis("time", times, standard_name="time", units=dates.EPOCH, calendar=calendar)
        self._axis("lat", grid.lat, standard_name="latitude", units="degrees_north")
        self._axis("lon", grid.lon, standard_name="longitude", units="degrees_east")
        self._axis("type", codes, long_name="Lamb type", **flags)
        names = file.createVariable("name", str, ("type",))
        names[:], names.long_name = np.array(spec.names, object), "name of the Lamb type"

        daily = ("time", *_MAP), (min(chunk, len(days)), *grid.shape)
        self._variable("lamb_type", "i1", NO_TYPE, *daily, long_name="Lamb type", **flags)
        flags = {"flag_values": np.arange(2, dtype=np.int8), "flag_meanings": "no_gale gale"}
        self._variable("gale", "i1", NO_TYPE, *daily, long_name=f"gale index above {GALE}", **flags)

    def add(self, days: slice, types: np.ndarray, gales: np.ndarray) -> None:
        self._file["lamb_type"][days], self._file["gale"][days] = types, gales

    def finish(
        self, days: np.ndarray, types: np.ndarray, gales: np.ndarray, summary: LambGridSummary
    ) -> None:
        """With each point's count of typed days, and the shares of them."""
        by_type = ("type", *_MAP), (1, *days.shape)
        share: dict[str, Any] = {
            "units": "1",
            "coordinates": "name",
            "long_name": "share of the days that have the type",
        }
        self._variable("frequency", "f4", np.nan, *by_type, **share)[:] = types
        share = {"units": "1", "long_name": f"share of the days with a gale index above {GALE}"}
        self._variable("gale_frequency", "f4", np.nan, _MAP, days.shape, **share)[:] = gales
        self._variable("typed_days", "i4", False, _MAP, days.shape, long_name="days with a type")[:] = days
        self._file.setncattr(SUMMARY, summary.model_dump_json())
        if summary.notes:
            self._file.comment = "\n".join(summary.notes)

    def _axis(self, name: str, values: np.ndarray, **attrs: Any) -> None:
        self._file.createDimension(name, len(values))
        axis = self._file.createVariable(name, values.dtype, (name,))
        axis.setncatts(attrs)
        axis[:] = values

    def _variable(
        self, name: str, dtype: str, fill: Any, axes: tuple[str, ...], chunks: tuple[int, ...], **attrs: Any
    ) -> netCDF4.Variable:
        packing: dict[str, Any] = {"compression": "zlib", "complevel": 1, "chunksizes": chunks}
        variable = self._file.createVariable(name, dtype, axes, fill_value=fill, **packing)
        variable.setncatts(attrs)
        return variable


def is_lamb_file(path: Path) -> bool:
    try:
        with h5py.File(path, "r", locking=False) as stored:
            return SPEC in stored.attrs
    except OSError:
        return False
