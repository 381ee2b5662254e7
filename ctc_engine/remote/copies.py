"""One file, wherever it is, for what needs a path."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from ctc_engine.errors import InputError
from ctc_engine.specs.address import Address, is_address
from ctc_engine.specs.dataset import Limits


@contextmanager
def local(given: str | PathLike[str]) -> Iterator[Path]:
    """A path as it is, or a copy of the file at an address until this is left."""
    if not is_address(given):
        yield Path(given).expanduser()
        return
    from ctc_engine.remote.fetching import Fetcher  # Local files need not wait for httpx.

    with Fetcher(Limits()) as fetcher:
        if not isinstance(found := fetcher.fetch(address := Address.parse(given)), Path):
            raise InputError(
                "unsupported_format",
                f"{address}: It is a Zarr store, and not one file. To push it, end its address in `/`.",
            )
        yield found
