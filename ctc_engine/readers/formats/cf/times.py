"""The valid times of a variable's maps, and the forecast runs that they belong to."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.formats.cf import axes, cells, clock, roles
from ctc_engine.readers.formats.cf.group import Array
from ctc_engine.readers.maps import DAY

_UNIX_EPOCH = -10_957 * DAY


class Line(NamedTuple):
    """Maps of one run, or of none, at the positions `along` one dimension and `fixed` on the others."""

    dimension: str | None
    along: np.ndarray
    fixed: dict[str, int]
    calendar: str
    seconds: np.ndarray
    bounds: np.ndarray | None
    start: int | None


def lines(variable: Array, apart: Collection[str]) -> Iterator[Line]:
    """No line runs along the dimensions `apart`, which are those of members and levels."""
    valid, start, lead = found = roles.of(variable)
    sizes = {name: size for axis in found if axis for name, size in axis.sizes.items()}
    dated = valid or start
    assert dated
    cells.require_days(variable, dated)
    calendar = clock.calendar_of(dated)

    def instants(axis: Array) -> np.ndarray:
        return axes.spread(clock.instants(axis, axis.text("units"), calendar), axis, sizes)

    leads = axes.spread(clock.durations(lead), lead, sizes) if lead and not (valid and start) else 0
    seconds = np.asarray(instants(dated) + (0 if valid else leads))
    starts = np.asarray(instants(start) if start else seconds - leads)
    # wgrib2 keeps a forecast's start in attributes.
    is_run = not (start or lead) and dated.text("reference_time_type") == "3"
    if is_run and (since := dated.numbers("reference_time")).size:
        starts = np.full(seconds.shape, round(since[0]) + _UNIX_EPOCH)
    # cfgrib gives an analysis a start and a lead of 0. So is the first file of a run, but it has one time.
    is_analysis = (starts == seconds).all() and (
        not (start or lead) or len(np.unique(starts)) > 1 or variable.text("GRIB_dataType") == "an"
    )
    bounds = cells.declared_bounds(variable, found, sizes, seconds)
    places = np.arange(seconds.size).reshape(seconds.shape)
    free = [name for name in sizes if name not in apart]
    within_run = [name for name in free if sizes[name] > 1 and not (start and name in start.sizes)]
    dimension = max(within_run or free, key=sizes.__getitem__, default=None)
    others = [name for name in sizes if name != dimension]
    for position in np.ndindex(*(sizes[name] for name in others)):
        fixed = dict(zip(others, position, strict=True))
        line = np.ravel(places[tuple(fixed.get(name, slice(None)) for name in sizes)])
        for run in [None] if is_analysis else np.unique(starts.flat[line]).tolist():
            along = np.arange(len(line)) if run is None else np.flatnonzero(starts.flat[line] == run)
            if period := cells.stated_period(variable):
                along = _apart(along, seconds.flat[line[along]], period)
            times = seconds.flat[line[along]]
            if bounds is None:
                covered = cells.implied_bounds(variable, found, times, run)
            else:
                covered = bounds.reshape(-1, 2)[line[along]]
            yield Line(dimension, along, fixed, calendar, times, covered, run)


def _apart(along: np.ndarray, ends: np.ndarray, period: int) -> np.ndarray:
    """Of windows that overlap, those that tile the day."""
    overlap = (np.diff(np.unique(ends)) < period).any()
    return along[ends % period == 0] if overlap and (ends % period == 0).any() else along
