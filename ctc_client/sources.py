"""Whatever a caller has, as files to upload: paths, patterns, addresses, xarray or pandas."""

import errno
import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from ctc_engine.errors import InputError
from ctc_engine.remote import copies
from ctc_engine.specs.address import Address, is_address, without_credentials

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


def stores(given: list[Item]) -> list[str]:
    """Their addresses, if all are remote Zarr stores. Those cannot be uploaded, so the server reads them."""
    texts = [item for item in given if isinstance(item, str) and is_address(item)]
    if len(texts) < len(given) or not all(Address.parse(text).suggests_store for text in texts):
        return []
    return [str(without_credentials(text)) for text in texts]


@contextmanager
def as_file(item: Item) -> Iterator[tuple[Path, str]]:
    """With its name. What is at an address is fetched here, with the caller's own credentials."""
    if isinstance(item, str | PathLike):
        with copies.local(item) as path:
            if path.is_dir():
                raise InputError(
                    "unsupported_format",
                    f"{path} is a folder. Zip a Zarr store, or else give the files in it.",
                )
            yield path, Address.parse(item).name if is_address(item) else path.name
        return
    from ctc_client import objects  # Files need neither xarray nor pandas.

    with TemporaryDirectory() as folder:
        path = objects.write(item, Path(folder))
        yield path, path.name


def _is_path(item: Item) -> bool:
    return isinstance(item, str | PathLike) and not is_address(item)


def _matching(pattern: str | PathLike[str]) -> list[Path]:
    path = Path(pattern).expanduser()
    found = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not found:
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", str(path))
    return found
