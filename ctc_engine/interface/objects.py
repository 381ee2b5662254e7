"""xarray and pandas objects as sources, so that they meet the same checks as files."""

from pathlib import Path

import pandas as pd
import xarray as xr

from ctc_engine.readers import Source


def source_of(item: object, scratch: Path) -> Source:
    """`scratch` is a path that holds nothing, and whose name is the object's number."""
    if isinstance(item, xr.DataArray):
        item = item.to_dataset(name=item.name or "values")
    if isinstance(item, xr.Dataset):
        return Source(scratch, f"xarray object {scratch.name}", item)
    if not isinstance(item, pd.DataFrame | pd.Series):
        raise TypeError(f"Give a path, or an xarray or pandas object, and no {type(item).__name__}.")
    return Source(scratch, f"pandas object {scratch.name}", frame=pd.DataFrame(item))
