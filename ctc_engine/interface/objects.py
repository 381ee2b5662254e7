"""xarray and pandas objects as sources, so that they meet the same checks as files."""

import os
from pathlib import Path

import pandas as pd
import xarray as xr

from ctc_engine.readers import Source

_NOWHERE = Path(os.devnull)


def source_of(item: object, number: int) -> Source:
    if isinstance(item, xr.DataArray):
        item = item.to_dataset(name=item.name or "values")
    if isinstance(item, xr.Dataset):
        return Source(_NOWHERE, f"xarray object {number}", item)
    if not isinstance(item, pd.DataFrame | pd.Series):
        raise TypeError(f"Give a path, or an xarray or pandas object, and no {type(item).__name__}.")
    return Source(_NOWHERE, f"pandas object {number}", frame=pd.DataFrame(item))
