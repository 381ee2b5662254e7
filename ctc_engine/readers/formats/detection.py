"""Which reader a file needs, judged by its content and never by its name."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from ctc_engine.errors import InputError
from ctc_engine.readers.formats import grib, netcdf
from ctc_engine.readers.maps import File, Source
from ctc_engine.readers.tables import is_table
from ctc_engine.specs.dataset import Limits

_READERS: dict[bytes, Callable[[Source, Limits], AbstractContextManager[File]]] = {
    b"CDF\x01": netcdf.open_classic,
    b"CDF\x02": netcdf.open_classic,
    b"CDF\x05": netcdf.open_classic,
    b"\x89HDF\r\n\x1a\n": netcdf.open_hdf5,
}
_UNSUPPORTED = {
    b"BZh": "is compressed with bzip2. Unpack it first",
    b"\xfd7zXZ": "is compressed with xz. Unpack it first",
    b"(\xb5/\xfd": "is compressed with Zstandard. Unpack it first",
    b"\x1f\x9d": "is compressed with compress. Unpack it first",
    b"7z\xbc\xaf": "is a 7z archive. Unpack it first",
    b"Rar!": "is a RAR archive. Unpack it first",
    b"BUFR": "is BUFR, which holds observations. Give gridded data",
    b"\x0e\x03\x13\x01": "is HDF4. Convert it to NetCDF",
}


def holds_maps(source: Source) -> bool:
    """Whether it is of a format that does."""
    in_place = source.dataset is not None or source.store is not None or source.path.is_dir()
    return in_place or source.head(8).startswith(tuple(_READERS)) or grib.is_grib(source)


def open_file(source: Source, limits: Limits) -> AbstractContextManager[File]:
    # xarray and zarr are slow to import, so they wait until they are needed.
    if source.dataset is not None:
        from ctc_engine.readers.formats import in_memory

        return in_memory.open_dataset(source.dataset, limits)
    if source.store or source.path.is_dir():
        from ctc_engine.readers.formats import zarr_store

        if source.store or zarr_store.is_store(source.path):
            return zarr_store.open_store(source, limits)
        raise InputError("unsupported_format", "It is a folder, and not a Zarr store. Give the files in it.")
    if not source.path.is_file():
        raise InputError("unreadable_file", "There is no such file.")
    head = source.head(512)
    for signature, reader in _READERS.items():
        if head.startswith(signature):
            return reader(source, limits)
    if head[257:262] == b"ustar":
        raise InputError("unsupported_format", "It is a tar archive. Unpack it, and give the files in it.")
    for signature, cause in _UNSUPPORTED.items():
        if head.startswith(signature):
            raise InputError("unsupported_format", f"It {cause}.")
    if grib.is_grib(source):
        return grib.open_grib(source, limits)
    if not head:
        raise InputError("unreadable_file", "It is empty. Download it again.")
    if head.lstrip().startswith((b"<", b"{")):
        raise InputError("unreadable_file", "It is a web page or a server's message. Download it again.")
    if is_table(source):
        raise InputError(
            "unsupported_format",
            "It is text, such as a table or a server's message, and holds no maps. "
            "Give gridded files, or download it again.",
        )
    raise InputError("unreadable_file", "It is not NetCDF or GRIB, nor any other format that is recognised.")
