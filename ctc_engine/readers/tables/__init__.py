"""Tables in text to daily series.

`cells` and `stamps` give a frame of strings and its dates, whatever the strings mean. The other
modules make numbers of them; `reading` puts the steps in order.
"""

from ctc_engine.readers.tables.cells import is_table
from ctc_engine.readers.tables.reading import read_table

__all__ = ["is_table", "read_table"]
