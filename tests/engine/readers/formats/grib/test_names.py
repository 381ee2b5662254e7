import pytest

from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import MAP, SHOWERS, coded, coded_1, message, rain

ORIGINS = [(54, 4), (7, 2), (78, 19), (98, 35), (255, 255)]
"""Centres, and versions of GRIB 2's tables."""
RATE = SHOWERS / 3600
PARAMETERS = [
    # Values, GRIB 2's codes and level, GRIB 1's, and what is read.
    (RATE, (1, 7, 1), (59, 1), "precipitation", 24 * SHOWERS),
    (MAP, (3, 1, 101), (2, 102), "sea_level_pressure", MAP / 100),
    (MAP, (3, 0, 101), (1, 102), "sea_level_pressure", MAP / 100),
    (MAP, (3, 0, 102), (1, 103), "sea_level_pressure", MAP / 100),
    (MAP / 18, (3, 5, 100, 50_000), (7, 100, 500), "geopotential_height", MAP / 18),
    (MAP / 2, (3, 4, 100, 50_000), (6, 100, 500), "geopotential_height", MAP / 2 / 9.80665),
    (MAP / 400, (0, 0, 103, 2), (11, 105, 2), "temperature", MAP / 400 - 273.15),
    (MAP / 400, (0, 0, 100, 85_000), (11, 100, 850), "temperature", MAP / 400 - 273.15),
    (MAP / 400, (0, 4, 103, 2), (15, 105, 2), "temperature", MAP / 400 - 273.15),
]


@pytest.mark.parametrize(("values", "second", "first", "quantity", "expected"), PARAMETERS)
def test_wmo_parameters_are_known_from_any_centre_and_table(
    files, save, values, second, first, quantity, expected
):
    held = [coded(values, *second, centre=centre, tablesVersion=version) for centre, version in ORIGINS]
    held += [
        coded_1(values, *first, centre=centre, table=table) for centre, table in [(7, 2), (85, 1), (54, 4)]
    ]
    for one in held:
        field = files.read(save(one))
        assert field.quantity.name == quantity
        assert_holds(field, [expected])


@pytest.mark.parametrize(("centre", "version"), ORIGINS)
@pytest.mark.parametrize("number", [8, 52, 7])
def test_rain_is_known_from_any_centre_as_a_total_or_an_accumulated_rate(
    files, save, centre, version, number
):
    keys = {"number": number, "centre": centre, "tablesVersion": version}
    field = files.read(save(*(rain(hour, hour + 6, **keys) for hour in range(0, 48, 6))))
    assert (field.variable, field.quantity.units) == ("tp", "mm/day")
    assert_holds(field, [24 * SHOWERS] * 2)


def test_pressure_at_sea_level_is_known_by_its_level(files, save):
    others = [
        coded(MAP - 900, 3, 0, 1),
        coded(MAP / 5, 3, 0, 7),
        coded_1(MAP - 900, 1, 1),
        coded_1(MAP / 5, 1, 7),
    ]
    for one in (
        coded(MAP, 3, 198, 101, centre=7),
        coded_1(MAP, 1, 102),
        coded_1(MAP, 1, 103, centre=99, table=253),
    ):
        assert_holds(files.read(save(*others, one)), [MAP / 100])


@pytest.mark.parametrize(
    ("one", "name"),
    [
        (lambda: coded(MAP, 3, 0, 102, 500), "pres"),
        (lambda: coded(MAP, 3, 192, 101, centre=78), "PP"),
        (lambda: coded(MAP, 3, 250, 101), "param_0_3_250"),
        (lambda: coded_1(MAP, 61, 1, centre=99, table=253), "param_253_61"),
        (lambda: coded(MAP, 3, 5, 1), "orog"),
        (lambda: coded(MAP, 3, 5, 105, 60), "gh_hybrid_60"),
        (
            lambda: message(MAP, "avg_z", before={"productDefinitionTemplateNumber": 8}, stepRange="0-24"),
            "avg_z_surface",
        ),
        (
            lambda: coded(
                MAP,
                *(3, 5, 100, 50_000),
                typeOfSecondFixedSurface=100,
                scaleFactorOfSecondFixedSurface=0,
                scaledValueOfSecondFixedSurface=100_000,
            ),
            "gh_isobaricLayer_500_1000",
        ),
    ],
)
def test_what_only_resembles_one_of_our_quantities_keeps_its_own_name_and_units(files, save, one, name):
    field = files.read(save(one()), variable=name)
    assert (field.quantity.name, field.quantity.level) == (name, None)
    assert_holds(field, [MAP])


def test_a_screen_at_one_and_a_half_metres_gives_air_temperature(files, save):
    source = save(coded(MAP / 400, 0, 0, 103, 15, centre=74, scaleFactorOfFirstFixedSurface=1))
    assert_holds(files.read(source), [MAP / 400 - 273.15])


def test_a_model_level_is_no_pressure_level_whatever_the_spec_says(files, save):
    spec = {"variable": "gh_hybrid_60", "quantity": "geopotential_height", "level": 500}
    files.refuse("unsupported_level", "hybrid_60", save(coded(MAP / 18, 3, 5, 105, 60)), **spec)
