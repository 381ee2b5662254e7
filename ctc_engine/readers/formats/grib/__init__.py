"""GRIB 1 and 2, read message by message with ecCodes. Nothing is written beside the file."""

from collections.abc import Iterator
from contextlib import contextmanager

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib.starts import is_grib
from ctc_engine.readers.maps import File, Source
from ctc_engine.specs.dataset import Limits

__all__ = ["is_grib", "open_grib"]


@contextmanager
def open_grib(source: Source, limits: Limits) -> Iterator[File]:
    try:
        import eccodes  # noqa: F401
    except (ImportError, RuntimeError) as error:  # The second is the binding without its library.
        raise InputError(
            "unsupported_format",
            "It is GRIB, which needs ecCodes. Install ctc with its `grib` extra: `pip install '.[grib]'`.",
        ) from error
    from ctc_engine.readers.formats.grib.file import GribFile

    yield GribFile(source.path, limits)
