"""What a parameter is called. ecCodes knows some of the WMO's only from certain centres, or at no level."""

import re
from typing import NamedTuple

from ctc_engine.readers.formats.grib.messages import Message


class Names(NamedTuple):
    name: str
    standard_name: str
    long_name: str
    units: str


_PRESSURE = Names("pres", "", "Pressure", "Pa")
_SEA_LEVEL = Names("msl", "air_pressure_at_mean_sea_level", "Mean sea level pressure", "Pa")
_GEOPOTENTIAL = Names("z", "geopotential", "Geopotential", "m**2 s**-2")
_HEIGHT = Names("gh", "geopotential_height", "Geopotential height", "gpm")
_TEMPERATURE = Names("t", "air_temperature", "Temperature", "K")
_SCREEN = Names("t2m", "air_temperature", "2 metre temperature", "K")
_MAXIMUM = Names("tmax", "air_temperature", "Maximum temperature", "K")
_MINIMUM = Names("tmin", "air_temperature", "Minimum temperature", "K")
_RATE = Names("prate", "", "Precipitation rate", "kg m**-2 s**-1")
RAIN = Names("tp", "", "Total Precipitation", "kg m**-2")

_EDITION_1 = {
    1: _PRESSURE,
    2: _SEA_LEVEL,
    6: _GEOPOTENTIAL,
    7: _HEIGHT,
    11: _TEMPERATURE,
    15: _MAXIMUM,
    16: _MINIMUM,
    59: _RATE,
    61: RAIN,
}
_EDITION_2: dict[tuple[int, ...], Names] = {
    (0, 0, 0): _TEMPERATURE,
    (0, 0, 4): _MAXIMUM,
    (0, 0, 5): _MINIMUM,
    (0, 1, 7): _RATE,
    (0, 1, 8): RAIN,
    (0, 1, 52): _RATE,
    (0, 3, 0): _PRESSURE,
    (0, 3, 1): _SEA_LEVEL,
    (0, 3, 4): _GEOPOTENTIAL,
    (0, 3, 5): _HEIGHT,
}
_FIRST_LOCAL_TABLE = 128
_ACCUMULATION = 1
_OTHER_PRESSURES = re.compile("anomal|perturb|deviat|tenden|differ|increm|error|vapou?r|partial", re.I)


def coded(codes: tuple[int, ...]) -> Names:
    """For a parameter that no table has."""
    return Names("param_" + "_".join(map(str, codes)), "", "", "")


def names(message: Message, codes: tuple[int, ...], metres: float | None, at_sea_level: bool) -> Names:
    """`metres` is the height above the ground, if that is what the level is."""
    name = message.text("cfVarName") or message.text("shortName")
    found = Names(name, message.text("cfName"), message.text("name"), message.text("units"))
    standard = _standard(codes, at_sea_level)
    if standard is _RATE and message.integer("typeOfStatisticalProcessing") == _ACCUMULATION:
        # To accumulate multiplies the units by seconds.
        return RAIN
    if not name:
        found = standard or coded(codes)
    if at_sea_level and found.units in ("Pa", "hPa") and not _OTHER_PRESSURES.search(found.long_name):
        if found.name == _PRESSURE.name:
            return _SEA_LEVEL._replace(units=found.units)
        # Centres have names of their own for each way to reduce it.
        return found._replace(standard_name=_SEA_LEVEL.standard_name)
    if standard is _TEMPERATURE and found.name == _TEMPERATURE.name and metres and 1.25 <= metres <= 2:
        return _SCREEN
    if standard in (_MAXIMUM, _MINIMUM):
        return found._replace(standard_name=_TEMPERATURE.standard_name)
    if found.name == "orog":
        return found._replace(standard_name="surface_altitude")
    return found


def _standard(codes: tuple[int, ...], at_sea_level: bool) -> Names | None:
    if len(codes) == 3:
        return _EDITION_2.get(codes)
    table, number = codes
    found = _EDITION_1.get(number)
    # A local table may give the number to anything, but here the level bears it out.
    is_sure = table < _FIRST_LOCAL_TABLE or (at_sea_level and found in (_PRESSURE, _SEA_LEVEL))
    return found if is_sure else None
