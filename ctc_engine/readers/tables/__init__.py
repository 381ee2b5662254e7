"""Tables, in text or from pandas, to daily series.

`cells` gives a `table`, and `stamps` its dates. The other modules make numbers of it, as `reading` directs.
"""

import codecs
import re
from collections.abc import Sequence

from ctc_engine.data.stations import Stations
from ctc_engine.readers.maps import Source
from ctc_engine.specs.dataset import DatasetSpec, Limits


def is_table(source: Source) -> bool:
    """Whether it is from pandas, or is text other than a web page or a server's message."""
    head = source.head(4096).removeprefix(codecs.BOM_UTF8).strip()
    if source.frame is not None or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return bool(head) and not re.search(rb"\A[<{]|[\x00-\x08]", head)


def read_table(sources: Sequence[Source], spec: DatasetSpec, limits: Limits) -> Stations:
    """The daily series in these tables. Raises `InputError` wherever the right answer is in doubt."""
    from ctc_engine.readers.tables.reading import read_stations  # Maps need not wait for pandas.

    return read_stations(sources, spec, limits)
