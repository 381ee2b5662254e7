"""Mean maps by type, as CF data: of the variables that were classified, or of any other field."""

import numpy as np
import xarray as xr

from ctc_engine import parallel
from ctc_engine.catalogue import Catalogue
from ctc_engine.counts import ratio
from ctc_engine.field import Field
from ctc_engine.grid import Grid
from ctc_engine.model import Model
from ctc_engine.parallel import kernel
from ctc_engine.specs.dataset import Quantity
from ctc_engine.tiles import TILE_POINTS, frozen


def of_model(model: Model, catalogue: Catalogue) -> xr.Dataset:
    """`mean` and `anomaly`; and `mean_2`, `anomaly_2` and so on for further variables."""
    members = np.eye(len(model.order))[catalogue.types - 1]
    days = members.sum(axis=0)
    shares = ratio(members, days)
    parts, first = [], 0
    for number, normals in enumerate(model.preparation.variables, 1):
        centroids = model.centroids[model.order, first : first + normals.grid.size]
        departure = centroids / np.where((days[:, None] > 0) & (normals.weights > 0), normals.scale, np.nan)
        terms = shares.T @ normals.terms(catalogue.dates, catalogue.calendar)
        mean = departure + normals.centre + terms @ normals.climatology
        # With no climatology removed, the anomaly shown is still the one from the training days' mean.
        anomaly = departure + (0 if model.spec.preprocessing.anomaly == "none" else normals.centre)
        part = _maps(mean, anomaly, normals.grid, normals.quantity)
        parts.append(part.rename({name: f"{name}_{number}" for name in part.variables if number > 1}))
        first += normals.grid.size
    return _described(xr.merge(parts), days).assign_attrs(spec=model.spec.model_dump_json())


def of_field(catalogue: Catalogue, k: int, field: Field) -> xr.Dataset:
    """On the days that both have. The anomaly is from those days' mean; a missing value enters neither."""
    ours, theirs = catalogue.days_in(field.dates, field.calendar, field.variable)
    labels, values = catalogue.types[ours] - 1, frozen(field.values)
    sums, counts = np.zeros((2, k, field.grid.size))
    strips = parallel.blocks(field.grid.size, TILE_POINTS)
    parallel.each(lambda strip: _add(values, theirs, labels, strip.start, strip.stop, sums, counts), strips)
    mean, overall = ratio(sums, counts), ratio(sums.sum(axis=0), counts.sum(axis=0))
    maps = _maps(mean, mean - overall, field.grid, field.quantity)
    return _described(maps, np.bincount(labels, minlength=k))


@kernel
def _add(
    values: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    start: int,
    stop: int,
    sums: np.ndarray,
    counts: np.ndarray,
) -> None:
    """At these points, add each day's values to its type's sums, and count those that are not missing."""
    for day, label in enumerate(labels):
        stored = values[rows[day], start:stop]
        total, count = sums[label, start:stop], counts[label, start:stop]
        for point in range(len(stored)):
            present = stored[point] == stored[point]
            total[point] += stored[point] if present else 0.0
            count[point] += 1.0 if present else 0.0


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
