"""Files to a daily field, or to forecast runs.

A format's reader (`cf`, `grib`) describes and loads maps, in the terms of `maps`. Every other module
decides something about those maps without knowing the format; `reading` puts the steps in order.
"""

from ctc_engine.readers.maps import Source
from ctc_engine.readers.parts import Target
from ctc_engine.readers.reading import read
from ctc_engine.readers.runs import Run, read_runs
from ctc_engine.readers.windows import regrid

__all__ = ["Run", "Source", "Target", "read", "read_runs", "regrid"]
