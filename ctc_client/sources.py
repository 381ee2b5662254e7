"""Whatever a caller has, as files to upload: paths, patterns, xarray or pandas."""

import errno
import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias, Union

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

Item: TypeAlias = Union[str, PathLike[str], "xr.DataArray", "xr.Dataset", "pd.DataFrame", "pd.Series"]
Data: TypeAlias = Item | Sequence[Item]


def items(data: Data) -> list[Item]:
    """Each object, and each file that a pattern matches."""
    given: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    return [one for item in given for one in (_matching(item) if _is_path(item) else [item])]


def is_pandas(item: Item) -> bool:
    return hasattr(type(item), "to_csv")


@contextmanager
def as_file(item: Item) -> Iterator[Path]:
    if isinstance(item, str | PathLike):
        yield Path(item).expanduser()
        return
    from ctc_client import objects  # Files need neither xarray nor pandas.

    with TemporaryDirectory() as folder:
        yield objects.write(item, Path(folder))


def _is_path(item: Item) -> bool:
    return isinstance(item, str | PathLike)


def _matching(pattern: str | PathLike[str]) -> list[Path]:
    path = Path(pattern).expanduser()
    found = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not found:
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", str(path))
    return found
