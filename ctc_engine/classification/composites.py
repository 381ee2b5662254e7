"""Mean maps by type, as CF data: of the variables that were classified, or of any other field."""

import numpy as np
import xarray as xr

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.model import Model
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.numerics import parallel, resampling
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.contrasts import Design
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.steps import Days
from ctc_engine.specs.dataset import Quantity

_STRIP = 1024
_ROUNDING = 1e-6
"""Of a field's values. A point that varies less is constant."""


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


def of_day(model: Model, catalogue: Catalogue, date: int, values: np.ndarray) -> np.ndarray:
    """A day of the main variable, and its anomaly. Their means over a type's days are its composites."""
    main, calendar = model.preparation.main, catalogue.calendar
    own = np.where(main.weights > 0, values, np.nan)
    anomaly = own - main.usual(Days(np.array([date]), calendar), np.ones((1, 1)))[0]
    if main.anomaly == "none":
        maps, count = of_model(model, catalogue), len(catalogue.dates)
        mean = (maps["mean"] * maps["frequency"]).sum("type").values.ravel()
        anomaly -= mean - main.usual(Days(catalogue.dates, calendar), np.full((count, 1), 1 / count))[0]
    return np.reshape([own, anomaly], (2, *main.grid.shape))


@reproducible
def of_field(catalogue: Catalogue, k: int, field: Field) -> xr.Dataset:
    """On the days that both have. A missing value enters no mean.

    The anomaly is from the field's own annual cycle, or for pressure its mean, and is zero over those days.
    `spread` is its standard deviation. `significant` marks where a type differs from the other days of its
    months, with the false discovery rate held on each map.
    """
    ours, theirs = catalogue.days_in(field.dates, field.calendar, field.variable)
    design = Design(theirs, field.dates[theirs], catalogue.types[ours] - 1, k)
    members = np.zeros((len(field.dates), k))
    members[theirs, design.groups] = 1
    terms = annual_cycle.terms(field.dates, field.calendar)
    weights = np.column_stack([members, annual_cycle.fitting(terms)])
    sums, cycle = np.split(weighted_sums(field.values, np.arange(len(terms)), weights), [k])
    mean, shared_terms = ratio(sums, members.sum(axis=0)[:, None]), terms[theirs]

    def of_strip(points: slice) -> np.ndarray:
        # The first pass serves all the points that are never missing. The others are NaN, and done again.
        level, gappy = mean[:, points], np.isnan(cycle[0, points])
        if gappy.any() or not annual_cycle.is_thermal(field.quantity):
            (raw,) = design.tallies(field.values, "group", points=points)
            level, gappy = raw.mean, gappy & raw.counts.any(axis=0)  # A masked sea needs no second try.
        if gappy.any():
            contrast = design.contrast(annual_cycle.anomalies(field.values[:, points], terms))
        else:
            contrast = design.contrast(field.values, (shared_terms, cycle[:, points]), points)
        shown = contrast.groups if annual_cycle.is_thermal(field.quantity) else raw
        anomaly = shown.mean - shown.total().mean
        spread = np.sqrt(ratio(shown.scatter, np.maximum(shown.counts - 1, 0)))
        overall = contrast.groups.total()
        varies = np.sqrt(ratio(overall.scatter, overall.counts)) > _ROUNDING * np.abs(level)
        # Pressure's anomaly keeps the annual cycle, which may outweigh what was tested.
        p = np.where(anomaly * contrast.difference > 0, contrast.p, np.maximum(contrast.p, 1))
        return np.array([level, anomaly, spread, np.where(varies, p, np.nan)])

    level, anomaly, spread, p = np.dstack(parallel.each(of_strip, parallel.blocks(field.grid.size, _STRIP)))
    maps = _maps(level, anomaly, field.grid, field.quantity)
    return _described(_with_uncertainty(maps, spread, p), members.sum(axis=0))


def _with_uncertainty(maps: xr.Dataset, spread: np.ndarray, p: np.ndarray) -> xr.Dataset:
    like = maps["mean"]
    significant = np.array(list(map(resampling.discoveries, p)))
    spread_attrs = {"long_name": f"standard deviation of {maps['anomaly'].long_name}", "units": like.units}
    maps = maps.assign(spread=(like.dims, spread.reshape(like.shape).astype("f4"), spread_attrs))
    if np.isnan(p).all():  # Too few years to test, which is not the same as finding nothing.
        return maps
    attrs = {"long_name": "anomaly is significant, at a false discovery rate of 5% on the map"}
    return maps.assign(significant=(like.dims, significant.reshape(like.shape), attrs))


def _maps(mean: np.ndarray, anomaly: np.ndarray, grid: Grid, quantity: Quantity) -> xr.Dataset:
    name = quantity.long_name

    def variable(values: np.ndarray, long_name: str) -> xr.Variable:
        attrs = {"long_name": long_name, "units": quantity.units}
        return xr.Variable(("type", "lat", "lon"), values.reshape(-1, *grid.shape).astype("f4"), attrs)

    return xr.Dataset(
        {"mean": variable(mean, name), "anomaly": variable(anomaly, f"{name} anomaly")},
        coords=grid.coordinates,
    )


def _described(maps: xr.Dataset, days: np.ndarray) -> xr.Dataset:
    return maps.assign(
        type=("type", np.arange(1, len(days) + 1, dtype="i4"), {"long_name": "circulation type"}),
        days=("type", days.astype("i4"), {"long_name": "days", "units": "1"}),
        frequency=("type", days / days.sum(), {"long_name": "share of days", "units": "1"}),
    ).assign_attrs(Conventions="CF-1.8", title="Circulation type composites")
