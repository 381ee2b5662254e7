"""Lamb types at every point, from a field to a compressed file, beside a vectorised NumPy script."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import netCDF4
import numpy as np

from benchmarks.measure import quickest, table
from benchmarks.record import Record
from ctc_engine.data.field import Field
from ctc_engine.specs.lamb_grid import LambGridSpec
from ctc_engine.workflows.lamb_grid import lamb_grid


def run(*records: Record) -> None:
    header = ["Record", "Script", "ctc", "Ratio", "Same type"]
    table("Lamb types, gales and their frequencies at every point, in seconds.", header, map(_row, records))


def _row(record: Record) -> list[object]:
    field = record.in_memory()
    ways: list[Callable[[Field, Path], object]] = [_script, _ours]
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{way.__name__}.nc") for way in ways]
        script, ours = (quickest(partial(way, field, path))[1] for way, path in zip(ways, paths, strict=True))
        with netCDF4.Dataset(paths[0]) as first, netCDF4.Dataset(paths[1]) as second:
            same = np.ma.mean(first["lamb_type"][:365] == second["lamb_type"][:365])
    return [record, script, ours, f"{script / ours:.1f}x", f"{same:.3%}"]


def _ours(field: Field, path: Path) -> None:
    lamb_grid(field, LambGridSpec(), path)


def _script(field: Field, path: Path) -> None:
    """Shifted views in float32, in blocks that fit the cache. Its grid's step must divide 5 degrees."""
    maps, five = field.values.reshape(-1, *field.grid.shape), round(5 / np.diff(field.grid.lat)[0])
    (height, width), block = field.grid.shape, max(2**17 // field.grid.size, 1)
    inner = np.s_[:, 2 * five : height - 2 * five, 3 * five : width - 3 * five]
    lat = np.radians(field.grid.lat[inner[1], None]).astype("f4")
    counts = np.zeros((28, *maps[inner].shape[1:]), np.int32)
    with netCDF4.Dataset(path, "w") as file:
        axes = [file.createDimension(*axis) for axis in zip(["time", "lat", "lon"], maps.shape, strict=True)]
        packing: dict[str, Any] = {"compression": "zlib", "complevel": 1, "chunksizes": maps[:block].shape}
        stored = [file.createVariable(n, "i1", axes, fill_value=-1, **packing) for n in ("lamb_type", "gale")]
        for first in range(0, len(maps), block):
            some = maps[first : first + block] - 1000
            types, gales = _typed(some, five, lat)
            for variable, values in zip(stored, (types, gales), strict=True):
                whole = np.full(some.shape, -1, np.int8)
                whole[inner] = values
                variable[first : first + len(some)] = whole
            places = np.arange(counts[0].size)
            np.add.at(
                counts.ravel(), types.reshape(len(some), -1).astype(int) * len(places) + places, np.int32(1)
            )
            counts[0] += gales.sum(axis=0, dtype=np.int32)
        shares = np.full((28, height, width), np.nan, "f4")
        shares[inner] = counts / len(maps)
        kinds = file.createDimension("type", 28)
        file.createVariable("frequency", "f4", [kinds, *axes[1:]], compression="zlib", complevel=1)[:] = (
            shares
        )


def _typed(maps: np.ndarray, five: int, lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    def north(values: np.ndarray, steps: int) -> np.ndarray:
        return values[:, (2 + steps) * five : values.shape[1] + (steps - 2) * five]

    def east(values: np.ndarray, steps: int) -> np.ndarray:
        return values[:, :, (3 + steps) * five : values.shape[2] + (steps - 3) * five]

    pairs = (east(maps, -1) + east(maps, 1)) / 2
    lines = (north(maps, 1) + 2 * north(maps, 0) + north(maps, -1)) / 4
    sine, cosine, step = np.sin(lat), np.cos(lat), np.float32(np.radians(5))
    w, s = north(pairs, -1) - north(pairs, 1), (east(lines, 1) - east(lines, -1)) / cosine
    z = sine / np.sin(lat - step) * (north(pairs, -2) - north(pairs, 0))
    z -= sine / np.sin(lat + step) * (north(pairs, 0) - north(pairs, 2))
    z += (east(lines, 3) - east(lines, 1) - east(lines, -1) + east(lines, -3)) / (2 * cosine**2)
    f, size = np.sqrt(w * w + s * s), np.abs(z)
    types = ((np.arctan2(w, s) * np.float32(4 / np.pi) + 6.5).astype(np.int8) & 7) + 1
    types += np.where(size <= f, np.int8(8), (z < 0) * np.int8(16))
    types = np.where(size > 2 * f, np.int8(25) + (z < 0), types)
    types[np.maximum(f, size) < 6] = 27
    return types, f * f + z * z / 4 > 900
