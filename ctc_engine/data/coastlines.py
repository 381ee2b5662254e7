"""Natural Earth's 1:50m coastlines (public domain), as longitudes and latitudes with NaN between lines.

`python coastlines.py land-50m.json` remakes the extract from world-atlas's TopoJSON.
"""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np

_FILE = Path(__file__).with_suffix(".npz")
_PER_DEGREE = 50
_BREAK = np.iinfo(np.int16).min


def within(west: float, east: float, south: float, north: float) -> np.ndarray:
    """The coasts of a box whose longitudes may pass 180, thinned to what a map of it can show."""
    margin = 3
    turns = [turn for turn in (-360, 0, 360) if west - margin <= turn + 180 and turn - 180 <= east + margin]
    points = np.vstack([_world() + np.array([turn, 0]) for turn in turns])
    inside = (points >= [west - margin, south - margin]) & (points <= [east + margin, north + margin])
    points[~inside.all(axis=1)] = np.nan
    cells = np.nan_to_num(points * 500 / max(east - west, north - south), nan=1e9).round()
    return points[np.diff(cells, axis=0, prepend=np.inf).any(axis=1)]


@cache
def _world() -> np.ndarray:
    with np.load(_FILE) as stored:
        points = stored["steps"].cumsum(axis=0, dtype=np.int16)
    return np.where(points == _BREAK, np.nan, points / _PER_DEGREE)


def _extract(topojson: Path) -> None:
    land, lines = json.loads(topojson.read_text()), []
    for arc in land["arcs"]:
        line = np.cumsum(arc, axis=0) * land["transform"]["scale"] + land["transform"]["translate"]
        # Outlines jump or run along the date line and the pole, where there is no coast.
        seam = (np.abs(line[:, 0]) > 179.99) | (line[:, 1] < -89)
        cuts = np.flatnonzero(seam[1:] & seam[:-1] | (np.abs(np.diff(line[:, 0])) > 180)) + 1
        lines += [part for part in np.split(line, cuts) if np.ptp(part, axis=0).max() > 0.2]
    points = np.vstack([np.vstack([(line * _PER_DEGREE).round(), [_BREAK, _BREAK]]) for line in lines])
    np.savez_compressed(_FILE, steps=np.diff(points.astype(np.int16), axis=0, prepend=np.int16(0)))


if __name__ == "__main__":
    _extract(Path(sys.argv[1]))
