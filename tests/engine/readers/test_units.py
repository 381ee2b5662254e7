"""Expected values come from the units' definitions."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctc_engine.readers.units import linear
from tests.engine.readers.files import record

GEOPOTENTIAL = "9.80665 m2 s-2"
FLUX = "kg m-2 day-1"
TARGETS = ("hPa", "m", GEOPOTENTIAL, "degC", "mm/day", FLUX, "kg m-2", "s", "%")


def each(*rows):
    """A case for each of a row's spellings, which bars separate."""
    return [(spelled, *rest) for spellings, *rest in rows for spelled in spellings.split("|")]


@pytest.mark.parametrize(
    ("spelled", "target", "scale"),
    each(
        ("hPa|HPA|mb|MB|mbar|millibars|hectopascals|hPascal|100 Pa|100Pa|1e2 Pa|10^2 Pa|10² Pa", "hPa", 1),
        ("Pa*100|100*Pa| hPa ", "hPa", 1),
        ("Pa|pa|Pascals|N m-2|N/m^2|kg m-1 s-2|J m-3", "hPa", 0.01),
        ("kPa|cbar|centibar", "hPa", 10),
        ("atm", "hPa", 1013.25),
        ("inHg|in Hg|inches_Hg", "hPa", 33.86388640341),
        ("mmHg|mm Hg|mm_Hg|torr", "hPa", 1.33322387415),
        ("psi|lbf/in2", "hPa", 68.9475729317),
        ("dyne/cm2", "hPa", 0.001),
        ("m|gpm|METERS|metre|geopotential metres|m of water equivalent|(m)|m3/m2", "m", 1),
        ("dam|gpdam|decametres|10 m", "m", 10),
        ("ft|feet", "m", 0.3048),
        (
            "m2 s-2|m**2 s**-2|m^2/s^2|m2.s-2|m2s-2|m² s⁻²|m²·s⁻²|J/kg|J kg-1|(m/s)2",
            GEOPOTENTIAL,
            1 / 9.80665,
        ),
        ("9.80665 m2 s-2|m geopotential", GEOPOTENTIAL, 1),
        ("mm|MM|millimeters|l/m2|1e-3 m|10-3 m|10**-3 m", "mm", 1),
        ("0.1 mm|.1 mm|0.1mm|1/10 mm|mm/10|mm*0.1|mm 0.1|100 µm", "mm", 0.1),
        ("in|inches", "mm", 25.4),
        ("kg m-2|Kg/m2|kg-m-2|0.1 g cm-2", "kg m-2", 1),
        ("kg m-2 s-1|kg m**-2 s**-1|kg/m^2/s|kg.m-2.s-1|kg m-2s-1|kg/(m2 s)|kg / m2 / s", FLUX, 86400),
        ("mm/day|mm d-1|mm per day|MM/DAY|day-1 mm|mm.day-1|L m-2 d-1", "mm/day", 1),
        ("mm/h|mm hr^-1|mm/hour|mm 1/h", "mm/day", 24),
        ("0.1 mm/day|mm/10/day", "mm/day", 0.1),
        ("m s-1", "mm/day", 86_400_000),
        ("mm/year", "mm/day", 1 / 365.242198781),
        ("mm/month", "mm/day", 12 / 365.242198781),
        ("h|hours|HOURS|hrs|60 min|1/24 day", "s", 3600),
        ("6h|6 hours", "s", 21600),
        ("nanoseconds|ns", "s", 1e-9),
        ("kt|knots", "m/s", 1852 / 3600),
        ("g/kg|1000 ppm", "%", 0.1),
    ),
)
def test_a_spelling_gives_its_scale(spelled, target, scale):
    assert linear(spelled, target) == (pytest.approx(scale, rel=1e-10, abs=0), 0)


@pytest.mark.parametrize(
    ("spelled", "stored"),
    each(
        ("K|k|Kelvin|kelvins|degK|degrees_K|Deg K|°K", 293.15),
        ("degC|C|°C|℃|celsius|deg. C|degree_Celsius|degrees C|K @ 273.15", 20),
        ("degF|F|°F|℉|degrees Fahrenheit", 68),
        ("degR", 527.67),
        ("0.1 K|dK", 2931.5),
        ("0.1 degC|0.1 °C|0.1 degrees Celsius|degC/10", 200),
        ("0.1 degF", 680),
    ),
)
def test_a_temperature_keeps_the_zero_of_its_scale(spelled, stored):
    scale, offset = linear(spelled, "degC")
    assert stored * scale + offset == pytest.approx(20, abs=1e-9)


@pytest.mark.parametrize(
    ("spelled", "target", "periods_a_day"),
    each(
        ("mm 3h-1|mm 3hr^-1|mm 3h**-1|mm.3h-1|mm 3h⁻¹|mm (3h)-1|mm (3 h)-1|mm (3h-1)", "mm/day", 8),
        ("mm/3h|mm/3 h|mm / 3h|mm/3-hr|mm/(3 h)|mm per 3 hours|mm/10800s", "mm/day", 8),
        ("kg m-2 3h-1|kg.m-2.3h-1|kg/m2/3h", FLUX, 8),
        ("mm/6hr|mm 6hr-1", "mm/day", 4),
        ("mm/24h|mm 24h-1|mm/1day", "mm/day", 1),
        ("mm/30min|mm/0.5h|mm 0.5h-1", "mm/day", 48),
        ("0.1 mm/3h", "mm/day", 0.8),
    ),
)
def test_a_number_joined_to_a_time_is_a_period(spelled, target, periods_a_day):
    assert linear(spelled, target) == (periods_a_day, 0)


@pytest.mark.parametrize("units", ["mm 3h-1", "mm/3h"])
def test_a_millimetre_every_three_hours_is_eight_a_day(files, units):
    field = files.read(record(range(0, 48, 3), "precipitation", units, 1, 0.001))
    assert field.values == pytest.approx(8, abs=0.05)


@pytest.mark.parametrize(
    ("spelled",),
    each(
        # A number that may belong to either neighbour, or be an exponent.
        ("mm 3 h-1|3h-1 mm|3 h-1 mm|mm (3 h-1)|mm 3/h|mm/3h-1|mm/1.5h-1|mm/10 d-1|mm .5h-1|mm 1e3s-1",),
        ("kg/100m2|m 2|m2.5|kg m -2|1 000 Pa|1-2 mm|m²2",),
        # Other dimensions, and reciprocals.
        ("day/mm|Pa-1|kg/m2 s|ms-1|W m-2|degC/day|degC2/K|degC K/K|mm 3h|mm3h-1",),
        ("|unknown|-|hs|cd|mmm|KPa|[m]|m)|(m|()|m/|/s|m^|m//s|Pa.|m @ 10|hours since 2000-01-01|m\0|٣ m",),
        ("0 m|-1 m|m/0|mm/0h|nan m|inf m|1e999 m|1e-999 m|10^999 m|km^400/km^399|m^999999999999",),
        ("(((((km^99)^99)^99)^99)^99)|" + "(" * 2000 + "m" + ")" * 2000,),
    ),
    ids=lambda spelled: repr(spelled[:30]),
)
def test_what_is_unclear_or_something_else_is_refused(spelled):
    assert not any(linear(spelled, target) for target in TARGETS)


PIECES = ("m", "km", "kg", "h", "Pa", "degC", "0", "3", "10", "999", "e", " ", *"()/*.-^²⁻")


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(), st.sampled_from(TARGETS))
def test_any_text_is_refused_or_gives_usable_numbers(spelled, target):
    found = linear(spelled, target)
    assert found is None or (0 < found.scale < math.inf and math.isfinite(found.offset))
