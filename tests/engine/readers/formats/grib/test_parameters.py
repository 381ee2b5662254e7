import numpy as np
import pytest

from tests.engine.readers.files import assert_holds, noted
from tests.engine.readers.formats.grib.messages import MAP, aloft, both_editions, joined, message


@both_editions
def test_one_variable_and_level_is_picked_from_a_mixed_file(files, save, edition):
    source = save(
        *(
            one
            for day in (2, 1)
            for one in [
                message(MAP / 50, "z", day, edition),
                aloft(MAP / 2 + day, "z", 500, day=day, edition=edition),
                aloft(MAP / 7, "z", 850, day=day, edition=edition),
                message(MAP - 900, "sp", day, edition),
                message(MAP + day, "msl", day, edition),
            ]
        )
    )
    field = files.read(source)
    assert_holds(field, [(MAP + 1) / 100, (MAP + 2) / 100])
    assert field.dates.tolist() == [20010101, 20010102]
    assert noted(field, "`z_surface`")
    assert_holds(files.read(source, level=500), [(MAP / 2 + day) / 9.80665 for day in (1, 2)])
    files.refuse("ambiguous_level", "500, 850", source, variable="z")
    assert list(files.folder.iterdir()) == [source.path]


def test_the_height_of_the_ground_is_no_geopotential_height(files, save):
    assert files.read(save(message(MAP / 50, "z", edition=1))).quantity.name == "z_surface"


def test_editions_and_levels_in_pascals_make_one_record(files, save):
    tenths = {"scaleFactorOfFirstFixedSurface": 1, "scaledValueOfFirstFixedSurface": 500_000}
    half = {"scaleFactorOfFirstFixedSurface": 0, "scaledValueOfFirstFixedSurface": 50_050}
    source = save(
        aloft(MAP / 18, "gh", 500, edition=1),
        aloft(MAP / 19, "gh", 500, day=2, **tenths),
        aloft(MAP / 20, "gh", 500, day=2, **half),
        message(MAP / 2, "gh", before={"typeOfLevel": "isobaricInPa", "level": 40}),
        message(edition=1),
        message(day=2),
    )
    assert_holds(files.read(source, level=500), [MAP / 18, MAP / 19])
    assert_holds(files.read(source), [MAP / 100] * 2)
    files.refuse("ambiguous_level", "0.4, 500, 500.5 hPa", source, variable="gh")


@pytest.mark.parametrize(
    ("edition", "packing"), [(1, "grid_simple"), (2, "grid_simple"), (2, "grid_ccsds"), (2, "grid_complex")]
)
def test_9999_is_a_value_and_only_the_bitmap_says_what_is_missing(files, save, edition, packing):
    heights = 9990.0 + np.arange(20)
    keys = {"edition": edition, "packingType": packing, "missingValue": -1}
    holed = aloft(np.where(heights < 9992, -1, heights), "gh", 250, day=2, **keys, bitmapPresent=1)
    field = files.read(save(aloft(heights, "gh", 250, **keys), holed))
    assert_holds(field, [heights, np.where(heights < 9992, np.nan, heights)])


def test_ncep_names_and_messages_of_several_fields_are_read(files, save):
    def ncep(values, category, number, day, **level):
        codes = {"centre": 7, "parameterCategory": category, "parameterNumber": number}
        return message(values, None, day, before=codes | (level or {"typeOfLevel": "meanSea"}))

    source = save(
        *(
            joined(
                ncep(MAP - day, 3, 192, day),
                ncep(MAP + day, 3, 1, day),
                ncep(MAP / 18 + day, 3, 5, day, typeOfLevel="isobaricInhPa", level=500),
            )
            + ncep(MAP / 9, 3, 5, day, typeOfLevel="tropopause")
            for day in (1, 2)
        )
    )
    assert files.read(source).variable == "prmsl"
    assert_holds(files.read(source), [(MAP + 1) / 100, (MAP + 2) / 100])
    assert_holds(files.read(source, variable="mslet"), [(MAP - 1) / 100, (MAP - 2) / 100])
    assert_holds(files.read(source, level=500), [MAP / 18 + 1, MAP / 18 + 2])
