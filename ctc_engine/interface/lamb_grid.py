"""Lamb types at every grid point in Python, and their maps."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import xarray as xr

from ctc_engine import progress
from ctc_engine.data.field import Field
from ctc_engine.data.lamb_file import is_lamb_file
from ctc_engine.data.stations import Stations
from ctc_engine.datasets import as_field, read_dataset
from ctc_engine.errors import InputError
from ctc_engine.interface.data import Data, read, sources
from ctc_engine.interface.writing import replacing
from ctc_engine.specs.base import Period, Region
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.specs.lamb_grid import LambGridSpec
from ctc_engine.specs.style import Style
from ctc_engine.workflows import lamb_grid as workflow
from ctc_engine.workflows import memory

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGIN = 20, 25
"""Degrees to read beyond a region: the rule's reach, and a step of the coarsest grid that suits it."""


def lamb_grid(
    data: Data,
    path: str | PathLike[str] | None = None,
    *,
    k: int | None = None,
    unclassified_below: float | None = None,
    region: Region | dict[str, float] | None = None,
    period: Period | dict[str, str] | None = None,
    months: Sequence[int] | None = None,
    **reading: Any,
) -> xr.Dataset:
    """Find each day's Lamb type at every grid point, as the method `jenkinson` does for one centre.

    The rule is that of Jenkinson and Collison (1977), as Jones et al. (1993, doi:10.1002/joc.3370130606) give
    it. A day has a gale if sqrt(F^2 + Z^2 / 4) is above 30, for the flow F and the vorticity Z.

    Parameters
    ----------
    data : data
        Maps of sea-level pressure.
    path : path, optional
        A NetCDF file to write. Neither the maps nor the result are then held in memory, so give it for a
        long record. Only an earlier result is replaced.
    k : int, optional
        27 types (the default), or 11 with the hybrids among their directions. 26 and 10 lack `U`.
    unclassified_below : float, optional
        A day is unclassified if F and Z are both weaker than this, in hPa per 10 degrees. The default is 6.
        0 classifies every day, and makes `k` 26 or 10.
    region : Region or dict, optional
        The points to type, in degrees. The data round them is used too.
    period : Period or dict, optional
        The days to type.
    months : list of int, optional
        Keep to these months, from 1 to 12.
    **reading
        The other options of `read`.

    Returns
    -------
    xarray.Dataset
        `lamb_type` and `gale` by `time`, `lat` and `lon`; each `type`'s `frequency` and `name`;
        `gale_frequency` and `typed_days`. A point has NaN within 10 degrees of latitude or 15 of longitude
        of the data's edge, within 15 of the equator, and beyond 80. The attribute `comment` has any notes.

    Examples
    --------
    >>> found = ctc.lamb_grid(maps, k=11)
    >>> found.lamb_type.dims, found.lamb_type.flag_meanings
    (('time', 'lat', 'lon'), 'W NW N NE E SE S SW C A U')
    """
    given = {"k": k, "unclassified_below": unclassified_below, "region": region, "period": period}
    spec = LambGridSpec.model_validate(
        {name: one for name, one in (given | {"months": months}).items() if one is not None}
    )
    if path is not None:
        write(data, reading, spec, path)
        return xr.open_dataset(Path(path).expanduser(), engine="netcdf4")
    field = _field(data, reading, spec, None)
    size = len(workflow.chosen_days(field, spec)) * workflow.chosen_grid(field, spec).size
    memory.require(field.values.nbytes + 12 * size, None, "Give a `path` to write the result to.")
    with TemporaryDirectory() as folder:
        workflow.lamb_grid(field, spec, file := Path(folder, "lamb_grid.nc"))
        return xr.load_dataset(file, engine="netcdf4")


def plot_lamb_grid(
    found: xr.Dataset, name: str = "frequency", *, type: str | int | None = None, **style: Any
) -> "Figure":
    """Draw how often each point has each Lamb type, or a gale.

    Parameters
    ----------
    found : xarray.Dataset
        What `lamb_grid` gave, or the file that it, the command or a server wrote, opened with xarray.
    name : str
        `frequency` or `gales`.
    type : str or int, optional
        The name or number of a type to show alone, on a scale of its own.
    **style
        As for `Fitted.plot`.

    Returns
    -------
    matplotlib.figure.Figure
        To show, change or save.

    Examples
    --------
    >>> ctc.plot_lamb_grid(ctc.lamb_grid(maps), type="A").savefig("anticyclonic.pdf")
    """
    from ctc_engine.plots import styled  # Matplotlib is slow to import.
    from ctc_engine.plots.types.lamb_grid import lamb_figure

    with styled(Style(**style)):
        return lamb_figure(name, found, None if type is None else str(type))


def write(data: Data, reading: dict[str, Any], spec: LambGridSpec, path: str | PathLike[str]) -> list[str]:
    """Type the data into this file, and give the notes of reading it."""
    target = Path(path).expanduser()
    if target.exists() and not (target.is_file() and (is_lamb_file(target) or not target.stat().st_size)):
        raise InputError("not_ours", f"{path} exists, and is no earlier result. Give another `path`.")
    # The maps wait beside the result, as the system's folder for temporary files may be in memory.
    with replacing(path) as draft, TemporaryDirectory(prefix=".ctc-", dir=draft.parent) as scratch:
        with progress.stage("reading", 0, 0.5):
            field = _field(data, reading, spec, Path(scratch))
        with progress.stage("typing", 0.5, 1):
            workflow.lamb_grid(field, spec, draft)
        return field.report().notes


def _field(data: Data, reading: dict[str, Any], spec: LambGridSpec, folder: Path | None) -> Field:
    if isinstance(data, Field | Stations):
        return as_field(read(data, **reading))

    def within(region: Region | None) -> Field:
        own = DatasetSpec(**reading, region=region, period=spec.period)
        return as_field(read_dataset(sources(data), own, folder=folder))

    if spec.region:
        try:
            return within(_widened(spec.region))
        except InputError as error:
            if error.code != "region_outside_grid":  # A regional file may well end within the margin.
                raise
    return within(None)


def _widened(region: Region) -> Region:
    lat, lon = _MARGIN
    west = (region.west - lon + 180) % 360 - 180
    east = west + region.width + 2 * lon
    west, east = (-180, 180) if east - west >= 360 else (west, east - 360 * (east > 360))
    return Region(south=max(region.south - lat, -90), north=min(region.north + lat, 90), west=west, east=east)
