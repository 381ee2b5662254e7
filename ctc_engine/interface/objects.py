"""xarray and pandas objects as sources, so that they meet the same checks as files."""

import os
from pathlib import Path

import pandas as pd
import xarray as xr

from ctc_engine.data.field import Field
from ctc_engine.data.labelled import QUANTITY
from ctc_engine.data.stations import Stations
from ctc_engine.datasets import read_dataset
from ctc_engine.interface.series import holds_series, stations_of
from ctc_engine.readers import Source
from ctc_engine.specs.dataset import DatasetSpec

_NOWHERE = Path(os.devnull)


def read_array(array: object, spec: DatasetSpec) -> Field | Stations:
    """One xarray object, which `to_xarray` may have made."""
    if holds_series(array):
        return stations_of(array, spec)
    if isinstance(array, xr.DataArray) and array.attrs.get(QUANTITY) == "other" and not spec.quantity:
        spec = spec.model_copy(update={"quantity": "other"})
    return read_dataset([source_of(array, 1)], spec)


def source_of(item: object, number: int) -> Source:
    if isinstance(item, xr.DataArray):
        item = item.to_dataset(name=item.name or "values")
    if isinstance(item, xr.Dataset):
        return Source(_NOWHERE, f"xarray object {number}", item)
    if not isinstance(item, pd.DataFrame | pd.Series):
        raise TypeError(f"Give a path, or an xarray or pandas object, and no {type(item).__name__}.")
    return Source(_NOWHERE, f"pandas object {number}", frame=pd.DataFrame(item))
