"""Files to daily means, beside the best script; and yearly files of days, beside a bare copy."""

from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import netCDF4
import numpy as np

import ctc_engine as ctc
from benchmarks.archive import Archive
from benchmarks.measure import alone, quickest, table
from benchmarks.record import Record
from ctc_engine.readers import read

_CHUNKS = None, (1, 181, 281), (744, 16, 16), (744, 1, 1)


def hourly(folder: Path, seed: int) -> None:
    archives = [Archive(folder, 1, packed, chunks, seed) for chunks in _CHUNKS for packed in (False, True)]
    table(
        "A year of synthetic hourly maps, 181 by 281, in monthly files with zlib 1 and shuffle, to daily "
        "means. Seconds, best of three.",
        ["Stored as", "Script", "ctc", "Ratio", "Largest difference, hPa", "ctc's peak, GB"],
        (_row(archive.made()) for archive in archives),
    )


def _row(archive: Archive) -> tuple[object, ...]:
    (theirs, their_time), _ = alone(_script, archive.paths)
    (ours, took), peak = alone(_product, archive.paths)
    return (
        archive,
        their_time,
        took,
        f"{their_time / took:.1f}x",
        float(np.abs(ours - theirs).max()),
        peak / 1e9,
    )


def _script(paths: list[Path]) -> tuple[np.ndarray, float]:
    return quickest(lambda: daily_means(paths))


def _product(paths: list[Path]) -> tuple[np.ndarray, float]:
    return quickest(lambda: ctc.read(paths).values)


def daily_means(paths: list[Path]) -> np.ndarray:
    """The script: netCDF4 without masking, in one process for each core. Days by points, south first."""
    with get_context("fork").Pool() as pool:
        return np.concatenate(pool.map(_month, paths, chunksize=1))


def _month(path: Path) -> np.ndarray:
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        hours = (msl := file["msl"])[:]
        days = hours.reshape(-1, 24, *hours.shape[1:]).mean(axis=1, dtype=np.float32)[:, ::-1]
        scale, offset = float(getattr(msl, "scale_factor", 1)), float(getattr(msl, "add_offset", 0))
    return (days * (scale / 100) + offset / 100).reshape(len(days), -1)


def daily(record: Record) -> None:
    def bare() -> None:
        with TemporaryDirectory(dir=record.folder) as folder, (Path(folder) / "values").open("wb") as out:
            for source in record.sources:
                with netCDF4.Dataset(source.path) as file:
                    file.set_auto_mask(False)
                    np.asarray(file["msl"][:]).tofile(out)

    def ours() -> None:
        with TemporaryDirectory(dir=record.folder) as folder:
            read(record.sources, folder=Path(folder)).save(Path(folder))

    theirs, took = quickest(bare)[1], quickest(ours)[1]
    row = theirs, took, f"{took / theirs:.2f}"
    table(
        f"Ingest of {record}. Seconds, best of three.", ["netCDF4, unmasked", "ctc", "Times as long"], [row]
    )
