"""What a variable measures, how it reaches our units, and what values it can take."""

import math
import re
from dataclasses import dataclass, replace

from ctc_engine.errors import InputError
from ctc_engine.readers import units
from ctc_engine.readers.maps import SPREADS, Variable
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
    ("msl", "prmsl", "slp", "psl", "mslp", "mslet", "mslma", "pmsl"),
    r".*(sea.?level pressure|pressure (at|reduced to) (mean )?(sea.?level|msl)( msl)?)"
    r"|(mslet|mslma|prmsl|pres) meansealevel",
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
    (
        "t2m",
        "2t",
        "tas",
        "t",
        "ta",
        "air",
        "tg",
        "tasmin",
        "tasmax",
        "tmin",
        "tmax",
        "tn",
        "tx",
        "mx2t",
        "mn2t",
    ),
    r"(.* )?(air|2 ?m(etre|eter)?) temperature|((max|min)imum )?temperature( at 2 met.*)?|m[xn]2t\d+",
    ("degC",),
    (-125, 70),
)
_RAIN_AMOUNTS = ("mm", "kg m-2")
RAIN = Kind(
    "precipitation",
    "mm/day",
    ("tp", "pr", "prate", "precip", "prcp", "rr", "apcp", "mtpr", "avg_tprate", "precipitation", "rain"),
    r"((daily|total|mean|lwe|thickness|of) )*(precipitation|rainfall)( (amount|flux|rate|\d+hr?))?",
    ("mm/day", "kg m-2 day-1", *_RAIN_AMOUNTS),
    (-1, 2500),
)
KINDS = {kind.name: kind for kind in (PRESSURE, HEIGHT, TEMPERATURE, RAIN)}
_NAME_WITH_LEVEL = re.compile(
    r"(?:(?P<height>z|gh|hgt|zg|geopotential(_height)?)|t|ta|tmp|temperature)_?(?P<level>[1-9]\d[05]|1000|\d\d?(?=_?[mh]))"
    r"_?(mb|hpa)?",
    re.I,
)
_COMBINABLE = "", "point", "mean", "sum", "maximum", "minimum"


def kind_of(variable: Variable) -> Kind | None:
    if is_called_otherwise(variable):
        return None
    labels = _labels(variable)
    by_name = (kind for kind in KINDS.values() if variable.name.lower() in kind.names)
    by_label = (kind for label in labels for kind in KINDS.values() if re.fullmatch(kind.description, label))
    aloft = _NAME_WITH_LEVEL.fullmatch(variable.name)
    return next(by_name, None) or next(by_label, None) or (HEIGHT if aloft and aloft["height"] else None)


def is_called_otherwise(variable: Variable) -> bool:
    """Whether it is said to be something that only resembles one of our quantities."""
    at_sea_level = any(re.fullmatch(PRESSURE.description, label) for label in _labels(variable))
    return (
        variable.is_derived
        or variable.statistic in SPREADS
        or (variable.name.lower() in ("sp", "ps", "psfc") and not at_sea_level)
        or any(re.search("anomal|^surface (air )?pressure", label) for label in _labels(variable))
    )


def _labels(variable: Variable) -> list[str]:
    labels = variable.standard_name, variable.long_name, variable.name
    return [label.lower().replace("_", " ") for label in labels]


def level_in_name(variable: Variable) -> float | None:
    """The 500 of `z500` or `HGT_500mb`, or the 850 of `t850`."""
    match = _NAME_WITH_LEVEL.fullmatch(variable.name)
    return float(match["level"]) if match else None


def extreme(name: str) -> str:
    """`max` or `min`, if the name is that of a daily extreme. They share the mean's quantity."""
    forms = {"max": "max|^mx|^tx$", "min": "min|^mn|^tn$"}
    return next((which for which, form in forms.items() if re.search(form, name, re.I)), "")


def daily_statistic(variable: Variable, kind: Kind | None) -> str | None:
    """How a day is made of several steps: `max`, `min`, or else `mean`. None if it cannot be."""
    if variable.statistic not in _COMBINABLE:
        return None
    if variable.statistic == "mean":  # A day's mean of hourly extremes keeps their name.
        return "mean"
    labels = (re.search(r"\b(max|min)(imum)?\b", label) for label in _labels(variable) if "temp" in label)
    by_label = next((found[1] for found in labels if found), "")
    return (
        extreme(variable.statistic) or (kind is TEMPERATURE and extreme(variable.name)) or by_label or "mean"
    )


@dataclass(frozen=True)
class Conversion:
    quantity: Quantity
    kind: Kind | None
    stored_units: str
    scale: float = 1
    offset: float = 0
    is_amount: bool = False
    """Whether values are totals over some time, such as millimetres of rain, and not yet a rate."""
    may_be_geopotential: bool = False
    """Whether nothing but the file's label says that these are metres."""

    @property
    def plausible(self) -> tuple[float, float]:
        if self.kind is HEIGHT and (level := self.quantity.level):
            # Scale heights of the coldest and the warmest air, and room for the deepest low.
            depth = math.log(1000 / level)
            return 6000 * depth - (700 if level < 900 else 1300), 8600 * depth + 900
        return self.kind.plausible if self.kind else (-3e38, 3e38)


def conversion(
    variable: Variable, kind: Kind | None, level: float | None, declared: str | None
) -> Conversion:
    found = to_our_units(
        variable.name, kind, declared or variable.units, level, "`units` to those of its values"
    )
    return replace(found, is_amount=True) if kind is None and variable.statistic == "sum" else found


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
