"""Typing an ensemble in NetCDF and Zarr, beside only loading its box with xarray on one core."""

from pathlib import Path

import numpy as np
import xarray as xr
import zarr

from benchmarks.ensemble import DAYS, MEMBERS, typing
from benchmarks.measure import alone, quickest, table
from benchmarks.record import Record

_STEP = 1.0
_LAYOUTS = {
    "NetCDF, a map a chunk": ("nc", (1, 1, 181, 360)),
    "NetCDF, 17 members a chunk": ("nc", (17, 21, 61, 120)),
    "Zarr, a map a chunk": ("zarr", (1, 1, 181, 360)),
    "Zarr, all members a chunk": ("zarr", (MEMBERS, 1, 181, 360)),
}


def run(folder: Path) -> None:
    record = Record(folder, years=3, step=_STEP).made()
    table(
        f"A synthetic global ensemble: {MEMBERS} members, {DAYS} days, six-hourly, {_STEP} degrees. "
        "Seconds, best of three.",
        ["Stored as", "xarray, loading only", "ctc", "Ratio"],
        (
            _row(record, name, folder / f"ensemble-{n}.{kind}", chunks)
            for n, (name, (kind, chunks)) in enumerate(_LAYOUTS.items())
        ),
    )


def _row(record: Record, name: str, path: Path, chunks: tuple[int, ...]) -> tuple[object, ...]:
    if not path.exists():
        _write(path, chunks)
    theirs, ours = alone(_loading, path)[0], alone(typing, record, path)[0]
    return name, theirs, ours, f"{theirs / ours:.1f}x"


def _loading(path: Path) -> float:
    def load() -> None:
        with xr.open_dataset(path) as stored:
            stored.msl.sel(latitude=slice(60, 15), longitude=slice(70, 140)).load()

    with zarr.config.set({"threading.max_workers": 1}):
        return quickest(load)[1]


def _write(path: Path, chunks: tuple[int, ...]) -> None:
    number, step, lat, lon = np.ogrid[:MEMBERS, : 24 * DAYS + 1 : 6, 90:-90.5:-_STEP, 0:360:_STEP]
    waves = 1500 * np.sin(np.radians(4 * lat)) * np.sin(np.radians(5 * lon - step * (1 + number / MEMBERS)))
    values = np.round(101_300 + waves + np.random.default_rng(0).normal(0, 5, waves.shape[2:])).astype("f4")
    axes = {
        "number": number.ravel().astype(int),
        "step": step.ravel().astype("timedelta64[h]"),
        "latitude": lat.ravel(),
        "longitude": lon.ravel(),
    }
    start = (), np.datetime64("2024-01-01", "s"), {"standard_name": "forecast_reference_time"}
    data = xr.Dataset({"msl": (tuple(axes), values, {"units": "Pa"})}, axes | {"time": start})
    if path.suffix == ".zarr":
        data.to_zarr(path, encoding={"msl": {"chunks": chunks}}, zarr_format=2)
    else:
        data.to_netcdf(path, encoding={"msl": {"chunksizes": chunks, "zlib": True, "complevel": 1}})
