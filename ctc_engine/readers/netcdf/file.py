"""A NetCDF file's variables, and their maps as stacks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import netCDF4
import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.readers import limits as limit
from ctc_engine.readers.maps import File, Loader, Source, Stack, Variable
from ctc_engine.readers.netcdf import axes, classic, hdf5, times
from ctc_engine.readers.netcdf.attributes import text
from ctc_engine.readers.netcdf.packing import Packing
from ctc_engine.readers.netcdf.values import Box
from ctc_engine.specs.dataset import Limits

_PRELIMINARY_EXPVER = ("5", "5.0")


@contextmanager
def open_classic(source: Source, limits: Limits) -> Iterator[File]:
    classic.require_whole(source.path)
    with _damage_refused(), _dataset(source.path) as dataset:
        yield _File(source.path, dataset, limits)


@contextmanager
def open_hdf5(source: Source, limits: Limits) -> Iterator[File]:
    with _damage_refused():
        hdf5.require_self_contained(source.path)
        with _dataset(source.path) as dataset:
            yield _File(source.path, dataset, limits)


def _dataset(path: Path) -> netCDF4.Dataset:
    # The library fetches whatever looks like a URL, and an absolute path never does.
    return netCDF4.Dataset(path.resolve())


@contextmanager
def _damage_refused() -> Iterator[None]:
    """The libraries' own messages show the path, and say little more than this."""
    try:
        yield
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise InputError(
            "unreadable_file", "It is damaged, or is not NetCDF as CF describes it. Download it again."
        ) from error


@contextmanager
def _open_box(
    path: Path,
    name: str,
    dimensions: tuple[str | None, str, str],
    fixed: dict[str, int],
    rows: np.ndarray,
    columns: np.ndarray,
) -> Iterator[Loader]:
    with _damage_refused():
        dataset = _dataset(path)
    with dataset:
        box = _damage_refused()(Box)(dataset.variables[name], dimensions, fixed, rows, columns)
        yield _damage_refused()(box.load)


class _File:
    def __init__(self, path: Path, dataset: netCDF4.Dataset, limits: Limits) -> None:
        self._path, self._dataset = path, dataset
        # A few bytes can declare an axis of any length, and axes are read whole.
        longest = max(map(len, dataset.dimensions.values()), default=0)
        limit.require(limits, "max_steps", longest, "Its longest axis has {} values")

    def variables(self) -> list[Variable]:
        every = self._dataset.variables.values()
        labels = {name for v in every for key in ("coordinates", "bounds") for name in text(v, key).split()}
        maps = [
            v
            for v in every
            if v.ndim >= 2
            and isinstance(v.datatype, np.dtype)
            and v.dtype.kind in "iuf"
            and v.name not in labels
            and not v.name.endswith(("_bnds", "_bounds"))
            and not times.is_time(v)
        ]
        # Land masks and cell areas come along with the data, and have no time.
        along_time = {name for v in every if v.ndim == 1 and times.is_time(v) for name in v.dimensions}
        return [_describe(v) for v in [v for v in maps if along_time & set(v.dimensions)] or maps]

    def stacks(self, variable: Variable, level: float | None) -> list[Stack]:
        stored = self._dataset.variables[variable.name]
        lat, lon = axes.horizontal(stored)
        time = times.read(stored)
        dimensions = (time.dimension, lat.dimensions[0], lon.dimensions[0])
        fixed = {name: variable.levels.index(level) if level else 0 for name in axes.vertical(stored)[0]}
        for name in stored.dimensions:
            if name not in (*dimensions, *fixed, "expver"):
                axes.require_single(stored, name)
                fixed[name] = 0
        preliminary = _preliminary(stored)
        # Older ERA5 has a slice for each expver, and fills one of them at each time.
        slices = list(enumerate(preliminary)) if "expver" in stored.dimensions else [(0, preliminary)]
        return [
            Stack(
                lat=axes.decimals(lat),
                lon=axes.decimals(lon),
                calendar=time.calendar,
                times=time.seconds,
                bounds=time.bounds,
                provisional=np.broadcast_to(provisional, time.seconds.shape),
                resolution=Packing(stored).resolution,
                open=partial(_open_box, self._path, variable.name, dimensions, fixed | {"expver": position}),
            )
            for position, provisional in slices
        ]


def _describe(variable: netCDF4.Variable) -> Variable:
    statistic = re.search(r"time: (?:\w+: )*(\w+)", text(variable, "cell_methods"))
    return Variable(
        name=variable.name,
        standard_name=text(variable, "standard_name"),
        long_name=text(variable, "long_name"),
        units=text(variable, "units"),
        statistic=statistic[1] if statistic else "",
        levels=axes.vertical(variable)[1],
    )


def _preliminary(variable: netCDF4.Variable) -> np.ndarray:
    """Whether each value of ERA5's `expver`, a number or text like `0005`, marks preliminary data."""
    expver = variable.group().variables.get("expver")
    if expver is None:
        return np.array([False])
    versions = np.asarray(expver[...])
    if versions.dtype == "S1":
        versions = netCDF4.chartostring(versions)
    return np.array([str(version).lstrip("0") in _PRELIMINARY_EXPVER for version in versions.ravel()])
