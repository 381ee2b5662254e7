"""The types' frequencies and spells in one record, with their sampling error; and two records' difference."""

from typing import NamedTuple

import numpy as np
import scipy  # Its parts load on first use.

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.evaluation.persistence import follows, spell_starts
from ctc_engine.numerics import resampling
from ctc_engine.numerics.contingency import crosstab, ratio


class Estimate(NamedTuple):
    """For each type."""

    value: np.ndarray
    variance: np.ndarray
    """NaN with too few years."""
    years: np.ndarray
    """How many equal years it rests on."""

    @classmethod
    def of(cls, top: np.ndarray, bottom: np.ndarray, pull: np.ndarray | float = 0) -> "Estimate":
        """A quotient of sums, which are years by types. `pull` is taken from it in each resample."""
        replicates = ratio(resampling.resampled(top), resampling.resampled(bottom)) - pull
        years = resampling.effective(bottom)
        error = resampling.margin(replicates, years) / resampling.student(years - 1)
        enough = np.count_nonzero(bottom, axis=0) >= resampling.LEAST_YEARS
        return cls(ratio(top.sum(axis=0), bottom.sum(axis=0)), np.where(enough, error**2, np.nan), years)


class Difference(NamedTuple):
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray
    significant: np.ndarray
    error: np.ndarray


def difference(one: Estimate, less: Estimate) -> Difference:
    """Of independent records, by Welch's t."""
    value, variance = one.value - less.value, one.variance + less.variance
    freedom = ratio(variance**2, sum(ratio(part.variance**2, part.years - 1) for part in (one, less)))
    error = np.sqrt(variance)
    half = np.where(variance == 0, 0, resampling.student(freedom) * error)
    p = 2 * scipy.special.stdtr(freedom, -np.abs(ratio(value, error)))
    return Difference(value, value - half, value + half, p, resampling.discoveries(p), error)


class Tally:
    """A record's days, spells and pairs of days. A spell ends at any gap, as in `persistence`."""

    def __init__(self, catalogue: Catalogue, k: int) -> None:
        labels, self.years = catalogue.types - 1, resampling.Years.of(catalogue.dates)
        linked = follows(catalogue)
        starts = spell_starts(labels, linked)
        self.days = crosstab(self.years.index, labels, len(self.years), k)
        self.pairs = crosstab(labels[:-1][linked], labels[1:][linked], k, k)
        spells = crosstab(self.years.index[starts], labels[starts], len(self.years), k)
        self.frequency = Estimate.of(self.days, self.years.sizes[:, None])
        self.spell = Estimate.of(self.days, spells * linked.any())
