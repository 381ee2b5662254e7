"""Files to a daily field, or to forecast runs.

A format's reader (`grib`; `netcdf` and `zarr_store`, through `cf`) describes and loads maps, in the terms of
`maps`. Every other module decides something about those maps without knowing the format. `survey` and
`record` put the steps in order, for `reading` and `runs`.
"""

from ctc_engine.readers.maps import Source
from ctc_engine.readers.parts import Target
from ctc_engine.readers.reading import read
from ctc_engine.readers.runs import Run, read_runs
from ctc_engine.readers.windows import regrid

__all__ = ["Run", "Source", "Target", "read", "read_runs", "regrid"]
