"""The NetCDF file of Lamb types at every point, which is written a few days at a time."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import netCDF4
import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.grid import Grid
from ctc_engine.specs.lamb import GALE
from ctc_engine.specs.lamb_grid import LambGridSpec, LambGridSummary

SPEC, SUMMARY = "ctc_lamb_grid", "ctc_summary"
"""The attributes that hold those as JSON."""
NO_TYPE = -1
"""The fill of both daily variables."""
_DAILY, _MAP = ("lamb_type", "gale"), ("lat", "lon")


def begin(path: Path, spec: LambGridSpec, grid: Grid, days: np.ndarray, calendar: str, chunk: int) -> None:
    """All but the values. `chunk` is the number of days that are added together."""
    with netCDF4.Dataset(path, "w") as file:
        file.setncatts({"Conventions": "CF-1.8", "title": "Lamb circulation types at each grid point"})
        file.references = "Jenkinson and Collison (1977); Jones et al. (1993), doi:10.1002/joc.3370130606"
        file.setncattr(SPEC, spec.model_dump_json())
        times, codes = (
            dates.ordinals(days, calendar).astype(np.int32),
            np.arange(1, spec.k + 1, dtype=np.int8),
        )
        flags: dict[str, Any] = {"flag_values": codes, "flag_meanings": " ".join(spec.names)}
        _axis(file, "time", times, standard_name="time", units=dates.EPOCH, calendar=calendar)
        for name, degrees, attrs in grid.coordinates.values():
            _axis(file, name, degrees, **attrs)
        _axis(file, "type", codes, long_name="Lamb type", **flags)
        names = file.createVariable("name", str, ("type",))
        names[:], names.long_name = np.array(spec.names, object), "name of the Lamb type"

        def variable(name: str, dtype: str, fill: Any, first: dict[str, int], **attrs: Any) -> None:
            chunks = *first.values(), *grid.shape
            packing: dict[str, Any] = {
                "compression": "zlib",
                "complevel": 1,
                "shuffle": False,
                "chunksizes": chunks,
            }
            file.createVariable(name, dtype, (*first, *_MAP), fill_value=fill, **packing).setncatts(attrs)

        variable("lamb_type", "i1", NO_TYPE, {"time": chunk}, long_name="Lamb type", **flags)
        flags = {"flag_values": np.arange(2, dtype=np.int8), "flag_meanings": "no_gale gale"}
        variable("gale", "i1", NO_TYPE, {"time": chunk}, long_name=f"gale index above {GALE}", **flags)
        share = "share of the typed days that have"
        variable(
            "frequency",
            "f4",
            np.nan,
            {"type": 1},
            long_name=f"{share} the type",
            units="1",
            coordinates="name",
        )
        variable("gale_frequency", "f4", np.nan, {}, long_name=f"{share} a gale", units="1")
        variable("typed_days", "i4", False, {}, long_name="number of days with a type")


def packed(maps: np.ndarray) -> bytes:
    """A whole chunk of types or of gales. NetCDF would compress all on one thread."""
    # Neighbours are mostly alike, so looking only for runs is both quicker and tighter.
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return packer.compress(maps.data) + packer.flush()


@contextmanager
def adding(path: Path) -> Iterator[Callable[[int, list[bytes]], None]]:
    """Gives a function of a chunk's first day, and of its `packed` types and gales."""
    with h5py.File(path, "r+", locking=False) as file:
        variables = [file[name].id for name in _DAILY]

        def add(first: int, chunks: list[bytes]) -> None:
            for variable, chunk in zip(variables, chunks, strict=True):
                variable.write_direct_chunk((first, 0, 0), chunk)

        yield add


def finish(
    path: Path, days: np.ndarray, types: np.ndarray, gales: np.ndarray, summary: LambGridSummary
) -> None:
    """With each point's count of typed days, and the shares of them."""
    with netCDF4.Dataset(path, "a") as file:
        file["typed_days"][:], file["frequency"][:], file["gale_frequency"][:] = days, types, gales
        file.setncattr(SUMMARY, summary.model_dump_json())
        if summary.notes:
            file.comment = "\n".join(summary.notes)


def is_lamb_file(path: Path) -> bool:
    try:
        with h5py.File(path, "r", locking=False) as stored:
            return SPEC in stored.attrs
    except OSError:
        return False


def _axis(file: netCDF4.Dataset, name: str, values: np.ndarray, **attrs: Any) -> None:
    file.createDimension(name, len(values))
    axis = file.createVariable(name, values.dtype, (name,))
    axis.setncatts(attrs)
    axis[:] = values
