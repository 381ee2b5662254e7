"""What to load of a stored map, and how that becomes a map on our grid."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ctc_engine.data.field import Field
from ctc_engine.data.grid import TOLERANCE, Grid
from ctc_engine.errors import InputError
from ctc_engine.readers.regrid import spacing, stencils
from ctc_engine.specs.dataset import DatasetSpec, Limits

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BLOCK_VALUES = 2**22


@dataclass(frozen=True, eq=False)
class Window:
    grid: Grid
    rows: np.ndarray
    columns: np.ndarray
    """The stored rows and columns to load."""
    weights: "csr_array | None" = None
    """The grid's points by the loaded ones. None if they are the same."""
    outside: int = 0
    """How many of the grid's points lie beyond the stored area."""
    note: str = ""

    @property
    def points(self) -> int:
        """The most that a map has, as loaded or on the grid."""
        return max(len(self.rows) * len(self.columns), self.grid.size)

    def apply(self, loaded: np.ndarray) -> np.ndarray:
        """Maps by points. A point is NaN if any that it is made from is."""
        if self.weights is None:
            return loaded
        return np.ascontiguousarray((self.weights @ loaded.T).T, np.float32)


class Windows:
    """The windows of one reading, each planned once however many files and members share its grid."""

    def __init__(self, spec: DatasetSpec, limits: Limits, target: Grid | None) -> None:
        self._spec, self._limits, self._target = spec, limits, target
        self._known: list[tuple[np.ndarray, np.ndarray, Window]] = []

    def on(self, lat: np.ndarray, lon: np.ndarray) -> Window:
        for *known, window in self._known:
            if all(a is b or np.array_equal(a, b) for a, b in zip(known, (lat, lon), strict=True)):
                return window
        self._known.append((lat, lon, self._plan(*_checked(lat, lon))))
        return self._known[-1][2]

    def _plan(self, lat: np.ndarray, lon: np.ndarray) -> Window:
        if self._target:
            return _onto(self._target, lat, lon)
        region, step = self._spec.region, self._spec.resolution
        if lat.ndim == 1 and not step:
            grid, rows, columns = Grid.arrange(lat, lon)
            if region is None:
                return Window(grid, rows, columns)
            box, box_rows, box_columns = grid.crop(region)
            return Window(box, rows[box_rows], columns[box_columns])
        step, extent = step or spacing.like(lat, lon), spacing.extent(lat, lon)
        grid = spacing.grid_over(region or extent, step, self._limits)
        if not grid.size:
            raise InputError(
                "region_outside_grid",
                f"A grid of {step:g} degrees has no point in {region or extent}. Set a finer `resolution`.",
            )
        window = _onto(grid, lat, lon)
        if region and window.outside:
            raise InputError(
                "region_outside_grid",
                f"The grid does not reach {window.outside:,} of the {grid.size:,} points of the region "
                f"({region}). Its outline lies within {extent}. Choose a `region` inside the outline.",
            )
        return window


def regrid(field: Field, grid: Grid) -> Field:
    """The field on another grid: cropped where the points coincide, else bilinear; NaN beyond its own."""
    if field.grid.matches(grid):
        return field
    window = _onto(grid, field.grid.lat, field.grid.lon)
    loaded = (window.rows[:, None] * len(field.grid.lon) + window.columns).ravel()
    values = np.empty((len(field.dates), grid.size), np.float32)
    days = _BLOCK_VALUES // window.points + 1
    for begin in range(0, len(values), days):
        values[begin : begin + days] = window.apply(field.values[begin : begin + days].take(loaded, axis=1))
    return replace(field, values=values, grid=grid, notes=(*field.notes, f"{window.note}."))


def _checked(lat: np.ndarray, lon: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates, as two axes if they only repeat those."""
    if lat.ndim == 2 and (lat == lat[:, :1]).all() and (lon == lon[:1]).all():
        lat, lon = lat[:, 0], lon[0]
    repeated = lat.ndim == 1 and ((np.diff(np.sort(lat)) <= TOLERANCE).any() or len(set(lon)) < len(lon))
    if repeated or not (np.abs(lat).max() <= 90 + 1e-6 and np.abs(lon).max() <= 720):
        raise InputError("invalid_coordinates", "Its latitudes or longitudes repeat, or are not in degrees.")
    if lat.ndim == 2 and lat.shape[1] < 2:
        raise InputError("unsupported_grid", "Its maps are one point wide. Give an area.")
    return lat.clip(-90, 90), lon


def _onto(grid: Grid, lat: np.ndarray, lon: np.ndarray) -> Window:
    if lat.ndim == 1:
        source, rows, columns = Grid.arrange(lat, lon)
        if source.matches(grid):
            return Window(grid, rows, columns)
        kind, stencil = f"{len(rows)} x {len(columns)} latitude-longitude", stencils.regular(source, grid)
    else:
        rows, columns = map(np.arange, lat.shape)
        kind = "reduced" if len(lat) == 1 else "rotated or projected"
        stencil = (stencils.reduced if len(lat) == 1 else stencils.curvilinear)(lat, lon, grid)
    used = stencil.weights > 0
    if not used.any():
        raise InputError(
            "region_outside_grid",
            f"The data covers {spacing.extent(lat, lon)}, and none of {grid.extent}. "
            "Give data for that area.",
        )
    row_span, row = _span(stencil.rows[used], len(rows))
    column_span, column = _span(stencil.columns[used], len(columns))
    point, loaded = np.nonzero(used)[0], row * len(column_span) + column
    outside = np.flatnonzero(~used.any(axis=1))
    exact = len(point) + len(outside) == grid.size
    verb = "Cropped" if exact else "Interpolated"
    note = f"{verb} from a {kind} grid to {len(grid.lat)} x {len(grid.lon)} points"
    note += f", of which {len(outside):,} lie beyond it" if len(outside) else ""
    shape = grid.size, len(row_span) * len(column_span)
    weights = None
    if not (exact and shape[0] == shape[1] and np.array_equal(loaded, np.arange(grid.size))):
        from scipy.sparse import csr_array  # Slow to import, and most files need no weights.

        # A weight of NaN blanks the points outside.
        shares = np.append(stencil.weights[used], np.full(len(outside), np.nan))
        places = np.append(point, outside), np.append(loaded, outside * 0)
        weights = csr_array((shares, places), shape)
    return Window(grid, rows[row_span], columns[column_span], weights, len(outside), note)


def _span(indices: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The shortest run that holds the indices, which may go round the axis's end; and their places in it."""
    distinct = np.unique(indices)
    first = distinct[np.diff(distinct, prepend=distinct[-1] - length).argmax()]
    places = (indices - first) % length
    return (first + np.arange(places.max() + 1)) % length, places
