"""Linear interpolation: which stored points make each point of a grid, and in what shares."""

from typing import NamedTuple

import numpy as np

from ctc_engine.data.grid import TOLERANCE, Grid
from ctc_engine.errors import InputError

_CANDIDATES = 6
"""The nearest cells to try. In a skewed grid, the nearest need not be the one that holds a point."""
_BATCH = 50_000


class Stencil(NamedTuple):
    """Arrays of the grid's points by four corners. A point beyond the stored area has no weights."""

    rows: np.ndarray
    columns: np.ndarray
    weights: np.ndarray


def regular(source: Grid, grid: Grid) -> Stencil:
    """Bilinear in latitude and longitude."""
    rows, north = _between(source.lat, grid.lat)
    columns, east = _round_the_globe(source, grid.lon)
    corners = np.broadcast_arrays(
        rows[:, None, :, None], columns[None, :, None, :], north[:, None, :, None] * east[None, :, None, :]
    )
    return Stencil(*(array.reshape(-1, 4) for array in corners))


def reduced(lat: np.ndarray, lon: np.ndarray, grid: Grid) -> Stencil:
    """Linear along the parallel on either side of a point, and then between the two."""
    parallels, counts = parallels_of(lat)
    members = np.split(np.argsort(lat, axis=None, kind="stable"), np.cumsum(counts)[:-1])
    sides, north = _between(parallels, grid.lat)
    columns, weights = np.zeros((*grid.shape, 2, 2), int), np.zeros((*grid.shape, 2, 2))
    for number in np.unique(sides):
        parallel, _, order = Grid.arrange(parallels[[number]], lon[0, members[number]])
        along, east = _round_the_globe(parallel, grid.lon)
        row, side = np.nonzero(sides == number)
        columns[row, :, side] = members[number][order[along]]
        weights[row, :, side] = north[row, side, None, None] * east
    weights[weights.sum(axis=(2, 3)) < 1 - 1e-9] = 0
    return Stencil(*(array.reshape(-1, 4) for array in (np.zeros_like(columns), columns, weights)))


def parallels_of(lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A reduced grid's latitudes, and the number of points on each."""
    parallels, counts = np.unique(lat, return_counts=True)
    if len(parallels) < 2 or np.median(counts) < 3:
        raise InputError(
            "unsupported_grid",
            "Its points are scattered, as stations or an unstructured mesh are, and not in rows. "
            "Interpolate them to a latitude-longitude grid first, for instance with `cdo remapdis`.",
        )
    return parallels, counts


def curvilinear(lat: np.ndarray, lon: np.ndarray, grid: Grid) -> Stencil:
    """Linear on the sphere, within the stored grid's own cells, so that no bay in its outline is bridged."""
    from scipy.spatial import KDTree  # Slow to import, and seldom needed.

    nodes = on_sphere(lat, lon)
    height, width = lat.shape
    seam, *inner = (np.linalg.norm(nodes[:, a] - nodes[:, a + 1], axis=1) for a in (-1, 0, -2))
    cells = width if width > 3 and (seam < 1.5 * np.maximum(*inner) + 1e-9).all() else width - 1
    row, column = np.divmod(np.arange((height - 1) * cells)[:, None], cells)
    rows, columns = row + np.array([0, 0, 1, 1]), (column + np.array([0, 1, 1, 0])) % width
    centres = sum(nodes[rows[:, corner], columns[:, corner]] for corner in range(4))
    tree = KDTree(centres / np.linalg.norm(centres, axis=1, keepdims=True), balanced_tree=False)
    points = on_sphere(*np.meshgrid(grid.lat, grid.lon, indexing="ij")).reshape(-1, 3)
    cell, weights = np.zeros(grid.size, int), np.zeros((grid.size, 4))
    for begin in range(0, grid.size, _BATCH):
        left = np.arange(begin, min(begin + _BATCH, grid.size))
        ranks = range(1, min(_CANDIDATES, len(rows)) + 1)
        for candidates in tree.query(points[left], ranks)[1].T:
            cell[left] = candidates[left - begin]
            weights[left] = _in_cell(nodes[rows[cell[left]], columns[cell[left]]], points[left])
            left = left[~weights[left].any(axis=1)]
    return Stencil(rows[cell], columns[cell], weights)


def on_sphere(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    lat, lon = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def _in_cell(corners: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A cell is four triangles about its centre: a diagonal would depend on the order of storage."""
    weights, centre = np.zeros((len(points), 4)), corners.mean(axis=1)
    for side in range(4):
        ends = [side, (side + 1) % 4]
        a, b = corners[:, ends[0]], corners[:, ends[1]]
        normals = np.stack([np.cross(b, centre), np.cross(centre, a), np.cross(a, b)], axis=1)
        volumes = np.einsum("ptx,px->pt", normals, points)
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = volumes / volumes.sum(axis=1, keepdims=True)
        inside = (shares > -1e-4).all(axis=1) & (np.vecdot(centre, points) > 0)
        shares = np.where(shares[inside] < 1e-4, 0, shares[inside])
        shares /= shares.sum(axis=1, keepdims=True)
        weights[inside] = shares[:, 2:] / 4
        weights[np.ix_(inside, ends)] += shares[:, :2]
    return weights


def _between(axis: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two neighbours of each wanted value on a rising axis, and their shares."""
    low = np.searchsorted(axis, wanted + TOLERANCE, side="right") - 1
    pair = np.column_stack([low, low + 1]).clip(0, len(axis) - 1)
    past = wanted - axis[pair[:, 0]]
    on_point = np.abs(past) <= TOLERANCE
    share = np.where(on_point, 0, past / np.maximum(np.diff(axis[pair])[:, 0], TOLERANCE))
    # A gap far wider than those beside it is a hole, as between two boxes.
    gaps = np.diff(axis, prepend=axis[0], append=[axis[-1]] * 2)
    hole = (gaps[1:-1] > 2.5 * np.maximum(gaps[:-2], gaps[2:])) & (len(axis) > 2)
    inside = on_point | ((pair[:, 0] < pair[:, 1]) & ~hole[pair[:, 0]])
    return pair, np.column_stack([1 - share, share]) * inside[:, None]


def _round_the_globe(source: Grid, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    west = source.lon[0] - TOLERANCE
    axis = np.append(source.lon, source.lon[0] + 360) if source.is_cyclic else source.lon
    pair, shares = _between(axis, (wanted - west) % 360 + west)
    return pair % len(source.lon), shares
