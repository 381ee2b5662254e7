import numpy as np
import pytest
import xarray as xr

from ctc_engine.errors import InputError
from ctc_engine.readers import read_runs
from tests.engine.readers.files import assert_holds, noted, record

SINCE, HOURS = {"units": "hours since 2001-01-01"}, {"units": "hours"}


def ensemble(starts=(0, 24), leads=range(0, 54, 6), members=3):
    """Synthetic runs, laid out as cfgrib lays them out."""
    maps = record(range(members * len(starts) * len(leads)))
    values = maps.msl.values.reshape(members, len(starts), len(leads), 4, 5)
    return xr.Dataset(
        {"msl": (("number", "time", "step", "lat", "lon"), values, {"units": "Pa"})},
        {
            "number": range(members),
            "time": ("time", list(starts), SINCE),
            "step": ("step", list(leads), HOURS),
            "valid_time": (("time", "step"), np.add.outer(starts, leads), SINCE),
            "lat": maps.lat,
            "lon": maps.lon,
        },
    )


def runs_in(files, *datasets):
    return read_runs([files.save(data) for data in datasets])


LAYOUTS = {
    "cfgrib": lambda data: [data],
    "no valid time": lambda data: [data.drop_vars("valid_time")],
    "CDS": lambda data: [
        data.rename(time="forecast_reference_time", step="forecast_period", number="realization").transpose(
            "realization", "forecast_period", ...
        )
    ],
    "a file a run": lambda data: [data.isel(time=i).swap_dims(step="valid_time") for i in (1, 0)],
    "a file a step": lambda data: [data.isel(time=i, step=j) for i in (0, 1) for j in range(9)],
    "control apart": lambda data: [data.isel(number=0, drop=True), data.isel(number=[2, 1])],
    "control twice": lambda data: [data.isel(number=0, drop=True), data],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_each_members_daily_means(files, layout):
    data = ensemble()
    runs = runs_in(files, *LAYOUTS[layout](data))
    assert [run.start for run in runs] == ["2001-01-01T00:00", "2001-01-02T00:00"]
    for index, run in enumerate(runs):
        assert list(run.members) == [0, 1, 2]
        assert noted(run, f"only part of the day: 1 day (2001-01-0{3 + index})")
        for number, field in run.members.items():
            assert field.dates.tolist() == [20010101 + index, 20010102 + index]
            assert_holds(field, data.msl[number, index, :8].coarsen(step=4).mean() / 100)


def test_a_member_that_lacks_steps_loses_those_days(files):
    data = ensemble([0], range(0, 48, 6), 5)
    data.msl[1, 0, 5] = data.msl[2] = np.nan
    (run,) = runs_in(files, data.isel(number=range(4)), data.isel(number=[4], step=[0, 1, 2, 3, 4, 6]))
    assert {number: len(field.dates) for number, field in run.members.items()} == {0: 2, 1: 1, 3: 2, 4: 1}
    assert noted(run, "Members 1, 4: No whole day on 2001-01-02")
    assert noted(run, "Left out member 2")


def test_a_single_map_is_its_day(files):
    data = ensemble([12], [96], 1).squeeze().drop_vars("number")
    (run,) = runs_in(files, data)
    assert (run.start, run.members[0].dates.tolist()) == ("2001-01-01T12:00", [20010105])


def test_an_analysis_is_no_run(files):
    analyses = ensemble([0, 24], [0], 1).squeeze()
    assert not files.read(analyses).provisional
    for data in record(), analyses:
        with pytest.raises(InputError, match="no start time"):
            runs_in(files, data)


def test_a_record_is_one_member_of_runs_that_do_not_overlap(files):
    data = ensemble()
    files.refuse("ambiguous_member", "3 members", data)
    files.refuse("no_member", "0 to 2", data, member=3)
    files.refuse("overlapping_runs", "2001-01-02T00:00 overlap", data, member=1)
    field = files.read(data.isel(time=0), member=1)
    assert_holds(field, data.msl[1, 0, :8].coarsen(step=4).mean() / 100)
    assert field.provisional == {20010101, 20010102}
    assert noted(field, "forecast")


def test_a_time_that_may_be_start_or_valid_is_refused(files):
    files.refuse("invalid_time", "start or its valid time", record().assign_coords(step=((), 96, HOURS)))
