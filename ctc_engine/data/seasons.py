"""Which seasons and years of a record are complete.

A record is held against the days that it is meant to have. So a winter-only file, a 360-day calendar and
every fifth day lack nothing, and a lone December is no winter.
"""

from typing import NamedTuple

import numpy as np

from ctc_engine.data import dates
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Selection
from ctc_engine.specs.evaluation import SEASONS

_OF_A_SEASON, _OF_A_MONTH = 0.9, 0.5
"""The shares of their days that a complete season needs in all, and in each of its months."""


class Season(NamedTuple):
    """Months in a row. It takes the number of the year in which it ends."""

    last: int
    length: int

    @property
    def months(self) -> np.ndarray:
        return np.arange(self.last - self.length, self.last) % 12 + 1

    def years(self, days: np.ndarray) -> np.ndarray:
        return dates.years(days) + (dates.months(days) > self.last)


QUARTERS = {name: Season(2 + 3 * number, 3) for number, name in enumerate(SEASONS)}
CALENDAR_YEAR = Season(12, 12)


class Cover(NamedTuple):
    """Of one season, in each year that has any of its days."""

    years: np.ndarray
    days: np.ndarray
    expected: np.ndarray
    complete: np.ndarray


class Coverage:
    """How many days a record has in each month, and how many it should.

    `trained` marks the days that the selection chose, if others have been added to them since. Days outside
    `period` count as missing.
    """

    def __init__(
        self,
        days: np.ndarray,
        calendar: str,
        selection: Selection | None = None,
        trained: np.ndarray | slice = slice(None),
        period: Period | None = None,
    ) -> None:
        selection = selection or Selection()
        self._first_year = int(days[0] // 10_000)
        place = (dates.years(days) - self._first_year) * 12 + dates.months(days) - 1
        counted = np.arange((place[-1] // 12 + 1) * 12 + 1)
        firsts = (self._first_year + counted // 12) * 10_000 + (counted % 12 + 1) * 100 + 1
        starts = dates.ordinals(firsts, calendar)
        self.numbers = dates.ordinals(days, calendar)
        """Each day's ordinal."""

        origin = self.numbers[trained][0]
        expected = -np.diff((origin - starts) // selection.every).reshape(-1, 12)
        sampled = ~selection.skips(self.numbers - origin)

        def by_month(places: np.ndarray) -> np.ndarray:
            return np.bincount(places, minlength=expected.size).reshape(-1, 12)

        own = place[trained]
        self.held = (by_month(own) >= np.maximum(_OF_A_MONTH * expected, 1)).any(axis=0)
        """For each month of the year, whether the chosen days ever fill half of it."""
        # A month that the record passes over again and again is no part of it, as summer is of winter files.
        passed = by_month(np.arange(own[0], own[-1] + 1)).sum(axis=0) > 1
        self.wanted = (self.held | ~passed) & [selection.takes_month(month) for month in range(1, 13)]
        self.used = sampled & self.wanted[place % 12] & dates.within(days, period)
        """The days that lie in the period, in the record's months and on its step."""
        self._days, self._expected = by_month(place[self.used]), expected * self.wanted

    @property
    def year(self) -> Season:
        """The calendar's, unless that would cut a run of months such as November to March."""
        cut = self.wanted[0] and self.wanted[-1] and not self.wanted.all()
        return Season(int(self.wanted.argmin()), 12) if cut else CALENDAR_YEAR

    def months(self, season: Season) -> list[int]:
        return [month for month in season.months.tolist() if self.wanted[month - 1]]

    def of(self, season: Season) -> Cover:
        # With a year to either side, which has no days and should have as many as its neighbour.
        padded = np.pad(self._days, [(1, 1), (0, 0)]), np.pad(self._expected, [(1, 1), (0, 0)], "edge")
        count = len(self._days) + 1
        places = 12 * np.arange(1, count + 1)[:, None] + np.arange(season.last - season.length, season.last)
        days, expected = (table.ravel()[places] for table in padded)
        complete = (days >= _OF_A_MONTH * expected).all(axis=1)
        days, expected = days.sum(axis=1), expected.sum(axis=1)
        complete &= days >= _OF_A_SEASON * expected
        found = self._first_year + np.arange(count), days, expected, complete
        return Cover(*(column[days > 0] for column in found))
