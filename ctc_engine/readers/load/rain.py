"""Checks on daily rain, whose units and accumulation are the easiest to get wrong."""

from collections.abc import Iterable, Iterator

import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.readers.load.means import Block
from ctc_engine.readers.quantities import RAIN

_SEASON = 90
_DRIZZLE = 0.3
"""A season whose wettest day has fewer millimetres than this, yet some, was most likely in metres."""


def checked(blocks: Iterable[Block], files: str, units_declared: bool) -> Iterator[Block]:
    """The blocks, with the slight negatives that packing leaves set to zero."""
    least, most = RAIN.plausible
    wettest, days = 0.0, 0
    for block in blocks:
        wrong = (block.values < least) | (block.values > most)
        if wrong.any():
            day, point = np.argwhere(wrong)[0]
            raise InputError(
                "implausible_values",
                f"{files}: Rain comes to {block.values[day, point]:.6g} mm on {dates.iso(block.dates[day])}. "
                "Set `units` and `accumulation` to those of the stored values.",
            )
        np.maximum(block.values, 0, out=block.values)
        wettest, days = np.fmax.reduce(block.values, axis=None, initial=wettest), days + len(block.dates)
        yield block
    if days >= _SEASON and 0 < wettest < _DRIZZLE and not units_declared:
        raise InputError(
            "implausible_values",
            f"{files}: The wettest of {days} days has {wettest:.2g} mm, so the file's units look wrong. "
            "Set `units` to those of the stored values, even if they are the file's own.",
        )
