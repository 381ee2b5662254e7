import json
import re

import eccodes
import numpy as np
import pytest

from ctc_engine.errors import InputError
from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import (
    MAP,
    aloft,
    axes,
    both_editions,
    coded_1,
    edited,
    maps,
    message,
    patched,
    stacks,
)


def test_each_message_may_be_scanned_in_its_own_order(files, save):
    zigzag, upright = MAP.copy(), MAP.T.copy()
    zigzag[1::2], upright[1::2] = zigzag[1::2, ::-1], upright[1::2, ::-1]
    forms = [
        (MAP[::-1], axes(lat=(47.5, 40))),
        (MAP[:, ::-1], axes(lon=(5, -5))),
        (MAP.T, axes() | {"jPointsAreConsecutive": 1}),
        (MAP[::-1, ::-1].T, axes((47.5, 40), (5, -5)) | {"jPointsAreConsecutive": 1}),
        (zigzag, axes() | {"alternativeRowScanning": 1}),
        (upright, axes() | {"alternativeRowScanning": 1, "jPointsAreConsecutive": 1}),
    ]
    source = save(*(message(values, day=day, grid=grid) for day, (values, grid) in enumerate(forms, 1)))
    assert_holds(files.read(source), [MAP / 100] * len(forms))


@both_editions
def test_each_message_may_have_its_own_origin(files, save, edition):
    def globe(day, west, count):
        values = 100_000 + (west + 30 * np.arange(count)) % 360 + np.arange(4)[:, None] * 400
        grid = axes(lon=(west, west + 30 * (count - 1)), shape=(4, count))
        return message(values, day=day, edition=edition, grid=grid)

    source = save(globe(1, 0, 12), globe(2, -180, 12), globe(3, 0, 13))
    field = files.read(source, region={"south": 40, "north": 42.5, "west": -30, "east": 30})
    assert_holds(field, [[1003.3, 1000, 1000.3, 1007.3, 1004, 1004.3]] * 3)


def test_a_gaussian_grid_has_axes(save):
    values = 100_000 + np.arange(64 * 128).reshape(64, 128)
    (stack,) = stacks(save(message(values, sample="regular_gg_sfc", grid={})))
    gaussian = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(64)[0]))[::-1]
    np.testing.assert_allclose(stack.lat, gaussian, atol=1e-3)
    np.testing.assert_allclose(stack.lon, np.arange(128) * 360 / 128, atol=1e-3)
    np.testing.assert_array_equal(maps(stack)[0], values)


def test_a_rotated_grid_gives_true_places(save):
    pole = {"latitudeOfSouthernPoleInDegrees": -40.0, "longitudeOfSouthernPoleInDegrees": 10.0}
    (stack,) = stacks(save(message(sample="rotated_ll_sfc", grid=axes(lat=(5, -2.5)) | pole)))
    # The rotated prime meridian is a true one, and meets the rotated equator at 50N.
    np.testing.assert_allclose(stack.lat[:, 2], [55, 52.5, 50, 47.5], atol=1e-4)
    np.testing.assert_allclose(stack.lon[:, 2], 10, atol=1e-4)
    np.testing.assert_array_equal(maps(stack)[0], MAP)


LAMBERT = {
    "gridType": "lambert",
    "shapeOfTheEarth": 6,
    "Nx": 5,
    "Ny": 4,
    "jScansPositively": 1,
    "latitudeOfFirstGridPointInDegrees": 45.0,
    "longitudeOfFirstGridPointInDegrees": 10.0,
    **dict.fromkeys(["LaDInDegrees", "Latin1InDegrees", "Latin2InDegrees"], 45.0),
    "LoVInDegrees": 10.0,
    **dict.fromkeys(["DxInMetres", "DyInMetres"], 111_199.0),
}


def test_a_lambert_grid_gives_true_places_or_is_refused(files, save):
    (stack,) = stacks(save(message(grid=LAMBERT)))
    np.testing.assert_allclose(stack.lat[:, 0], [45, 46, 47, 48], atol=0.01)
    np.testing.assert_allclose(stack.lon[0], 10 + np.arange(5) * 2**0.5, atol=0.01)
    files.refuse("unsupported_grid", "lambert", save(message(grid=LAMBERT | {"jScansPositively": 0})))


@both_editions
def test_a_reduced_grid_is_one_row_and_is_interpolated(files, save, edition):
    keys = {"sample": "reduced_gg_pl_32", "grid": {}, "edition": edition}
    handle = eccodes.codes_grib_new_from_samples(f"reduced_gg_pl_32_grib{edition}")
    lat, lon = (eccodes.codes_get_array(handle, key) for key in ("latitudes", "longitudes"))
    eccodes.codes_release(handle)
    source = save(aloft(5000 + 3 * lat + lon, "gh", 500, **keys))
    assert stacks(source)[0].lat.shape == (1, 6114)
    field = files.read(source, region={"south": 30, "north": 50, "west": 20, "east": 60})
    assert_holds(field, [5000 + 3 * field.grid.lat[:, None] + field.grid.lon], atol=0.5)


def test_spectral_fields_are_refused_only_when_they_are_wanted(files, save):
    handle = eccodes.codes_grib_new_from_samples("sh_pl_grib2")
    source = save(eccodes.codes_get_message(handle), message())
    eccodes.codes_release(handle)
    files.refuse("unsupported_grid", "spectral", source, variable="t")
    assert_holds(files.read(source), [MAP / 100])
    assert_holds(files.read(save(aloft(MAP / 400, "t", 850)), variable="t"), [MAP / 400 - 273.15])


@both_editions
@pytest.mark.parametrize(
    ("flag", "turned"), [({"jScansPositively": 0}, MAP[::-1]), ({"iScansNegatively": 1}, MAP[:, ::-1])]
)
def test_a_wrong_scan_flag_is_named_and_either_remedy_mends_it(files, save, edition, flag, turned):
    for remedy, stored in enumerate([MAP, turned]):
        wrong = message(stored, edition=edition, grid=axes() | flag)
        with pytest.raises(InputError, match=f"flag `{next(iter(flag))}` contradicts") as caught:
            files.read(save(wrong))
        assert "Interpolate" not in caught.value.detail
        settings = re.findall(r"`grib_set -s (.*?)`", caught.value.detail)[remedy]
        keys = {key: json.loads(value) for key, value in re.findall(r"(\w+)=([^,]+)", settings)}
        assert_holds(files.read(save(edited(wrong, **keys))), [MAP / 100])


def test_a_bitmap_that_is_named_and_not_held_is_refused(files, save):
    holed = np.where(MAP > 103_000, -1, MAP)
    whole = message(holed, missingValue=-1, bitmapPresent=1)
    named = patched(whole, 6, 6, b"\5")
    first = coded_1(holed, 2, 102, missingValue=-1, bitmapPresent=1)
    at = 36 + int.from_bytes(first[36:39]) + 5  # The number of GRIB 1's bitmap.
    for source in save(named), save(named, message(day=2)), save(first[:at], b"\5", first[at + 1 :]):
        files.refuse("unsupported_grid", "hold their bitmaps", source)
    assert_holds(files.read(save(whole)), [np.where(holed < 0, np.nan, MAP / 100)])
