"""Whatever a caller has, as a dataset: paths, patterns, addresses, xarray or pandas."""

import glob
from collections.abc import Sequence
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from ctc_engine.data.field import Field
from ctc_engine.data.stations import Stations
from ctc_engine.datasets import as_field, read_dataset
from ctc_engine.errors import InputError
from ctc_engine.readers import Source
from ctc_engine.readers.refusals import require_unread
from ctc_engine.specs.address import Address, is_address
from ctc_engine.specs.base import Spec
from ctc_engine.specs.dataset import DatasetSpec

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

Raw: TypeAlias = Union[str, PathLike[str], "xr.DataArray", "xr.Dataset", "pd.DataFrame", "pd.Series"]
Data: TypeAlias = Raw | Sequence[Raw] | Field | Stations


def read(data: Data, spec: DatasetSpec | None = None, **options: Any) -> Field | Stations:
    """Read and check a dataset, as one value a day for each place.

    Every call that takes data reads it so. Read it yourself to give options, or to use it more than once.

    Parameters
    ----------
    data : path, pattern, address, xarray or pandas object, or a list of them
        Maps in NetCDF, GRIB, Zarr or xarray; or series in a text table or pandas. An address is text that
        starts with `https://`, `http://`, `s3://` or `gs://`. A file there is downloaded, and of a Zarr store
        only the chunks that `region` and `period` need.
    spec : DatasetSpec, optional
        The options as one object. Keywords take the place of its fields.
    **options
        Those of `POST /datasets`, needed only where the data leaves a doubt or to read less than all:
        `variable`, `quantity`, `level` (hPa), `units` (of the stored values), `accumulation`, `member`,
        `region` (a `Region`, in degrees), `resolution` (degrees), `period` (a `Period`) and `table`
        (a `TableSpec`).

    Returns
    -------
    Field or Stations
        Pressure in hPa, height in m, temperature in degC and rain in mm/day. Anything else keeps its units.

    Examples
    --------
    >>> field = ctc.read(maps, region=ctc.Region(south=40, north=60, west=-20, east=10))
    >>> field  # doctest: +ELLIPSIS
    <Field msl: sea_level_pressure in hPa, 120 days from 2001-01-01 to ..., 5 x 7 points>
    """
    options = fields_of(spec) | options
    if isinstance(data, Field | Stations):
        require_unread(options)
        return data
    if hasattr(data, "coords"):
        from ctc_engine.interface.objects import read_array  # Files need neither xarray nor pandas.

        return read_array(data, DatasetSpec(**options))
    return read_dataset(sources(data), DatasetSpec(**options))


def fields_of(spec: Spec | None) -> dict[str, Any]:
    """Those that its maker set, for keywords to add to."""
    return {} if spec is None else {name: value for name, value in spec if name in spec.model_fields_set}


def field_of(data: Data, others: Sequence[Data] = ()) -> Field:
    return reduce(Field.joined, (as_field(read(one)) for one in (data, *others)))


def sources(data: Raw | Sequence[Raw]) -> list[Source]:
    items: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    found = []
    for number, item in enumerate(items, 1):
        if is_address(item):
            found.append(Source.at(Address.parse(item)))
        elif isinstance(item, str | PathLike):
            found += [Source(path, str(path)) for path in _matching(Path(item).expanduser())]
        else:
            from ctc_engine.interface.objects import source_of  # Files need neither xarray nor pandas.

            found.append(source_of(item, number))
    return found


def _matching(path: Path) -> list[Path]:
    found = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not found:
        raise InputError("no_files", f"No file is called {path}, or matches it.")
    return found


def new_data(data: Data) -> Field | list[Source]:
    """Files are left unread, as a model needs only some of their points."""
    return field_of(data) if isinstance(data, Field | Stations) else sources(data)
