"""Whatever a caller has, as a dataset: paths, patterns, xarray or pandas."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd
import xarray as xr

from ctc_engine.datasets import as_field, read_dataset
from ctc_engine.errors import InputError
from ctc_engine.field import Field
from ctc_engine.readers import Source
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.stations import Stations

Raw: TypeAlias = str | PathLike[str] | xr.DataArray | xr.Dataset | pd.DataFrame | pd.Series
Data: TypeAlias = Raw | Sequence[Raw] | Field | Stations


def read(data: Data, **spec: Any) -> Field | Stations:
    """Read and check a dataset. The options are those of `POST /datasets`, such as `region` or `units`."""
    if isinstance(data, Field | Stations):
        if spec:
            raise InputError(
                "already_read", f"The data has been read, so {', '.join(spec)} can no longer apply."
            )
        return data
    with sources(data) as found:
        return read_dataset(found, DatasetSpec(**spec))


def field_of(data: Data, others: Sequence[Data] = ()) -> Field:
    return reduce(Field.joined, (as_field(read(one)) for one in (data, *others)))


@contextmanager
def sources(data: Raw | Sequence[Raw]) -> Iterator[list[Source]]:
    with TemporaryDirectory() as folder:
        items: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
        found = []
        for number, item in enumerate(items, 1):
            scratch = Path(folder, str(number))
            if isinstance(item, xr.DataArray):
                item = item.to_dataset(name=item.name or "values")
            if isinstance(item, xr.Dataset):
                found.append(Source(scratch, f"xarray object {number}", item))
            elif isinstance(item, pd.DataFrame | pd.Series):
                _as_table(item).to_csv(scratch, index=False)
                found.append(Source(scratch, f"pandas object {number}"))
            else:
                found += [Source(path, str(path)) for path in _matching(Path(item).expanduser())]
        yield found


def _as_table(frame: pd.DataFrame | pd.Series) -> pd.DataFrame:
    frame = pd.DataFrame(frame).rename(
        columns=lambda name: name if isinstance(name, str) else f"series {name}"
    )
    return frame.reset_index(names="date") if isinstance(frame.index, pd.DatetimeIndex) else frame


def _matching(path: Path) -> list[Path]:
    found = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not found:
        raise InputError("no_files", f"No file is called {path}, or matches it.")
    return found
