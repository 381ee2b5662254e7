"""The daily values of a record: means, totals or extremes of its steps."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.load.screening import Screen
from ctc_engine.readers.load.slabs import Terms
from ctc_engine.readers.load.sums import summed
from ctc_engine.readers.resample.days import Days
from ctc_engine.readers.resample.steps import Steps
from ctc_engine.readers.scan.parts import Part

_EXTREMES: dict[str | None, np.ufunc] = {"max": np.maximum, "min": np.minimum}


class Block(NamedTuple):
    dates: np.ndarray
    values: np.ndarray
    provisional: np.ndarray


def blocks(
    parts: Sequence[Part], steps: Steps, days: Days, chosen: np.ndarray, screen: Screen
) -> Generator[Block]:
    """The days all of whose steps have data. `chosen` gives each step's map."""
    maps, combine = chosen[days.step], _EXTREMES.get(parts[0].daily_statistic, np.add)
    day = np.repeat(np.arange(len(days.dates)), np.diff(days.first_term))
    weight = days.weight if combine is np.add else np.ones(len(maps))
    provisional = np.logical_or.reduceat(steps.provisional[maps], days.first_term[:-1])
    with closing(
        summed(parts, Terms(day, steps.part[maps], steps.position[maps], weight), screen, combine)
    ) as sums:
        for which, values, blank in sums:
            block = Block(days.dates[which], values, provisional[which])
            yield Block(*(array[~blank] for array in block)) if blank.any() else block
