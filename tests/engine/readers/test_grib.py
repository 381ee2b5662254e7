import subprocess
import sys
from collections import defaultdict

import eccodes
import numpy as np
import pytest

from ctc_engine.errors import InputError
from ctc_engine.readers import Source, read, read_runs
from ctc_engine.readers.grib import open_grib
from ctc_engine.specs.dataset import DatasetSpec, Limits
from tests.engine.readers.files import assert_holds, noted

HOUR = 3600
NEW_YEAR = 366 * 24 * HOUR
MAP = 100_000 + 40.0 * np.arange(20).reshape(4, 5) ** 1.5 // 1
"""From 40N to 47.5N, and from 5W to 5E."""
ERA5 = {"marsClass": "ea", "marsType": "an", "expver": "0001"}
both_editions = pytest.mark.parametrize("edition", [1, 2])


def axes(lat=(40, 47.5), lon=(-5, 5), shape=(4, 5)):
    return {
        "Nj": shape[0],
        "Ni": shape[1],
        "jScansPositively": int(lat[0] < lat[1]),
        "iScansNegatively": int(lon[0] > lon[1]),
        "latitudeOfFirstGridPointInDegrees": float(lat[0]),
        "latitudeOfLastGridPointInDegrees": float(lat[1]),
        "longitudeOfFirstGridPointInDegrees": float(lon[0]),
        "longitudeOfLastGridPointInDegrees": float(lon[1]),
        "jDirectionIncrementInDegrees": abs(lat[1] - lat[0]) / (shape[0] - 1),
        "iDirectionIncrementInDegrees": abs(lon[1] - lon[0]) / (shape[1] - 1),
    }


def message(
    values=MAP, name="msl", day=1, edition=2, grid=None, sample="regular_ll_sfc", before=None, **keys
):
    """ecCodes sets keys in order: `before` comes ahead of the name, and `keys` after it."""
    handle = eccodes.codes_grib_new_from_samples(f"{sample}_grib{edition}")
    settings = [
        *({"setLocalDefinition": 1} if "marsClass" in keys else {}).items(),
        *(axes() if grid is None else grid).items(),
        *(before or {}).items(),
        *({"shortName": name} if name else {}).items(),
        *{"dataDate": 20010100 + day, "dataTime": 0, "bitsPerValue": 24, **keys}.items(),
    ]
    for key, value in settings:
        eccodes.codes_set(handle, key, value)
    if values is not None:
        eccodes.codes_set_values(handle, np.ravel(values).astype(float))
    encoded = eccodes.codes_get_message(handle)
    eccodes.codes_release(handle)
    return encoded


def member(number, step, values=None, kind=None, edition=2, **keys):
    return message(
        MAP + 100 * number + step if values is None else values,
        edition=edition,
        before={"productDefinitionTemplateNumber": 1} if edition == 2 else {},
        marsClass="od",
        marsStream="enfo",
        marsType=kind or ("pf" if number else "cf"),
        number=number,
        numberOfForecastsInEnsemble=3,
        step=step,
        **keys,
    )


def aloft(values, name, level, **keys):
    return message(values, name, before={"typeOfLevel": "isobaricInhPa", "level": level}, **keys)


@pytest.fixture
def save(files):
    def save(*messages):
        source = files.new()
        source.path.write_bytes(b"".join(messages))
        return source

    return save


def stacks(source, limits=Limits()):  # noqa: B008 (frozen)
    with open_grib(source, limits) as file:
        (variable,) = file.variables()
        return file.stacks(variable, None)


def maps(stack):
    shape = stack.lat.shape if stack.lat.ndim == 2 else (len(stack.lat), len(stack.lon))
    with stack.open(*map(np.arange, shape)) as load:
        return load(np.arange(len(stack.times)))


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

    def joined(first, *others):
        """Sections 4 to 7 repeat within one message."""
        body = first[16:-4]
        for other in others:
            at = 16
            while other[at + 4] < 4:
                at += int.from_bytes(other[at : at + 4])
            body += other[at:-4]
        return first[:8] + (len(body) + 20).to_bytes(8) + body + b"7777"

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


def test_era5_rain_from_short_forecasts_is_a_daily_record(files, save):
    rain = np.arange(20) / 2000
    steps = [(1, 1800, "6-12"), (2, 600, "0-6"), (2, 600, "6-12"), (2, 1800, "0-6"), (1, 1800, "0-6")]
    keys = ERA5 | {"marsType": "fc", "stepType": "accum"}
    source = save(*(message(rain, "tp", day, 1, dataTime=at, **keys, stepRange=s) for day, at, s in steps))
    field = files.read(source)
    assert field.dates.tolist() == [20010102]
    assert_holds(field, [4000 * rain])
    assert [stack.start for stack in stacks(source)] == [None]


@pytest.mark.parametrize("stamping", ["range", "instant", "era5-land"])
def test_totals_since_the_start_of_a_run_are_differenced(files, save, stamping):
    def total(step):
        keys = {
            "range": {"stepType": "accum", "stepRange": f"0-{step}"},
            "instant": {"timeRangeIndicator": 0, "P1": step},
            "era5-land": ERA5 | {"marsClass": "l5", "stepType": "accum", "stepRange": f"{step - 12}-{step}"},
        }
        return message(np.arange(20) * step**2 / 1e6, "tp", edition=1, **keys[stamping])

    field = files.read(save(*map(total, (12, 24, 36, 48))))
    assert_holds(field, [np.arange(20) * 0.576, np.arange(20) * 1.728])


def test_a_mean_is_dated_by_the_time_that_it_covers(files, save):
    source = save(message(before={"productDefinitionTemplateNumber": 8}, stepType="avg", stepRange="24-48"))
    assert (stacks(source)[0].bounds - NEW_YEAR).tolist() == [[24 * HOUR, 48 * HOUR]]
    assert files.read(source).dates.tolist() == [20010102]


def test_monthly_means_are_refused(files, save):
    hours = (message(edition=1, dataTime=at, **ERA5, marsStream="mnth") for at in (0, 600, 1200, 1800))
    files.refuse("not_daily", "months", save(*hours))


@pytest.mark.parametrize(
    ("edition", "keys", "minutes"),
    [
        (2, {"indicatorOfUnitOfTimeRange": 0, "forecastTime": 75}, 75),
        (2, {"indicatorOfUnitOfTimeRange": 2, "forecastTime": 3}, 4320),
        (2, {"indicatorOfUnitOfTimeRange": 11, "forecastTime": 3}, 1080),
        (1, {"unitOfTimeRange": 0, "P1": 45}, 45),
        (1, {"unitOfTimeRange": 13, "P1": 5}, 75),
        (1, {"step": 360}, 21_600),
    ],
)
def test_steps_come_in_any_unit(save, edition, keys, minutes):
    (stack,) = stacks(save(message(edition=edition, **keys)))
    assert stack.times.tolist() == [NEW_YEAR + 60 * minutes]


@both_editions
def test_preliminary_era5_is_provisional_and_gives_way_to_final(files, save, edition):
    early = (message(MAP + 50, day=day, edition=edition, **ERA5 | {"expver": "0005"}) for day in (1, 2))
    field = files.read(save(*early, message(edition=edition, **ERA5)))
    assert_holds(field, [MAP / 100, MAP / 100 + 0.5])
    assert field.provisional == {20010102}


@both_editions
def test_an_unnumbered_control_in_its_own_file_is_member_0_once(save, edition):
    steps = (0, 24)
    control = save(*(message(MAP + s, edition=edition, marsClass="od", marsType="fc", step=s) for s in steps))
    others = [member(number, step, edition=edition) for number in (2, 1) for step in steps]
    assert [(stack.member, stack.start) for stack in stacks(control)] == [(None, NEW_YEAR)]
    for extra in [], [member(0, step, edition=edition) for step in steps]:
        (run,) = read_runs([save(*others, *extra), control])
        assert (run.start, sorted(run.members)) == ("2001-01-01T00:00", [0, 1, 2])
        for number, field in run.members.items():
            assert_holds(field, [(MAP + step) / 100 + number for step in steps])


def test_a_member_may_lack_a_day(save):
    (run,) = read_runs([save(member(0, 0), member(0, 24), member(1, 0))])
    assert [len(run.members[number].dates) for number in (0, 1)] == [2, 1]


@both_editions
def test_the_ensemble_mean_and_spread_are_never_members(files, save, edition):
    if edition == 1:
        summaries = [member(0, 0, MAP + 7, "em", 1), member(0, 0, MAP / 500, "es", 1)]
    else:
        template = {"productDefinitionTemplateNumber": 2}
        summaries = [message(v, before=template, derivedForecast=n) for v, n in [(MAP, 0), (MAP / 500, 4)]]
    (run,) = read_runs([save(*summaries, member(1, 0, edition=edition), member(2, 0, edition=edition))])
    assert sorted(run.members) == [1, 2]
    files.refuse("no_variable", "mean or the spread", save(*summaries))


def test_an_unlabelled_step_0_is_an_analysis_unless_a_run_follows(save):
    ncep = {"deleteLocalDefinition": 1, "centre": 7, "table2Version": 2, "typeOfLevel": "meanSea"}
    keys = {"edition": 1, "before": ncep, "indicatorOfParameter": 2}
    source = save(*(message(name=None, day=day, step=step, **keys) for day, step in [(1, 0), (1, 6), (2, 0)]))
    assert [(stack.start, len(stack.times)) for stack in stacks(source)] == [(NEW_YEAR, 2), (None, 1)]


def test_a_hindcast_starts_on_its_own_date(save):
    version = {"YearOfModelVersion": 2021, "MonthOfModelVersion": 1, "DayOfModelVersion": 1}
    first = message(edition=1, localDefinitionNumber=30, marsType="cf", referenceDate=20210101, step=24)
    second = message(
        before={"productDefinitionTemplateNumber": 60}, **version, number=1, step=24, dataType="pf"
    )
    (run,) = read_runs([save(first, second)])
    assert (run.start, sorted(run.members)) == ("2001-01-01T00:00", [0, 1])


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


@both_editions
def test_a_file_cut_anywhere_within_a_message_is_refused(files, save, edition):
    whole = message(edition=edition)
    for kept in (2, 4, 10, 60, len(whole) - 20, len(whole) - 1):
        with pytest.raises(InputError, match="truncated"):
            files.read(save(whole, message(day=2, edition=edition)[:kept]))


@both_editions
def test_damage_between_whole_messages_is_refused_and_padding_is_not(files, save, edition):
    first, second, third = (message(day=day, edition=edition) for day in (1, 2, 3))
    for broken in (b"\0" * 4 + second[4:], second[:-4] + b"\0" * 4, second[:90], b"\0" * 4096):
        with pytest.raises(InputError, match="damaged"):
            files.read(save(first, broken, third))
    assert len(files.read(save(first, b"\0" * 100, second, b"\0" * 7)).dates) == 2


def test_a_section_of_the_wrong_length_is_refused(files, save):
    whole, at = message(), 16
    while at < len(whole) - 4:
        for octet in (at, at + 3):
            files.refuse(
                "unreadable_file", "do not add up", save(whole[:octet] + b"\xd5" + whole[octet + 1 :])
            )
        at += int.from_bytes(whole[at : at + 4])


def test_members_alike_in_all_but_number_keep_their_own_values(save):
    (run,) = read_runs([save(*(member(number, 0, MAP + number) for number in (3, 0, 200, 1)))])
    assert sorted(run.members) == [0, 1, 3, 200]
    for number, field in run.members.items():
        assert_holds(field, [(MAP + number) / 100])


@pytest.mark.parametrize("limit", [{"max_points": 19}, {"max_steps": 1}])
def test_sizes_are_checked_before_values_are_decoded(save, limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        stacks(save(message(), message(day=2)), Limits(**limit))


def test_without_eccodes_the_message_names_the_extra(files, save, monkeypatch):
    source = save(message())
    monkeypatch.setitem(sys.modules, "eccodes", None)
    files.refuse("unsupported_format", "`grib` extra", source)


def test_eccodes_loads_late_beside_the_hdf5_libraries_and_exits_cleanly(save):
    script = """
import pathlib, sys, h5py, netCDF4
from ctc_engine.readers import Source, read
assert "eccodes" not in sys.modules
read([Source(pathlib.Path(sys.argv[1]), "a.grib")])
netCDF4.Dataset(sys.argv[1] + ".nc", "w").close()
h5py.File(sys.argv[1] + ".nc").close()
"""
    done = subprocess.run(
        [sys.executable, "-c", script, save(message()).path], capture_output=True, timeout=90
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("name", "members", "runs"),
    [
        ("ecmwf_ens_z500_51members.grib", set(range(51)), 1),
        ("era5_eda_z_t_10members_4times.grib", set(range(10)), 0),
        ("msl_time_x_step.grib2", {0}, 62),
        ("ecmwf_msl_global.grib1", {None}, 1),
        ("msl_global_1deg.grib2", {5}, 1),
    ],
)
def test_real_files_hold_what_plain_eccodes_finds(shared, name, members, runs):
    path, expected, found = shared / "data/formats" / name, defaultdict(list), []
    with eccodes.FileReader(str(path)) as plain:
        for one in plain:
            valid = f"{one['validityDate']}{one['validityTime']:04d}"
            expected[one["shortName"], one["level"], one["number"], valid].append(one.data.astype("f4"))
        corner = one["latitudeOfFirstGridPointInDegrees"], one["longitudeOfFirstGridPointInDegrees"]
    with open_grib(Source(path, name), Limits()) as file:
        for variable in file.variables():
            for level in variable.levels or [None]:
                found += [(variable.name, level or 0, stack) for stack in file.stacks(variable, level)]
    for short, level, stack in found:
        assert (stack.lat[0], stack.lon[0]) == corner
        for time, values in zip(stack.times, maps(stack), strict=True):
            valid = f"{(np.datetime64('2000-01-01T00:00:00') + time).item():%Y%m%d%H%M}"
            np.testing.assert_array_equal(
                values.ravel(), expected[short, level, stack.member or 0, valid].pop(0)
            )
    assert not any(expected.values())
    assert {stack.member for *_, stack in found} == members
    assert len({stack.start for *_, stack in found} - {None}) == runs


def test_a_real_global_field_is_cropped_across_greenwich(shared):
    source = Source(shared / "data/formats/ecmwf_msl_global.grib1", "msl.grib")
    field = read([source], DatasetSpec(region={"south": 30, "north": 60, "west": -10, "east": 37.5}))
    with eccodes.FileReader(str(source.path)) as plain:
        globe = next(plain).data.reshape(361, 720)
    assert_holds(field, [globe[120:59:-1][:, np.arange(-20, 76)] / 100])
