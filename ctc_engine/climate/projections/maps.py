"""A model's own composites, and how they compare with those of the training days."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.climate.projections.samples import Samples
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.numerics.contingency import crosstab, ratio, row_shares
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.prediction.conform import place
from ctc_engine.preprocessing.preparation import Normals
from ctc_engine.preprocessing.steps import Days


class Compared(NamedTuple):
    composites: xr.Dataset
    correlation: np.ndarray
    rmse: np.ndarray
    mean_error: float


def compare(
    classification: Classification, field: Field, chosen: Samples, trained_on: Field | None
) -> Compared:
    """Of the main variable, which `field` holds on the classification's grid.

    Anomalies are those by which the days were typed: from the training climate, after any reference days
    have taken the model's mean bias away. Composites of fewer months are scored only given `trained_on`.
    """
    normals, k = classification.model.preparation.main, len(classification.types)
    days, reference, training = chosen.first, chosen.reference, classification.catalogue
    trained, seasonal = classification.composites(), normals.anomaly == "seasonal"
    mean, anomaly = (trained[name].values.reshape(k, -1).astype(float) for name in ("mean", "anomaly"))
    if chosen.own_composites and trained_on is not None:
        (main, *_), _ = place(classification.model.preparation, trained_on)
        theirs = _means(main, chosen.training, chosen.training.types - 1, k)
        anomaly += theirs - mean - _usual(normals, chosen.training, k) + _usual(normals, training, k)
        mean, training = theirs, chosen.training
    theirs, ours = _by_month(training, k), _by_month(days, k)
    months = ours.any(axis=0)
    usual = np.nan_to_num(normals.monthly)
    usual_mean = np.average(usual, axis=0, weights=theirs.sum(axis=0) * months)

    own = _means(field, days, days.types - 1, k)
    error = own - mean
    if seasonal:
        climate = (
            usual if reference is None else _means(field, reference, dates.months(reference.dates) - 1, 12)
        )
        error -= row_shares(ours)[:, months] @ climate[months] - row_shares(theirs) @ usual
    elif reference is not None:
        error -= _means(field, reference, np.zeros_like(reference.types), 1) - usual_mean

    counts, weights = ours.sum(axis=1), normals.weights
    overall = np.average(own[counts > 0], axis=0, weights=counts[counts > 0])
    maps = trained[["mean", "anomaly", "days", "frequency"]].drop_vars("name").drop_attrs(deep=False)
    shape = maps["mean"].shape
    figures = {"mean": own.reshape(shape), "anomaly": (anomaly + error).reshape(shape), "days": counts}
    figures["frequency"] = counts / counts.sum()
    scored = np.where(chosen.own_composites and trained_on is None, np.nan, error)
    return Compared(
        maps.copy(data={name: values.astype(maps[name].dtype) for name, values in figures.items()}),
        _correlation(anomaly + scored, anomaly, weights),
        np.sqrt(_over_area(scored**2, weights)),
        float(np.sqrt(_over_area((overall - usual_mean) ** 2, weights))),
    )


def _usual(normals: Normals, days: Catalogue, k: int) -> np.ndarray:
    members = np.eye(k)[days.types - 1]
    return normals.usual(Days(days.dates, days.calendar), ratio(members, members.sum(axis=0)))


def _by_month(catalogue: Catalogue, k: int) -> np.ndarray:
    return crosstab(catalogue.types - 1, dates.months(catalogue.dates) - 1, k, 12)


def _means(field: Field, days: Catalogue, groups: np.ndarray, count: int) -> np.ndarray:
    """A day with gaps is left out, unless most have them: then the points that any lacks have no mean."""
    partial = days.flagged("partial_area")
    kept = ~partial | (partial.mean() > 0.5)
    members = np.eye(count)[groups[kept]]
    sums = weighted_sums(field.values, np.searchsorted(field.dates, days.dates[kept]), members)
    return ratio(sums, members.sum(axis=0)[:, None])


def _over_area(maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return ratio(np.nan_to_num(maps) @ weights, ~np.isnan(maps) @ weights)


def _correlation(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    both = np.where(np.isnan(first + second), np.nan, [first, second])
    first, second = both - _over_area(both, weights)[..., None]
    spreads = _over_area(first**2, weights) * _over_area(second**2, weights)
    return ratio(_over_area(first * second, weights), np.sqrt(spreads))
