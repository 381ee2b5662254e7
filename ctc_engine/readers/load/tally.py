"""What turned out to have data, counted as the days go by."""

from collections.abc import Iterable, Iterator

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers.load.means import Block


class Tally:
    def __init__(self, points: int) -> None:
        self.dates: list[int] = []
        self.provisional: list[int] = []
        self.days_without = np.zeros(points, np.int64)
        """For each point, the days with data on which it has none."""

    def values(self, blocks: Iterable[Block], files: str) -> Iterator[np.ndarray]:
        for block in blocks:
            if np.isnan(block.values.min(initial=0)):
                missing = np.isnan(block.values)
                # Steps that each lack other points can leave a day with none.
                some = ~missing.all(axis=1)
                block = Block(*(array[some] for array in block))
                self.days_without += missing[some].sum(axis=0)
            self.dates += block.dates.tolist()
            self.provisional += block.dates[block.provisional].tolist()
            yield block.values
        if not self.dates:
            raise InputError(
                "no_data",
                f"{files}: Every day has a map that is constant, missing or outside `valid_range`. "
                "Check `variable`, `level`, `region` and `period`.",
            )
