"""Whatever a caller has, as a dataset: paths, patterns, xarray or pandas."""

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
from ctc_engine.specs.dataset import DatasetSpec

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

Raw: TypeAlias = Union[str, PathLike[str], "xr.DataArray", "xr.Dataset", "pd.DataFrame", "pd.Series"]
Data: TypeAlias = Raw | Sequence[Raw] | Field | Stations


def read(data: Data, **spec: Any) -> Field | Stations:
    """Read and check a dataset. The options are those of `POST /datasets`, such as `region` or `units`."""
    if isinstance(data, Field | Stations):
        if spec:
            raise InputError(
                "already_read", f"The data has been read, so {', '.join(spec)} can no longer apply."
            )
        return data
    return read_dataset(sources(data), DatasetSpec(**spec))


def field_of(data: Data, others: Sequence[Data] = ()) -> Field:
    return reduce(Field.joined, (as_field(read(one)) for one in (data, *others)))


def sources(data: Raw | Sequence[Raw]) -> list[Source]:
    items: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    found = []
    for number, item in enumerate(items, 1):
        if isinstance(item, str | PathLike):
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
