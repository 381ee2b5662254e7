"""What a variable measures, how it reaches our units, and what values it can take."""

import math
import re
from dataclasses import dataclass

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.maps import Variable
from ctc_engine.specs.dataset import Quantity

GRAVITY = 9.80665


@dataclass(frozen=True)
class Kind:
    name: str
    units: str
    names: tuple[str, ...]
    """Variable names, the preferred first."""
    description: str
    """A pattern for the standard name or the long name, with spaces for underscores."""
    equivalents: tuple[str, ...]
    """Units in which a value is the same number as in ours."""
    plausible: tuple[float, float]


PRESSURE = Kind(
    "sea_level_pressure",
    "hPa",
    ("msl", "prmsl", "slp", "psl", "mslp", "mslet"),
    r".*(sea.level pressure|pressure (at|reduced to) (mean )?(sea.level|msl))",
    ("hPa",),
    (800, 1150),
)
HEIGHT = Kind(
    "geopotential_height",
    "m",
    ("z", "gh", "hgt", "zg"),
    r"(.*daily )?geopotential( height)?",
    ("m", f"{GRAVITY} m2 s-2"),
    (-1300, 35_000),
)
TEMPERATURE = Kind(
    "temperature",
    "degC",
    ("t2m", "2t", "tas", "t", "ta", "air", "tg", "tasmin", "tasmax", "tmin", "tmax", "tn", "tx"),
    r"(.* )?(air|2 ?m(etre|eter)?) temperature|temperature",
    ("degC",),
    (-125, 70),
)
_RAIN_AMOUNTS = ("mm", "kg m-2")
RAIN = Kind(
    "precipitation",
    "mm/day",
    ("tp", "pr", "prate", "precip", "prcp", "rr", "apcp", "mtpr", "avg_tprate", "precipitation", "rain"),
    r"((daily|total|mean|lwe|thickness|of) )*(precipitation|rainfall)( (amount|flux|rate))?",
    ("mm/day", "kg m-2 day-1", *_RAIN_AMOUNTS),
    (-1, 2500),
)
_KINDS = (PRESSURE, HEIGHT, TEMPERATURE, RAIN)
_NAME_WITH_LEVEL = re.compile(r"(?:(?P<height>z|gh|hgt|zg)|t|ta)_?(?P<level>[1-9]\d[05]|1000)", re.I)


def kind_of(variable: Variable) -> Kind | None:
    labels = [label.lower().replace("_", " ") for label in (variable.standard_name, variable.long_name)]
    if any(re.search("anomal|^surface (air )?pressure", label) for label in labels):
        return None
    by_name = (kind for kind in _KINDS if variable.name.lower() in kind.names)
    by_label = (kind for label in labels for kind in _KINDS if re.fullmatch(kind.description, label))
    aloft = _NAME_WITH_LEVEL.fullmatch(variable.name)
    return next(by_name, None) or next(by_label, None) or (HEIGHT if aloft and aloft["height"] else None)


def level_in_name(variable: Variable) -> float | None:
    """The 500 of `z500`, or the 850 of `t850`."""
    match = _NAME_WITH_LEVEL.fullmatch(variable.name)
    return float(match["level"]) if match else None


def extreme(name: str) -> str:
    """`max` or `min`, if the name is that of a daily extreme. They share the mean's quantity."""
    forms = {"max": "max|^mx|^tx$", "min": "min|^mn|^tn$"}
    return next((which for which, form in forms.items() if re.search(form, name, re.I)), "")


@dataclass(frozen=True)
class Conversion:
    quantity: Quantity
    kind: Kind | None
    stored_units: str
    scale: float = 1
    offset: float = 0
    is_amount: bool = False
    """Whether values are millimetres of rain over some time, and not yet a rate."""
    may_be_geopotential: bool = False
    """Whether nothing but the file's label says that these are metres."""

    @property
    def plausible(self) -> tuple[float, float]:
        if self.kind is HEIGHT and (level := self.quantity.level):
            # Scale heights of the coldest and the warmest air, and room for the deepest low.
            depth = math.log(1000 / level)
            return 6000 * depth - (700 if level < 900 else 1300), 8600 * depth + 900
        return self.kind.plausible if self.kind else (-3e38, 3e38)


def conversion(variable: Variable, level: float | None, declared: str | None) -> Conversion:
    stored = declared or variable.units
    return to_our_units(variable.name, kind_of(variable), stored, level, "`units` to those of its values")


def to_our_units(name: str, kind: Kind | None, stored: str, level: float | None, remedy: str) -> Conversion:
    """`remedy` says what to set if the units will not do."""
    if kind is None:
        return Conversion(Quantity(name=name, units=stored, level=level), None, stored)
    quantity = Quantity(name=kind.name, units=kind.units, level=level)
    for equivalent in kind.equivalents:
        if linear := units.linear(stored, equivalent):
            return Conversion(quantity, kind, stored, *linear, is_amount=equivalent in _RAIN_AMOUNTS)
    cause = f"is in `{stored}`, which cannot be converted to {kind.units}" if stored else "has no units"
    raise InputError("unknown_units", f"`{name}` {cause}. Set {remedy}.")
