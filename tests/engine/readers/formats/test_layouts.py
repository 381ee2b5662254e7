"""One forecast, saved in many ways, gives the same runs or a refusal."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import event, given, settings
from hypothesis import strategies as st

from ctc_engine.errors import InputError
from ctc_engine.readers import Source, read_runs
from tests.engine.readers.files import LAT, LON, Files, assert_holds, record
from tests.engine.readers.formats.grib.messages import member

NEW_YEAR = np.datetime64("2001-01-01", "ns")
HOUR = np.timedelta64(1, "h").astype("m8[ns]")
STARTS, LEADS = [0, 48], [24, 36, 48, 60]
MAPS = np.random.default_rng(0).integers(99_000, 103_000, (2, 2, 4, 4, 5)).astype(float)
"""Members by starts by leads."""
EXPECTED = {
    (f"2001-01-0{1 + start // 24}T00:00", number, 20010102 + start // 24 + day): maps.mean(axis=0).ravel()
    / 100
    for number in range(2)
    for run, start in enumerate(STARTS)
    for day, maps in enumerate(MAPS[number, run].reshape(2, 2, 4, 5))
}


def forecast():
    places = {"lat": record().lat, "lon": record().lon}
    times = {"start": NEW_YEAR + np.array(STARTS) * HOUR, "lead": np.array(LEADS) * HOUR}
    data = xr.Dataset({"msl": (("member", "start", "lead", "lat", "lon"), MAPS, {"units": "Pa"})})
    data = data.assign_coords(member=[0, 1], **times, **places)
    return data.assign_coords(valid=data.start + data.lead)


def found_in(sources):
    return {
        (run.start, number, int(date)): values
        for run in read_runs(sources)
        for number, field in run.members.items()
        for date, values in zip(field.dates, field.values, strict=True)
    }


def assert_same(found):
    assert found.keys() == EXPECTED.keys()
    np.testing.assert_allclose([found[key] for key in EXPECTED], list(EXPECTED.values()), atol=1e-3, rtol=0)


NAMES = st.fixed_dictionaries(
    {
        "member": st.sampled_from(["number", "realization", "sample", "ens", "member", "ensemble_member"]),
        "start": st.sampled_from(
            ["time", "forecast_reference_time", "init_time", "reftime", "init", "issued"]
        ),
        "lead": st.sampled_from(
            ["step", "prediction_timedelta", "lead_time", "forecast_period", "L", "ahead"]
        ),
        "valid": st.sampled_from(["valid_time", "datetime", "validity_time", "verifies"]),
    }
)


@settings(max_examples=120)
@given(
    names=NAMES,
    order=st.permutations(["member", "start", "lead", "lat", "lon"]),
    apart=st.sets(st.sampled_from(["member", "start", "lead"]), max_size=2),
    scalar=st.booleans(),
    dropped=st.sampled_from([None, "valid", "valid", "lead", "start"]),
    typed=st.booleans(),
    flavour=st.sampled_from(["NETCDF4", "NETCDF4", "memory", "memory", "NETCDF3_64BIT", "zarr2", "zarr3"]),
)
def test_any_layout_gives_the_same_runs_or_a_refusal(
    tmp_path_factory, names, order, apart, scalar, dropped, typed, flavour
):
    data, files = forecast().transpose(*order), Files(tmp_path_factory.mktemp("layout"))
    if not typed:
        data = data.assign_coords(lead=("lead", LEADS, {"units": "hours"}))
    pieces = [data.drop_vars(dropped or [])]
    for name in sorted(apart):
        pieces = [one.isel({name: at if scalar else [at]}) for one in pieces for at in range(one.sizes[name])]
    pieces = [
        one.rename({old: new for old, new in names.items() if old in {*one.coords, *one.dims}})
        for one in pieces
    ]
    if flavour == "memory":
        sources = [Source(files.folder / "none", f"piece {n}", one) for n, one in enumerate(pieces)]
    else:
        sources = [files.save(one, flavour) for one in pieces]
    try:
        assert_same(found_in(sources))
    except InputError as error:
        event(f"refused: {error.code}")
        labelled = names["start"] in ("forecast_reference_time", "init_time", "reftime", "init")
        assert not (labelled and names["valid"] != "verifies" and dropped != "start"), error


@settings(max_examples=10)
@given(
    order=st.permutations(list(np.ndindex(2, 2, 4))),
    count=st.integers(1, 16),
    edition=st.sampled_from([1, 2]),
)
def test_so_does_grib_in_any_order_and_number_of_files(tmp_path_factory, order, count, edition):
    files = Files(tmp_path_factory.mktemp("grib"))
    sources = [files.new() for _ in range(count)]
    for place, (number, run, lead) in enumerate(order):
        with sources[place % count].path.open("ab") as file:
            day = 1 + STARTS[run] // 24
            file.write(member(number, LEADS[lead], MAPS[number, run, lead], edition=edition, day=day))
    assert_same(found_in(sources))


def weatherbench(lead="prediction_timedelta"):
    return forecast().drop_vars("valid").rename(start="time", lead=lead, member="sample")


@pytest.mark.parametrize("flavour", ["NETCDF4", "zarr3"])
def test_weatherbenchs_layout_is_read(files, flavour):
    assert_same(found_in([files.save(weatherbench(), flavour)]))


@pytest.mark.parametrize("lead", ["prediction_timedelta", "ahead"])
def test_one_lead_picked_from_it_dates_each_map_ahead(files, lead):
    field = files.read(weatherbench(lead).isel({lead: 2, "sample": 0}))
    assert field.dates.tolist() == [20010103, 20010105]
    assert field.provisional == field.forecast == {20010103, 20010105}
    assert_holds(field, MAPS[0, :, 2] / 100)


def test_members_with_starts_of_their_own_are_each_in_their_own_run(files):
    data = forecast().isel(start=xr.DataArray([0, 1], dims="member"))
    found = found_in([files.save(data.rename(start="forecast_reference_time", valid="valid_time"))])
    assert found.keys() == {key for key in EXPECTED if key[0].startswith(f"2001-01-0{1 + 2 * key[1]}")}
    for key, values in found.items():
        np.testing.assert_allclose(values, EXPECTED[key], atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("hours", "days"), [([24, 48, 72], 3), ([12, 24, 36, 48], 2), ([0, 24, 48], 2), ([24], 1)]
)
def test_means_that_cfgrib_stamps_at_their_end_belong_to_the_time_before(files, hours, days):
    data = record(hours, GRIB_stepType="avg").rename(time="valid_time")
    data = data.assign_coords(time=NEW_YEAR, step=("valid_time", np.array(hours) * HOUR))
    field, maps = files.read(data), data.msl.values[np.array(hours) > 0]
    for lacking in [data.drop_vars("step"), data.swap_dims(valid_time="step").drop_vars("valid_time")] * (
        0 not in hours
    ):
        assert np.array_equal(files.read(lacking.rename(time="forecast_reference_time")).dates, field.dates)
    assert field.dates.tolist() == [20010101 + day for day in range(days)]
    assert_holds(field, maps.reshape(days, -1, len(LAT), len(LON)).mean(axis=1) / 100)


def test_the_bounds_of_a_lead_date_its_means(files):
    data = record([24, 48]).rename(time="step").assign_coords(forecast_reference_time=NEW_YEAR)
    data = data.assign(step_bnds=(("step", "nv"), [[0, 24], [24, 48]]))
    data.step.attrs = {"units": "hours", "bounds": "step_bnds"}
    assert files.read(data).dates.tolist() == [20010101, 20010102]
