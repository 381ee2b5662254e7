"""The sampling error of a frequency, when anomalies are from the record's own mean.

Much of that error is the chance that the years had an unusual mean map. Removing their own mean removes
that part too. Intervals that kept it would be far too wide, and would pass a poor model.
"""

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.projections.estimates import Estimate
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.numerics import resampling
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import Layer


class OwnClimate:
    """How each day of a model pulls on each type's frequency, through the mean that it is part of."""

    def __init__(self, classification: Classification, field: Field, days: Catalogue) -> None:
        self._days, self._members = days.dates, np.eye(len(classification.types))[days.types - 1]
        months = dates.months(days.dates)[:, None] == np.unique(dates.months(days.dates))
        scores = _scores(classification, field, days.dates)
        scores -= months @ (months.T @ scores / months.sum(axis=0)[:, None])
        # For Gaussian scores, a regression's slopes are the frequencies' answer to a shift of all the days.
        self._pulls = scores @ np.linalg.lstsq(scores, self._members, rcond=1e-4)[0]

    def frequency(self, counted: np.ndarray, reference: np.ndarray) -> Estimate:
        """On some of the dates, with the mean taken anew from the reference dates of each resample."""
        ours, theirs = np.isin(self._days, counted)[:, None], np.isin(self._days, reference)[:, None]
        either = (ours | theirs)[:, 0]
        years = resampling.Years.of(self._days[either])
        hits, days, pulls, pulling = (
            years.sums(part[either]) for part in (self._members * ours, ours, self._pulls * theirs, theirs)
        )
        return Estimate.of(hits, days, ratio(resampling.resampled(pulls), resampling.resampled(pulling)))


def _scores(classification: Classification, field: Field, days: np.ndarray) -> np.ndarray:
    """Each day along each type's composite anomaly."""
    normals, rows = classification.model.preparation.main, np.searchsorted(field.dates, days)
    patterns = classification.composites()["anomaly"].values.reshape(len(classification.types), -1)
    level = np.nan_to_num(np.nanmean(normals.monthly, axis=0))
    maps = Samples.of_layer(Layer.of(field.values).on(rows).less(level))
    return maps.project(np.nan_to_num(patterns * normals.weights), np.float32)[0]
