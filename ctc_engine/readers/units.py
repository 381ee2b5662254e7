"""Units as files spell them, converted by UDUNITS."""

import re
from functools import lru_cache
from typing import NamedTuple

import cf_units

# UDUNITS rejects these, or reads them otherwise: `mb` as millibarns, `C` as coulombs.
_SPELLINGS = {
    r"mb|mbars?|hpa": "hPa",
    r"pa": "Pa",
    r"mm": "mm",
    r"gpm|geopotential met(er|re)s?|m of water( equivalent)?": "m",
    r"gpdam|gpdm": "dam",
    r"(deg(rees?)?\.?[ _]?|°)?c(elsius)?": "degC",
    r"(deg(rees?)?\.?[ _]?|°)?k(elvin)?": "K",
    r"(deg(rees?)?\.?[ _]?|°)?f(ahrenheit)?": "degF",
}


class Linear(NamedTuple):
    scale: float
    offset: float


@lru_cache(maxsize=256)
def linear(spelled: str, target: str) -> Linear | None:
    """How values in one unit become values in another, if they can."""
    spelled = spelled.strip().replace("Kg", "kg")
    name = next((unit for form, unit in _SPELLINGS.items() if re.fullmatch(form, spelled, re.I)), spelled)
    try:
        with cf_units.suppress_errors():
            unit = cf_units.Unit(name)
            # UDUNITS also converts a unit to its reciprocal, which no scale does.
            if not (unit.is_convertible(target) and (unit / cf_units.Unit(target)).is_dimensionless()):
                return None
    except ValueError:
        return None
    offset = unit.convert(0.0, target)
    return Linear(float(f"{unit.convert(1.0, target) - offset:.12g}"), offset)
