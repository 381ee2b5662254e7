"""A file of named maps without dates, such as published regimes or our own composites."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.readers import quantities, units
from ctc_engine.readers.formats import addresses, archives, cf, detection
from ctc_engine.readers.formats.cf.labelled import Labelled
from ctc_engine.readers.maps import Source, Variable
from ctc_engine.readers.refusals import blaming, require_within
from ctc_engine.readers.regrid import spacing
from ctc_engine.readers.regrid.windows import Windows
from ctc_engine.readers.scan import sorting
from ctc_engine.specs.base import Region
from ctc_engine.specs.classification import LONGEST_TYPE_NAME, is_type_name
from ctc_engine.specs.dataset import DatasetSpec, Limits, Quantity
from ctc_engine.specs.methods import MAX_TYPES

_ANOMALY = re.compile(r"[ _]?anom\w*( of )?", re.I)
_LEVEL = re.compile(r"(\d+) ?(hPa|mb)", re.I)


@dataclass(frozen=True, eq=False)
class NamedMaps:
    names: list[str]
    """Distinct. A map that the file does not name is `Type n`."""
    values: np.ndarray
    """Maps by points, NaN where the file has none. They are in the quantity's units if `is_converted`."""
    is_converted: bool
    """False if the file gives no units, or only says that its maps are standardised."""
    zero: float
    """What to add if the maps are whole fields and no anomalies, as from kelvins to degrees Celsius."""
    level: float | None
    """In hPa, if the file says."""
    extent: Region
    """Of the maps as they are stored."""


def read_patterns(
    source: Source,
    grid: Grid,
    quantity: Quantity,
    *,
    variable: str | None = None,
    stored_units: str | None = None,
    anomalies: bool = True,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
) -> NamedMaps:
    """The file's maps of this quantity, in its order, interpolated to the grid.

    `anomalies` only chooses between variables, where a file holds both those and the whole fields.
    """
    with addresses.fetched([source], limits) as at_hand, archives.unpacked(at_hand, limits) as files:
        (first, *more), _ = sorting.maps_among(files)
        with blaming(source.name), detection.open_file(first, limits) as file:
            if more or not isinstance(file, cf.File):
                raise InputError("unusable_patterns", "Give the patterns as one NetCDF file or Zarr store.")
            chosen, maps = _chosen(file, quantity, variable, stored_units, anomalies)
            window = Windows(DatasetSpec(), limits, grid).on(maps.place.lat, maps.place.lon)
            require_within(limits, "max_points", window.points, "Each map has {} points")
            size = 8 * window.points * len(maps.names)
            require_within(limits, "max_field_bytes", size, "Its maps take {} bytes")
            at = maps.levels.index(quantity.level) if quantity.level in maps.levels else 0
            values = window.apply(maps.load(window.rows, window.columns, at)).astype(np.float64)
            names = _checked(maps.names)
    linear = _conversion(chosen.units, quantity)
    scale, zero = linear or (1, 0)
    values = np.where(np.isfinite(values), values * scale, np.nan)
    extent = spacing.extent(maps.place.lat, maps.place.lon)
    return NamedMaps(names, values, bool(linear), zero, next(iter(chosen.levels[at:]), None), extent)


def _chosen(
    file: cf.File, quantity: Quantity, name: str | None, stored_units: str | None, anomalies: bool
) -> tuple[Variable, Labelled]:
    held = file.variables(dated_first=False)
    if not (asked := [one for one in held if name in (None, one.name)]):
        listing = ", ".join(f"`{one.name}`" for one in held)
        cause = f"It has no `{name}`. Set `method.variable` to one of: {listing}."
        raise InputError("no_variable", cause if held else "It holds no variable with maps.")
    found, refusals = [], []
    for one in sorted(asked, key=lambda one: not _is_anomaly(one)):
        try:
            maps = file.labelled(one, MAX_TYPES)
            one = replace(one, units=stored_units or one.units, levels=maps.levels or _stated_level(one))
            _require_quantity(one, quantity)
            found.append((one, maps))
        except InputError as error:
            refusals.append(error)
    if not found:
        raise next((error for error in refusals if error.code == "wrong_quantity"), refusals[0])
    # Each test narrows the choice, unless nothing passes it.
    for test in (
        lambda one: _conversion(one.units, quantity),
        lambda one: _is_anomaly(one) == anomalies,
        lambda one: one.name in ("anomaly", "mean"),
    ):
        found = [pair for pair in found if test(pair[0])] or found
    if len(found) > 1:
        listing = ", ".join(f"`{one.name}`" for one, _ in found)
        raise InputError(
            "ambiguous_variable", f"It holds several variables. Set `method.variable` to one of: {listing}."
        )
    return found[0]


def _is_anomaly(variable: Variable) -> bool:
    return bool(_ANOMALY.search(f"{variable.name} {variable.long_name} {variable.standard_name}"))


def _plain(variable: Variable) -> Variable:
    """As it would be called were it no anomaly, and without its level."""
    name, long_name, standard_name = (
        _ANOMALY.sub("", re.sub(r" at \d.*", "", label))
        for label in (variable.name, variable.long_name, variable.standard_name)
    )
    return Variable(name, standard_name, long_name)


def _stated_level(variable: Variable) -> tuple[float, ...]:
    said = _LEVEL.search(variable.long_name)
    level = float(said[1]) if said else quantities.level_in_name(_plain(variable))
    return (level,) if level else ()


def _conversion(stored: str, quantity: Quantity) -> units.Linear | None:
    if stored == quantity.units:
        return units.Linear(1, 0)
    kind = quantities.KINDS.get(quantity.name)
    found = (units.linear(stored, ours) for ours in (kind.equivalents if kind else [quantity.units]))
    return next(filter(None, found), None) if stored else None


def _require_quantity(variable: Variable, quantity: Quantity) -> None:
    kind, ours = quantities.kind_of(_plain(variable)), quantities.KINDS.get(quantity.name)
    unitless = variable.units.lower() in ("", "1", "-", "none", "dimensionless", "unitless", "sigma", "std")
    if kind and ours and kind is not ours:
        cause = f"is {kind.name}"
    elif not (unitless or _conversion(variable.units, quantity)):
        cause = f"is in `{variable.units}` (set `method.units` if that is wrong)"
    elif variable.levels and quantity.level and quantity.level not in variable.levels:
        cause = f"is at {', '.join(f'{level:g}' for level in variable.levels)} hPa"
    elif len(variable.levels) > 1 and not quantity.level:
        cause = "has several levels (read the dataset with its `level`)"
    else:
        return
    raise InputError(
        "wrong_quantity",
        f"`{variable.name}` {cause}, and the days are {quantity}. Give patterns of the same quantity.",
    )


def _checked(given: list[str]) -> list[str]:
    names = [name or f"Type {number}" for number, name in enumerate(given, 1)]
    folded = [name.casefold() for name in names]
    for name in names:
        if not is_type_name(name) or folded.count(name.casefold()) > 1:
            raise InputError(
                "unusable_patterns",
                f"The name {name[:LONGEST_TYPE_NAME]!r} is repeated, unprintable or over {LONGEST_TYPE_NAME} "
                "characters long. Give each map a short name of its own.",
            )
    return names
