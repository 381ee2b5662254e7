"""Files to a daily field.

A format's reader (`netcdf`) describes and loads maps, in the terms of `maps`. Every other module
decides something about those maps without knowing the format; `reading` puts the steps in order.
"""

from ctc_engine.readers.maps import Source
from ctc_engine.readers.reading import read

__all__ = ["Source", "read"]
