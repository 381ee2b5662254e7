"""An xarray dataset as a CF group, so that it meets the same checks as a file."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np
import xarray as xr

from ctc_engine import dates
from ctc_engine.readers import cf
from ctc_engine.readers.maps import File
from ctc_engine.specs.dataset import Limits

_TIME_UNITS = dates.EPOCH.replace("days", "seconds")


def open_dataset(dataset: xr.Dataset, limits: Limits) -> AbstractContextManager[File]:
    group = cf.Group(dataset.attrs, ())
    for name in dataset.variables:
        group.arrays[str(name)] = _array(group, dataset, str(name))
    return cf.opened(lambda: nullcontext(group), limits, check=lambda: None)


def _array(group: cf.Group, dataset: xr.Dataset, name: str) -> cf.Array:
    variable = dataset.variables[name].to_base_variable()
    attributes = {
        key: variable.encoding[key] for key in ["bounds"] if key in variable.encoding
    } | variable.attrs
    if "scale_factor" in variable.encoding:  # xarray has unpacked the values, but not their valid range.
        attributes = {key: value for key, value in attributes.items() if not key.startswith("valid_")}
    if name in dataset.data_vars:
        attributes["coordinates"] = " ".join(
            str(label) for label in dataset[name].coords if label not in variable.dims
        )
    if variable.dtype.kind in "MmO":  # Dates and leads, which become numbers again.
        variable.encoding = {
            "units": "seconds" if variable.dtype.kind == "m" else _TIME_UNITS,
            "dtype": "float64",
        }
        variable = xr.coders.CFTimedeltaCoder().encode(xr.coders.CFDatetimeCoder().encode(variable))
        attributes |= {key: variable.attrs[key] for key in ("units", "calendar") if key in variable.attrs}
    sizes = {str(dimension): size for dimension, size in variable.sizes.items()}
    # Each read is a copy, because the reader converts units in place.
    return cf.Array(
        attributes, group, name, sizes, {}, variable.dtype, None, lambda at: np.array(variable[at].values)
    )
