"""NetCDF 3 and 4."""

from ctc_engine.readers.formats.netcdf.file import open_classic, open_hdf5

__all__ = ["open_classic", "open_hdf5"]
