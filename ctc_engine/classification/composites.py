"""Mean maps by type, as CF data: of the variables that were classified, or of any other field."""

import numpy as np
import xarray as xr

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.model import Model
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.numerics import parallel
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.steps import Days
from ctc_engine.specs.dataset import Quantity

_STRIP = 128


def of_model(model: Model, catalogue: Catalogue) -> xr.Dataset:
    """`mean` and `anomaly`; and `mean_2`, `anomaly_2` and so on for further variables."""
    members = np.eye(len(model.order))[catalogue.types - 1]
    days = members.sum(axis=0)
    shares = ratio(members, days)
    parts, first, when = [], 0, Days(catalogue.dates, catalogue.calendar)
    for number, normals in enumerate(model.preparation.variables, 1):
        points, usual = slice(first, first + normals.grid.size), normals.usual(when, shares)
        if model.means is None:
            mean = normals.unweighted(model.centroids[model.order, points]) + usual
        else:
            mean = np.where(normals.weights > 0, model.means[model.order, points], np.nan)
        mean[days == 0] = np.nan
        anomaly = mean - usual
        if normals.anomaly == "none":  # The anomaly shown is still the one from the training days' mean.
            anomaly -= days[days > 0] @ anomaly[days > 0] / days.sum()
        part = _maps(mean, anomaly, normals.grid, normals.quantity)
        parts.append(part.rename({name: f"{name}_{number}" for name in part.variables if number > 1}))
        first += normals.grid.size
    return _described(xr.merge(parts), days).assign_attrs(spec=model.spec.model_dump_json())


@reproducible
def of_field(catalogue: Catalogue, k: int, field: Field) -> xr.Dataset:
    """On the days that both have. A missing value enters no mean.

    The anomaly is from the field's own annual cycle, or for pressure its mean, and is zero over those days.
    """
    ours, theirs = catalogue.days_in(field.dates, field.calendar, field.variable)
    members = np.zeros((len(field.dates), k))
    members[theirs, catalogue.types[ours] - 1] = 1
    harmonics = annual_cycle.HARMONICS * annual_cycle.is_thermal(field.quantity)
    terms = annual_cycle.terms(field.dates, field.calendar, harmonics)

    # One pass serves all the points that are never missing. The others come out as NaN, and are done again.
    weights = np.column_stack([members, annual_cycle.fitting(terms)[:, 1:]])
    sums, cycle = np.split(weighted_sums(field.values, np.arange(len(terms)), weights), [k])
    departures = sums - members.T @ terms[:, 1:] @ cycle
    counts = np.repeat(members.sum(axis=0)[:, None], field.grid.size, axis=1)

    def with_gaps(points: np.ndarray) -> None:
        values = field.values[:, points]
        counts[:, points] = members.T @ ~np.isnan(values)
        held = counts[:, points].any(axis=0)
        sums[:, points] = departures[:, points] = 0
        if held.any():
            values, points = values[:, held], points[held]
            sums[:, points] = members.T @ np.nan_to_num(values)
            departures[:, points] = members.T @ np.nan_to_num(annual_cycle.anomalies(values, terms))

    gappy = np.flatnonzero(np.isnan(departures).any(axis=0))
    parallel.each(with_gaps, [gappy[strip] for strip in parallel.blocks(len(gappy), _STRIP)])
    anomaly = ratio(departures, counts) - ratio(departures.sum(axis=0), counts.sum(axis=0))
    return _described(_maps(ratio(sums, counts), anomaly, field.grid, field.quantity), members.sum(axis=0))


def _maps(mean: np.ndarray, anomaly: np.ndarray, grid: Grid, quantity: Quantity) -> xr.Dataset:
    name = quantity.long_name

    def variable(values: np.ndarray, long_name: str) -> xr.Variable:
        attrs = {"long_name": long_name, "units": quantity.units}
        return xr.Variable(("type", "lat", "lon"), values.reshape(-1, *grid.shape).astype("f4"), attrs)

    return xr.Dataset(
        {"mean": variable(mean, name), "anomaly": variable(anomaly, f"{name} anomaly")},
        coords={
            "lat": ("lat", grid.lat, {"standard_name": "latitude", "units": "degrees_north"}),
            "lon": ("lon", grid.lon, {"standard_name": "longitude", "units": "degrees_east"}),
        },
    )


def _described(maps: xr.Dataset, days: np.ndarray) -> xr.Dataset:
    return maps.assign(
        type=("type", np.arange(1, len(days) + 1, dtype="i4"), {"long_name": "circulation type"}),
        days=("type", days.astype("i4"), {"long_name": "days", "units": "1"}),
        frequency=("type", days / days.sum(), {"long_name": "share of days", "units": "1"}),
    ).assign_attrs(Conventions="CF-1.8", title="Circulation type composites")
