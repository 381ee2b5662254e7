"""An xarray dataset as a CF group, so that it meets the same checks as a file."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np
import pandas as pd
import xarray as xr

from ctc_engine.readers.formats import cf
from ctc_engine.readers.formats.cf.handles import ALONE
from ctc_engine.readers.maps import TIME_UNITS, File
from ctc_engine.specs.dataset import Limits


def open_dataset(dataset: xr.Dataset, limits: Limits) -> AbstractContextManager[File]:
    group = cf.Group(dataset.attrs, ())
    for name in dataset.variables:
        group.arrays[str(name)] = _array(group, dataset, str(name))
    return cf.opened(lambda: nullcontext(group), limits)


def _array(group: cf.Group, dataset: xr.Dataset, name: str) -> cf.Array:
    variable = dataset.variables[name].to_base_variable()
    # With `decode_coords="all"`, xarray moves these out of the attributes.
    moved = {key: value for key, value in variable.encoding.items() if key in ("bounds", "grid_mapping")}
    attributes = moved | variable.attrs
    if "scale_factor" in variable.encoding:  # xarray has unpacked the values, but not their valid range.
        attributes = {key: value for key, value in attributes.items() if not key.startswith("valid_")}
    if name in dataset.data_vars:
        labels = [str(label) for label in dataset[name].coords if label not in variable.dims]
        attributes["coordinates"] = " ".join(labels)
    if not isinstance(variable.dtype, np.dtype):  # One of pandas' own, such as times with a zone.
        index = dataset[name].to_index()
        plain = index.tz_convert(None) if isinstance(index, pd.DatetimeIndex) else np.array(index, str)
        variable = xr.Variable(variable.dims, plain)
    if variable.dtype.kind in "MmO":  # Dates and leads, which become numbers again.
        units = "seconds" if variable.dtype.kind == "m" else TIME_UNITS
        attributes |= {"dtype": str(variable.dtype)}  # As xarray saves a lead.
        variable.encoding = {"units": units, "dtype": "float64"}
        variable = xr.coders.CFTimedeltaCoder().encode(xr.coders.CFDatetimeCoder().encode(variable))
        attributes |= {key: variable.attrs[key] for key in ("units", "calendar") if key in variable.attrs}
    sizes = {str(dimension): size for dimension, size in variable.sizes.items()}

    def read(at: cf.Index) -> np.ndarray:
        """A copy, because values are unpacked in place."""
        with ALONE:  # xarray may have left them in a NetCDF file.
            return cf.in_halves(lambda index: np.array(variable[index].values), at)

    return cf.Array(attributes, group, name, sizes, {}, variable.dtype, None, read)
