"""xarray and pandas objects as files that hold exactly their values."""

from pathlib import Path

import pandas as pd
import xarray as xr


def write(item: object, folder: Path) -> Path:
    if isinstance(item, xr.DataArray):
        item = item.to_dataset(name=item.name or "values")
    if isinstance(item, xr.Dataset):
        _unpacked(item).to_netcdf(path := folder / "xarray.nc", engine="netcdf4")
    elif isinstance(item, pd.DataFrame | pd.Series):
        _write_table(item, path := folder / "pandas.csv")
    else:
        raise TypeError(f"Give a path, or an xarray or pandas object, and no {type(item).__name__}.")
    return path


def _unpacked(dataset: xr.Dataset) -> xr.Dataset:
    """xarray keeps the packing of the first file that it read, in which other values silently overflow."""
    dataset = dataset.copy()
    for variable in dataset.variables.values():
        if "scale_factor" in variable.encoding:  # The valid range is still in packed units.
            variable.attrs = {k: v for k, v in variable.attrs.items() if not k.startswith("valid_")}
        variable.encoding = {k: v for k, v in variable.encoding.items() if k in ("bounds", "grid_mapping")}
        if variable.dtype.kind == "M" or (variable.size and _holds_cftime(variable)):
            variable.encoding |= {"units": "seconds since 1970-01-01", "dtype": "float64"}
    dataset.encoding = {}
    return dataset


def _holds_cftime(variable: xr.Variable) -> bool:
    return variable.dtype.kind == "O" and hasattr(variable.values.flat[0], "calendar")


def _write_table(table: pd.DataFrame | pd.Series, path: Path) -> None:
    frame = pd.DataFrame(table)
    if frame.columns.nlevels > 1:
        raise TypeError("The table has several rows of headings. Give each column one name.")
    frame = frame.rename(columns=lambda name: name if isinstance(name, str) else f"series {name}")
    # Row numbers, and an index that repeats a column, would be read as one more series.
    index = frame.index
    numbered = index.names == [None] and index.dtype.kind in "iu"
    repeated = index.name in frame and index.equals(pd.Index(frame[index.name]))
    labels = [name or "date" for name in index.names]
    frame.to_csv(path, index=not (numbered or repeated), index_label=labels)
