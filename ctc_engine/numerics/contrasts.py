"""How a group's days differ from all days of the same months, and how surely, at every point at once.

One pass tallies the values by year. What each year adds to an estimate then gives the spread that
resampling whole years tends to, without the cost of drawing them at each point of a map.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy  # Its parts load on first use.

from ctc_engine.data import dates
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import frozen
from ctc_engine.numerics.parallel import kernel

Normals = tuple[np.ndarray, np.ndarray]
"""Days by terms, and terms by points. Their product is taken from the values."""


class Tally(NamedTuple):
    """Of the values that are not NaN. Points are the last axis."""

    sums: np.ndarray
    counts: np.ndarray
    squares: np.ndarray

    def total(self) -> "Tally":
        return Tally(*(table.sum(axis=0) for table in self))

    @property
    def mean(self) -> np.ndarray:
        return ratio(self.sums, self.counts)

    @property
    def years(self) -> np.ndarray:
        """Of a table by year and group: the equal years that each group is worth, or NaN if too few."""
        often = np.count_nonzero(self.counts, axis=0) >= resampling.LEAST_YEARS
        enough = often & resampling.are_enough(self.counts.sum(axis=1))
        return np.where(enough, resampling.effective(self.counts), np.nan)

    @property
    def scatter(self) -> np.ndarray:
        """The sum of squares about the mean."""
        return np.maximum(self.squares - self.sums**2 / np.maximum(self.counts, 1), 0)


@dataclass(frozen=True, eq=False)
class Design:
    """Some rows of a record, with the date and the group of each. Groups count from 0."""

    rows: np.ndarray
    dates: np.ndarray
    groups: np.ndarray
    size: int

    @cached_property
    def years(self) -> resampling.Years:
        return resampling.Years.of(self.dates)

    def tallies(
        self, values: np.ndarray, *by: str, less: Normals | None = None, points: slice = slice(None)
    ) -> list[Tally]:
        """In one pass, a table for each of `by`, such as "year group". Only the last has `squares`."""
        axes = {
            "year": (self.years.index, len(self.years)),
            "month": (dates.months(self.dates) - 1, 12),
            "group": (self.groups, self.size),
        }
        labels, shapes = zip(
            *(zip(*map(axes.__getitem__, one.split()), strict=True) for one in by), strict=True
        )
        starts = np.cumsum([0, *map(np.prod, shapes)])
        cells = np.column_stack(list(map(np.ravel_multi_index, labels, shapes))) + starts[:-1]
        start, stop, _ = points.indices(values.shape[1])
        terms, normals = map(np.ascontiguousarray, less or (np.empty((len(cells), 0)), np.empty((0, 0))))
        tables, whole = np.zeros((3, starts[-1], stop - start)), np.zeros((starts[-1], 1))
        _add(frozen(np.ascontiguousarray(values)), self.rows, start, terms, normals, cells, tables, whole)
        tables[1] += whole
        tables[2, : starts[-2]] = np.nan
        parts = np.split(tables, starts[1:-1], axis=1)
        return [Tally(*part.reshape(3, *shape, -1)) for part, shape in zip(parts, shapes, strict=True)]

    def contrast(
        self, values: np.ndarray, less: Normals | None = None, points: slice = slice(None)
    ) -> "Contrast":
        """The values must be free of the annual cycle, once `less` is taken away."""
        by = "year group", "year month", "month group"
        return Contrast(*self.tallies(values, *by, less=less, points=points))


@dataclass(frozen=True, eq=False)
class Contrast:
    """Its figures are groups by points."""

    year_group: Tally
    year_month: Tally
    month_group: Tally

    @cached_property
    def groups(self) -> Tally:
        return self.month_group.total()

    @cached_property
    def difference(self) -> np.ndarray:
        """Each group's mean, less that of all days, with the months weighted as the group's are."""
        usual = (self.month_group.counts * self._normals[:, None]).sum(axis=0)
        return ratio(self.groups.sums - usual, self.groups.counts)

    @cached_property
    def through_normals(self) -> np.ndarray:
        """What each year adds to a group's sum by moving the months' means, which are estimates too."""
        shares = self.month_group.counts / np.maximum(self._months.counts, 1)[:, None]
        departures = self.year_month.sums - self.year_month.counts * self._normals
        return np.einsum("mgp,ymp->ygp", shares, departures)

    @cached_property
    def years(self) -> np.ndarray:
        return self.year_group.years

    @cached_property
    def error(self) -> np.ndarray:
        """The standard error of the difference."""
        own = self.year_group.sums - self.year_group.counts * self.groups.mean
        return ratio(resampling.error(own - self.through_normals, self.years), self.groups.counts)

    @cached_property
    def independent_variance(self) -> np.ndarray:
        """That of a group's sum, less the usual, were its days drawn one by one from their months."""
        days, months = self.month_group.counts, self._months
        total = np.maximum(months.counts, 1)[:, None]
        return (days * (1 - days / total) * months.scatter[:, None] / total).sum(axis=0)

    @property
    def p(self) -> np.ndarray:
        """Two-sided, by Student's t.

        A rare group that happens to miss all heavy rain also varies little, and would look surely dry.
        So the difference must also be too large for independent days, drawn from the same months.
        """
        size = np.abs(self.difference)
        between_years = scipy.special.stdtr(self.years - 1, -ratio(size, self.error))
        between_days = scipy.special.ndtr(
            -ratio(size * self.groups.counts, np.sqrt(self.independent_variance))
        )
        return 2 * np.maximum(between_years, between_days)

    @cached_property
    def _months(self) -> Tally:
        return Tally(*(table.sum(axis=1) for table in self.month_group))

    @cached_property
    def _normals(self) -> np.ndarray:
        return np.nan_to_num(self._months.mean)


@kernel
def _add(
    values: np.ndarray,
    rows: np.ndarray,
    start: int,
    terms: np.ndarray,
    normals: np.ndarray,
    cells: np.ndarray,
    tables: np.ndarray,
    whole: np.ndarray,
) -> None:
    """A day without gaps is counted once in `whole`, and not at every point."""
    row = np.empty(tables.shape[2])
    for day in range(len(rows)):
        stored = values[rows[day], start : start + len(row)]
        check = 0.0
        for point in range(len(row)):
            row[point] = stored[point]
        _take_away(terms[day], normals, row)
        for point in range(len(row)):
            check += row[point]
        for cell in cells[day]:
            if check == check:
                whole[cell, 0] += 1
            else:
                counts = tables[1, cell]
                for point in range(len(row)):
                    counts[point] += 1.0 if row[point] == row[point] else 0.0
        if check != check:
            for point in range(len(row)):
                row[point] = row[point] if row[point] == row[point] else 0.0
        for cell in cells[day]:
            sums = tables[0, cell]
            for point in range(len(row)):
                sums[point] += row[point]
        squares = tables[2, cells[day, -1]]
        for point in range(len(row)):
            squares[point] += row[point] * row[point]


@kernel
def _take_away(factors: np.ndarray, normals: np.ndarray, row: np.ndarray) -> None:
    """Four terms in one sweep. Past the last, it is repeated with no weight."""
    last = len(factors) - 1
    for i in range(0, len(factors), 4):
        j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        a, b, c, d = factors[i], factors[j] * (j > i), factors[k] * (k > j), factors[m] * (m > k)
        w, x, y, z = normals[i], normals[j], normals[k], normals[m]
        if a != 0 or b != 0 or c != 0 or d != 0:
            for point in range(len(row)):
                row[point] -= a * w[point] + b * x[point] + c * y[point] + d * z[point]
