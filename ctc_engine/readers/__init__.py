"""Files to a daily field, or to forecast runs.

The stages are packages: `formats` describes and loads maps, `scan` chooses among them, `regrid` and
`resample` plan our grid and our days, and `load` reads the values. No stage after the first knows the
format. `reading` and `runs` put them in order, and `tables` reads series.
"""

from ctc_engine.readers.maps import Source
from ctc_engine.readers.reading import read
from ctc_engine.readers.runs import Run, read_runs
from ctc_engine.readers.scan.parts import Target

__all__ = ["Run", "Source", "Target", "read", "read_runs"]
