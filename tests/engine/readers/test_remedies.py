"""Whoever does as a refusal says gets the right values."""

import gzip
import re
from functools import reduce

import numpy as np
import pytest
import xarray as xr

from ctc_engine.errors import InputError
from ctc_engine.readers import Source, read_runs
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import LAT, LON, aimed, assert_holds, bounded, record

MSL = record()
HPA = MSL.msl / 100
SINCE = MSL.time.attrs


def changed(data, name, **attrs):
    data = data.copy(deep=True)
    data[name].attrs = {key: value for key, value in (data[name].attrs | attrs).items() if value is not None}
    return data


def height(mean, level=None, hours=range(0, 144, 24)):
    data = record(hours, "z", "m", mean, 50)
    return data.expand_dims(level=[level]) if level else data


def refusal(files, *data, **spec):
    with pytest.raises(InputError) as caught:
        files.read(*data, **spec)
    return caught.value.detail


ANOMALY = record(name="slp", mean=0)
LEVELS = xr.concat([height(1500, 850), height(5500, 500)], "level")
TWO = xr.merge(
    [record(name="u", units="m/s", mean=0, spread=9), record(name="v", units="m/s", mean=3, spread=9)]
)
SHIFTED = record(range(144, 288, 24), lat=np.append(LAT, 50))
BY_SPEC = {
    "`units` to `hPa`": ([changed(MSL / 100, "msl", units="Pa")], {"units": "hPa"}, HPA),
    "`units` to `K`": ([record(name="t2m", units="degC", mean=280, spread=8)], {"units": "K"}, HPA - 1003.15),
    "`units` to `m2 s-2`": ([height(55_000)], {"units": "m2 s-2"}, height(55_000).z / 9.80665),
    "has no units. Set `units`": ([record(units="")], {"units": "Pa"}, HPA),
    "look like anomalies": ([ANOMALY], {"quantity": "other"}, ANOMALY.slp),
    "`quantity` to `sea_level_pressure`": ([record(name="var151")], {"quantity": "sea_level_pressure"}, HPA),
    "another pressure, name it in `variable`": ([record(name="ptrop")], {"variable": "ptrop"}, MSL.msl),
    "all the same, name it in `variable`": ([record(name="sp")], {"variable": "sp"}, MSL.msl),
    "Set `variable` to one of: `u`, `v`": ([TWO], {"variable": "v"}, TWO.v),
    "Set `variable` or `level` to choose": ([TWO[["u"]], TWO[["v"]]], {"variable": "v"}, TWO.v),
    "`level` to choose": ([height(1500, 850), height(5500, 500)], {"level": 850}, height(1500).z),
    "Set `level` to one": ([LEVELS], {"level": 500}, height(5500).z),
    "states no level": ([height(1500)], {"level": 850}, height(1500).z),
    "Set `member` to one of 0, 1": ([xr.concat([MSL + 100, MSL], "number")], {"member": 1}, HPA),
    "Set a `region` in which": (
        [MSL, SHIFTED],
        {"region": {"south": 40, "north": 47.5, "west": -5, "east": 5}},
        np.concatenate([HPA, SHIFTED.msl[:, :4] / 100]),
    ),
}


@pytest.mark.parametrize("remedy", BY_SPEC)
def test_a_field_of_the_spec(files, remedy):
    data, spec, expected = BY_SPEC[remedy]
    assert remedy in refusal(files, *data)
    assert_holds(files.read(*data, **spec), expected, atol=0.01)


BOX = {"south": 40, "north": 45, "west": -5, "east": 5}
BY_CORRECTING = {
    "Leave out `level`": (MSL, {"level": 500, "variable": "msl"}, {}, HPA),
    "Leave out `accumulation`": (MSL, {"accumulation": "day"}, {}, HPA),
    "It has no `slp`. Set `variable` to one of: `msl`": (MSL, {"variable": "slp"}, {"variable": "msl"}, HPA),
    "another level, set `level`": (height(5500), {"level": 850}, {"level": 500}, height(5500).z),
    "Choose a `period` within": (
        MSL,
        {"period": {"end": "2000-01-01"}},
        {"period": {"end": "2001-01-02"}},
        HPA[:2],
    ),
    "Choose a `region` within": (MSL, {"region": BOX | {"south": 0}}, {"region": BOX}, HPA[:, :3]),
    "finer `resolution`": (MSL, {"resolution": 30}, {"resolution": 2.5}, HPA),
    "name it in `variable`": (
        record(name="p0"),
        {"options": aimed(LAT, LON)},
        {"options": aimed(LAT, LON), "variable": "p0"},
        HPA,
    ),
    "narrow `region` or `period`": (
        MSL,
        {"options": {"limits": Limits(max_field_bytes=400)}},
        {"options": {"limits": Limits(max_field_bytes=400)}, "region": BOX},
        HPA[:, :3],
    ),
}


@pytest.mark.parametrize("remedy", BY_CORRECTING)
def test_a_correction_to_the_spec(files, remedy):
    data, wrong, right, expected = BY_CORRECTING[remedy]
    assert remedy in refusal(files, data, **wrong)
    assert_holds(files.read(data, **right), expected, atol=0.01)


LED = MSL.assign_coords(step=((), 48, {"units": "hours"}))
MEANS = bounded(record(range(24, 168, 24), cell_methods="time: mean"), range(0, 144, 24), range(24, 168, 24))
CODED = MSL.where(MSL.msl != MSL.msl[0, 0, 0], -9999)
UNNAMED = changed(changed(MSL.rename(lat="y", lon="x"), "y", units=None), "x", units=None)
LATER = MSL.assign_coords(hdate=("time", MSL.time.values + 48, SINCE))
PLANE = MSL.rename(lat="y", lon="x").assign_coords(
    y=("y", LAT * 1e5, {"units": "m"}), x=("x", LON * 1e5, {"units": "m"})
)
PLACES = dict(
    zip(["lat", "lon"], ((("y", "x"), one) for one in np.meshgrid(LAT, LON, indexing="ij")), strict=True)
)
TWICE = xr.concat([MSL, MSL + 100], "time")
BY_FILE = {
    "`forecast_reference_time` if it is the start": (LED, LED.rename(time="forecast_reference_time"), 3),
    "otherwise `valid_time`": (LED, LED.rename(time="valid_time"), 1),
    "Call the valid time `valid_time`": (LATER, LATER.rename(hdate="valid_time"), 3),
    "Drop any other": (LATER, LATER.drop_vars("hdate"), 1),
    "need values and units": (
        changed(LED, "step", units=None).rename(time="init"),
        LED.rename(time="init"),
        3,
    ),
    "Keep `time_bnds` beside": (MEANS[["msl"]], MEANS, 1),
    "if midnight opens it": (MEANS[["msl"]], changed(MEANS[["msl"]], "time", bounds=None), 2),
    "units like `hours since": (changed(MSL, "time", units=None), MSL, 1),
    "Save it in the standard": (
        changed(MSL, "time", calendar="lunar"),
        changed(MSL, "time", calendar="standard"),
        1,
    ),
    "the units degrees_north": (
        UNNAMED,
        changed(changed(UNNAMED, "y", units="degrees_north"), "x", units="degrees_east"),
        1,
    ),
    "each point's true latitude": (PLANE, PLANE.assign_coords(PLACES), 1),
    "save one of them to a file": (MSL.expand_dims(depth=2), MSL.expand_dims(depth=2).isel(depth=[1]), 1),
    "Mend its times": (TWICE, TWICE.isel(time=slice(6)), 1),
    "Make it a number": (changed(MSL, "msl", valid_min="low"), changed(MSL, "msl", valid_min=0), 1),
}


@pytest.mark.parametrize("remedy", BY_FILE)
def test_a_change_to_the_file(files, remedy):
    wrong, right, first = BY_FILE[remedy]
    assert remedy in refusal(files, wrong)
    field = files.read(right)
    assert field.dates.tolist() == [20010100 + first + day for day in range(6)]
    assert_holds(field, HPA)


def test_a_code_for_missing_values_is_named_only_where_there_is_one(files):
    assert "If -9999 is its code" in refusal(files, changed(CODED, "msl", units="Pa"))
    source = files.annotate(files.save(changed(CODED, "msl", units="Pa")), "msl", missing_value=-9999.0)
    assert_holds(files.read(source), HPA.where(CODED.msl > 0))
    assert "_FillValue" not in refusal(files, ANOMALY)


def test_maps_that_are_no_single_record_are_read_as_a_forecast(files):
    run = xr.concat([MSL, MSL + 100], "draw").assign_coords(forecast_reference_time=((), 0, SINCE))
    assert "rename it `member`" in refusal(files, run)
    assert "type it as a forecast" in refusal(files, run.rename(draw="member"))
    (found,) = read_runs([files.save(run.rename(draw="member"))])
    assert_holds(found.members[1], HPA + 1)
    with pytest.raises(InputError, match="Add a `forecast_reference_time`"):
        read_runs([files.save(run.rename(draw="member").drop_vars("forecast_reference_time"))])


def test_one_of_two_files_that_disagree_is_left_out(files):
    assert "Leave one out" in refusal(files, MSL, changed(MSL + 100, "msl", units="Pa"))
    assert_holds(files.read(MSL), HPA)


def test_an_archive_that_is_not_unpacked_here_is_unpacked_first(files, save):
    content = bytes(MSL.to_netcdf())
    assert "Unpack it yourself" in refusal(
        files, save(reduce(lambda inner, _: gzip.compress(inner), range(4), content))
    )
    assert_holds(files.read(save(content)), HPA)


HOURS = np.arange(1, 97)
HOURLY = np.random.default_rng(1).exponential(1e-3, (96, 4, 5)) * (
    np.random.default_rng(2).random((96, 4, 5)) < 0.5
)
MILLIMETRE = 1e-3 + np.linspace(0, 1e-8, 20).reshape(4, 5)
DAILY = HOURLY.reshape(4, 24, 4, 5).sum(axis=1) * 1000


def rain(amounts, hours, era5=False):
    data = record(hours, "tp", "m")
    data.tp[:] = amounts
    return (
        data.rename(time="valid_time").assign_coords(expver=("valid_time", ["0001"] * len(hours)))
        if era5
        else data
    )


def since(hours):
    return HOURLY.reshape(-1, hours, 4, 5).cumsum(axis=1).reshape(HOURLY.shape)


def offered(detail):
    return [{field: value} for field, value in re.findall(r"set `(units|accumulation)` to `(.*?)`", detail)]


@pytest.mark.parametrize(
    "data",
    [
        rain(HOURLY, HOURS),
        rain(since(24), HOURS),
        rain(since(24)[5::6], HOURS[5::6]),
        rain(since(24)[5::6], HOURS[5::6], era5=True),
        xr.concat([rain(0, [0]), rain(since(96), HOURS)], "time"),
    ],
)
def test_only_the_accumulation_that_the_values_show_is_offered(files, data):
    (spec,) = offered(refusal(files, data))
    assert_holds(files.read(data, **spec), DAILY)
    for other in {"step", "since_midnight", "running", "day"} - set(spec.values()):
        assert offered(refusal(files, data, accumulation=other)) == [spec]


def test_totals_that_start_afresh_within_the_day_need_their_bounds(files):
    data = rain(since(12)[2::3], HOURS[2::3])
    for accumulation in None, "step":
        assert "give the GRIB file, or time bounds" in refusal(files, data, accumulation=accumulation)
    assert_holds(files.read(bounded(data, (HOURS[2::3] - 1) // 12 * 12, HOURS[2::3])), DAILY)


@pytest.mark.parametrize("accumulation", [None, "step"])
def test_era5s_totals_are_of_an_hour_however_many_were_saved(files, accumulation):
    assert_holds(files.read(rain(HOURLY, HOURS, era5=True), accumulation=accumulation), DAILY)
    samples = rain(MILLIMETRE, range(0, 72, 6), era5=True)
    downloaded = Source(files.save(samples).path, "era5.zip/data_stream-oper_stepType-accum.nc")
    assert_holds(files.read(downloaded, accumulation=accumulation), np.full((3, 4, 5), 24))
    (spec,) = offered(refusal(files, samples, accumulation=accumulation))
    assert_holds(files.read(samples, **spec), np.full((3, 4, 5), 24))


def test_era5s_totals_that_were_summed_since_are_no_samples(files):
    sums = rain(since(6)[5::6], HOURS[5::6], era5=True)
    assert "without their expver" in refusal(files, sums, accumulation="step")
    assert_holds(files.read(sums.drop_vars("expver"), accumulation="step"), DAILY)
    days = rain(since(24)[23::24], HOURS[22::24], era5=True)
    assert_holds(files.read(days, **offered(refusal(files, days))[0]), DAILY)


@pytest.mark.parametrize("hours", [6, 24])
def test_a_total_whose_name_gives_its_hours_needs_no_spec(files, hours):
    windows = np.array([HOURLY[max(end - hours, 0) : end].sum(axis=0) for end in HOURS[5::6]])
    data = rain(windows, HOURS[5::6]).rename(tp=f"total_precipitation_{hours}hr")
    assert_holds(files.read(data), DAILY)


def test_a_record_under_two_names_is_not_cut_short(files):
    later = record(range(144, 288, 24), "slp")
    for name, spec in ("slp", {"variable": "msl"}), ("var151", {}):
        data = MSL, later.rename(slp=name)
        assert "`quantity` to `sea_level_pressure`" in refusal(files, *data, **spec)
        assert len(files.read(*data, quantity="sea_level_pressure").dates) == 12


@pytest.mark.parametrize("hours", [range(0, 72, 6), range(12, 84, 24)])
def test_the_first_remedy_is_the_one_that_gives_a_common_climate(files, hours):
    samples = rain(MILLIMETRE / 8, hours)
    assert_holds(files.read(samples, **offered(refusal(files, samples))[0]), np.full((3, 4, 5), 3))
    totals = rain(MILLIMETRE * hours.step / 8, np.add(hours, hours.step % 24))
    assert_holds(files.read(totals, **offered(refusal(files, totals))[0]), np.full((3, 4, 5), 3))
