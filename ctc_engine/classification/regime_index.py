"""The regime index of Michel and Rivière (2011): a day's standardised projection on a type's composite."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ctc_engine.classification import regimes
from ctc_engine.data import dates
from ctc_engine.preprocessing.coverage import around
from ctc_engine.preprocessing.preparation import Prepared, faults
from ctc_engine.specs.classification import Reach, Regimes


@dataclass(frozen=True, eq=False)
class RegimeIndex:
    patterns: np.ndarray
    """For each label, the composite anomaly of the days that the method gave it."""
    spread: np.ndarray
    """That of the training days' projections, whose mean is zero. NaN for a label that has no index."""

    @classmethod
    def learnt(cls, prepared: Prepared, labels: np.ndarray, k: int) -> Self:
        variables, sequence = prepared.preparation.variables, prepared.preparation.sequence
        # Prepared days are centred, but a composite departs from the climatology, if there is one.
        centre = np.concatenate(
            [one.centring.centre * one.scale * (one.anomaly != "none") for one in variables]
        )
        patterns = prepared.maps.centroids(labels, k) + np.tile(centre, sequence)
        spread = prepared.maps.products(patterns).std(axis=0)
        return cls(patterns, np.where(np.isin(range(k), labels) & (spread > 0), spread, np.nan))

    def of(self, prepared: Prepared) -> np.ndarray:
        """Days by labels."""
        return prepared.maps.products(self.patterns) / self.spread

    def in_training(self, prepared: Prepared, spec: Regimes) -> tuple[np.ndarray, np.ndarray]:
        """The days' misfit by life cycles, and which are undecided.

        A life cycle may begin or end on days that were not selected.
        """
        near = around(*prepared.days, Reach().widened(spec.min_days - 1))
        others = np.setdiff1d(np.intersect1d(near, prepared.fields[0].dates), prepared.dates)
        days, indices = prepared.dates, self.of(prepared)
        if len(others) and len(others := others[faults(prepared.preparation, prepared.fields, others) == ""]):
            beside = Prepared.of(prepared.preparation, prepared.fields, others)
            days, indices = np.r_[days, others], np.vstack([indices, self.of(beside)])
        order = days.argsort()
        known, rows = (
            (indices[order], dates.ordinals(days[order], prepared.calendar), spec),
            days[order].searchsorted(prepared.dates),
        )
        return regimes.misfit(*known)[rows], regimes.undecided(*known)[rows]
