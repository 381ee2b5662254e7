"""Synthetic hourly pressure over China, in monthly files that are stored as the CDS and others store them."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import netCDF4
import numpy as np

from benchmarks import workload

_FILL = -32767


@dataclass(frozen=True)
class Archive:
    root: Path
    years: int = 1
    packed: bool = False
    chunks: tuple[int, int, int] | None = None
    """By default the library's, as in the CDS's files: a third or a half of each axis."""
    seed: int = 0

    @property
    def folder(self) -> Path:
        return (
            self.root.resolve()
            / f"hourly-{self.years}y-{'i2' if self.packed else 'f4'}-{self._shape}-{self.seed}"
        )

    @property
    def paths(self) -> list[Path]:
        return sorted(self.folder.glob("*.nc"))

    def made(self) -> "Archive":
        self.folder.mkdir(parents=True, exist_ok=True)
        if len(self.paths) < 12 * self.years:
            days = workload.daily_fields(181, 281, 0.25, self.seed)
            share, today = np.arange(24, dtype="f4")[:, None, None] / 24, next(days)
            for month, following in pairwise(
                np.datetime64(f"{2024 - self.years}-01") + np.arange(12 * self.years + 1)
            ):
                hours, maps = np.arange(month, following, dtype="datetime64[h]"), []
                for _ in hours[::24]:
                    tomorrow = next(days)
                    maps.append(today + share * (tomorrow - today))
                    today = tomorrow
                self._write(self.folder / f"msl_{month}.nc", hours, _as_in_grib(np.concatenate(maps)))
        return self

    def _write(self, path: Path, hours: np.ndarray, maps: np.ndarray) -> None:
        axes = {
            "valid_time": (hours.astype("datetime64[s]").astype("i8"), "seconds since 1970-01-01"),
            "latitude": (np.linspace(60, 15, 181), "degrees_north"),
            "longitude": (np.linspace(70, 140, 281), "degrees_east"),
        }
        with netCDF4.Dataset(path.with_suffix(".part"), "w") as file:
            file.source = "synthetic"
            for name, (values, units) in axes.items():
                file.createDimension(name, len(values))
                file.createVariable(name, values.dtype, name)[:] = values
                file[name].units = units
            kind, fill = ("i2", _FILL) if self.packed else ("f4", np.nan)
            chunks = self.chunks and np.minimum(self.chunks, maps.shape).tolist()
            msl = file.createVariable(
                "msl", kind, tuple(axes), "zlib", complevel=1, chunksizes=chunks, fill_value=fill
            )
            msl.setncatts({"units": "Pa", "standard_name": "air_pressure_at_mean_sea_level"})
            if self.packed:
                low, high = float(maps.min()), float(maps.max())
                msl.setncatts({"scale_factor": (high - low) / 65532, "add_offset": (high + low) / 2})
            msl[:] = maps
        path.with_suffix(".part").rename(path)

    def __str__(self) -> str:
        return f"{'Packed' if self.packed else 'float32'}, {self._shape} chunks"

    @property
    def _shape(self) -> str:
        return "x".join(map(str, self.chunks or ["default"]))


def _as_in_grib(maps: np.ndarray) -> np.ndarray:
    """ERA5 is archived in 16 bits a value, so each map lies on steps of a quarter of a pascal."""
    least = np.floor(maps.min(axis=(1, 2), keepdims=True) * 16) / 16
    return least + np.round((maps - least) * 4) / 4
