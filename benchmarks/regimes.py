"""Year-round regimes, from a field to types and indices, beside a plain xarray and scikit-learn script."""

from collections.abc import Callable

import numpy as np
import xarray as xr
from scipy import signal
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

import ctc_engine as ctc
from benchmarks.measure import alone, peak_bytes, table, timed
from benchmarks.record import Record
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.workflows.warm import warm_up


def run(record: Record) -> None:
    size = record.mapped().values.nbytes
    sides = {
        "xarray and scikit-learn": alone(_measured, _script, record),
        "ctc": alone(_measured, _ours, record),
    }
    table(
        f"`year_round_regimes` on {record}. Memory is in fields, with the field itself.",
        ["", "Seconds", "Peak memory", "Without the program"],
        ((name, took, peak / size, (peak - idle) / size) for name, ((_, took, idle), peak) in sides.items()),
    )
    print(f"\nAdjusted Rand index: {adjusted_rand_score(*(side[0][0] for side in sides.values())):.3f}")


def _measured(work: Callable[[Field], np.ndarray], record: Record) -> tuple[np.ndarray, float, int]:
    warm_up()
    work(Record(record.root, 3, 2.5).made().in_memory())
    idle = peak_bytes()
    return *timed(work, record.in_memory()), idle


def _ours(field: Field) -> np.ndarray:
    return ctc.fit(
        field, preset="year_round_regimes", regimes={"threshold": None}
    ).classification.catalogue.types


def _script(field: Field) -> np.ndarray:
    """float32 throughout, in place where it can be, and with matrix products for the cycle and the filter."""
    times = dates.year_fraction(field.dates, field.calendar)
    maps = xr.DataArray(field.values, {"day": ("time", (times * 365).astype(int))}, ["time", "point"])
    angles = 2 * np.pi * times[:, None] * np.arange(1, 4)
    terms = np.column_stack([np.ones(len(times)), np.cos(angles), np.sin(angles)]).astype("f4")
    maps -= maps[0].values.copy()
    maps -= terms @ (np.linalg.pinv(terms) @ maps.values)

    weights, smooth = signal.firwin(21, 0.2, window="lanczos"), xr.zeros_like(maps)
    for first in range(0, len(maps), 64):
        rows, sources = np.arange(first, min(first + 64, len(maps))), slice(max(first - 10, 0), first + 74)
        lags = np.arange(len(maps))[sources] - rows[:, None]
        band = np.where(np.abs(lags) <= 10, weights[(lags + 10) % 21], 0)
        smooth.values[rows] = (band / band.sum(axis=1, keepdims=True)).astype("f4") @ maps.values[sources]

    area, groups = (field.grid.area / field.grid.area.sum()).astype("f4"), smooth.groupby("day").groups
    near = (np.abs((np.arange(365)[:, None] - np.array(list(groups)) + 182) % 365 - 182) <= 15).astype("f4")
    shares = near / (near @ [len(rows) for rows in groups.values()])[:, None].astype("f4")
    sums, squares = np.zeros((2, len(groups), maps.shape[1]), "f4")
    for day, rows in enumerate(groups.values()):
        some = smooth.values[rows]
        sums[day], squares[day] = some.sum(axis=0), np.einsum("ij,ij->j", some, some)
    smooth /= (np.sqrt(shares @ squares - (shares @ sums) ** 2) @ area)[smooth.day, None]
    smooth *= np.sqrt(area)

    left, lengths, _ = randomized_svd(smooth.values, 7, n_iter=2, random_state=0)
    with threadpool_limits(1, "blas"):
        labels = KMeans(7, n_init=100, random_state=0).fit_predict(left * lengths)
    members = np.eye(7, dtype="f4")[labels]
    projections = smooth.values @ ((members / members.sum(axis=0)).T @ smooth.values).T
    assert np.isfinite((projections - projections.mean(axis=0)) / projections.std(axis=0)).all()
    return labels
