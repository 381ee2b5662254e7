import numpy as np
import pytest

from tests.engine.readers.files import assert_holds, bounded, noted, packed, record


def test_empty_and_constant_days_are_missing_within_the_span(files):
    data = record([0, 24, 48, 120, 144])
    data.msl[1], data.msl[4] = 0, np.nan
    field = files.read(data)
    report = field.report()
    assert_holds(field, data.msl[[0, 2, 3]] / 100)
    assert (report.start, report.end, report.days, report.missing_days) == ("2001-01-01", "2001-01-07", 3, 4)
    assert noted(field, "constant: 2 days (2001-01-02, 2001-01-07)")
    assert noted(field, "no step: 2 days (2001-01-04 to 2001-01-05)")


@pytest.mark.parametrize(
    ("calendar", "origin", "expected"),
    [
        ("gregorian", "2000-02-28", [20000228, 20000229, 20000301]),
        ("365_day", "2000-02-28", [20000228, 20000301, 20000302]),
        ("360_day", "2000-02-28", [20000228, 20000229, 20000230]),
        ("360_day", "2000-12-29", [20001229, 20001230]),
        ("proleptic_gregorian", "0900-02-28", [9000228, 9000301, 9000302]),
    ],
)
def test_dates_are_in_the_files_own_calendar(files, calendar, origin, expected):
    data = record([0, 24, 48])
    data.time.attrs = {"units": f"hours since {origin}", "calendar": calendar}
    field = files.read(data, period={"end": "2000-12-31"})
    assert field.dates.tolist() == expected
    assert field.report().missing_days == 0


@pytest.mark.parametrize(
    "origin",
    [
        "2001-01-01 12",
        "2001-1-1  12:0:0.0",
        "2001-01-01T12:00:00Z",
        "2001-01-01_12:00:00",
        "2001-01-01 12:00:00 0:00",
        "2001-01-01 12:00 (UTC)",
        "2001-01-01 06:00:00 -6:00",
        "2001-01-01 13:00:00 UTC+1",
        "2001-01-02 +12:00",
    ],
)
def test_the_hour_and_zone_of_the_origin_count(files, origin):
    data = record([12])
    data.time.attrs["units"] = f"hours since {origin}"
    field = files.read(data)
    assert field.dates.tolist() == [20010102]
    assert noted(field, "stamped 00:00 UTC")


@pytest.mark.parametrize("origin", ["01-01-2001", "2001-01-01 00:00 CET", "2001-01-01 6:00 PM"])
def test_an_origin_that_is_only_partly_understood_is_refused(files, origin):
    data = record()
    data.time.attrs["units"] = f"hours since {origin}"
    files.refuse("invalid_time", origin, data)


def test_time_may_count_from_year_one(files):
    data = record([17_172_264])
    data.time.attrs["units"] = "hours since 1-1-1 00:00:0.0"
    assert files.read(data).dates.tolist() == [19600101]


@pytest.mark.parametrize(
    ("hours", "whole"),
    [
        (range(5, 73), [2, 3]),
        (range(18, 73, 6), [2, 3]),
        ([hour for hour in range(72) if hour != 30], [1, 3]),
        ([0, 6, 12, 18, 24, 36, 48, 54, 60, 66], [1, 3]),
        ([0, 6, 12, 18, 24, 48, 72, 78, 84, 90], [1, 4]),
        ([*range(0, 48, 3), *range(48, 96, 6), *range(96, 145, 12)], [1, 2, 3, 4, 5, 6]),
        ([*range(0, 72, 24), *range(72, 120, 6)], [1, 2, 3, 4, 5]),
        ([12, 24, 71], [1, 2, 3]),
        (np.array([24, 48]) - 1 / 3600, [1, 2]),
    ],
)
def test_only_days_covered_whole_are_averaged(files, hours, whole):
    data = record(hours)
    field = files.read(data)
    assert (field.dates - 20010100).tolist() == whole
    assert_holds(field, [data.msl[data.time // 24 == day - 1].mean("time") / 100 for day in whole])
    assert noted(field, "part of the day") == (field.report().missing_days > 0)


def test_steps_that_widen_within_a_day_count_for_their_time(files):
    data = record([*range(0, 36, 3), *range(36, 72, 6)])
    expected = np.average(data.msl[8:14], axis=0, weights=[3, 3, 3, 3, 6, 6]) / 100
    np.testing.assert_allclose(files.read(data).values[1], expected.ravel(), atol=1e-3)


def test_a_day_with_an_empty_step_is_missing(files):
    data = record(range(0, 48, 6))
    data.msl[2] = np.nan
    assert files.read(data).dates.tolist() == [20010102]


def test_bounds_decide_the_date(files):
    assert files.read(bounded(record([24, 48]), [0, 24], [24, 48])).dates.tolist() == [20010101, 20010102]
    ends = np.arange(6, 42, 6)
    field = files.read(bounded(record(ends), ends - 6, ends))
    assert field.dates.tolist() == [20010101]
    assert_holds(field, [record(ends).msl[:4].mean("time") / 100])


def test_bounds_that_lost_their_name_are_found_and_lost_bounds_are_missed(files):
    data = bounded(record([24, 48], cell_methods="time: mean"), [0, 24], [24, 48])
    files.refuse("invalid_time", "`time_bnds` are lost", data[["msl"]])
    at_noon = bounded(record([12, 36], cell_methods="time: mean"), [0, 24], [24, 48])
    assert files.read(at_noon[["msl"]]).dates.tolist() == [20010101, 20010102]
    del data.time.attrs["bounds"]
    for name in "time_bnds", "time_bounds":
        assert files.read(data.rename(time_bnds=name)).dates.tolist() == [20010101, 20010102]


def test_repeats_are_dropped_and_conflicts_refused(files):
    data = record(range(0, 72, 6))
    early, late = data.isel(time=slice(7)), data.isel(time=slice(5, None)).copy(deep=True)
    late["time"] = late.time.copy(data=late.time - 2 / 3600)
    field = files.read(packed(late), early)
    assert_holds(field, data.msl.coarsen(time=4).mean() / 100)
    assert noted(field, "2 identical repeats")
    late.msl[0, 0, 0] += 5
    files.refuse("conflicting_maps", "2001-01-02 06:00", early, late)


def test_daily_files_that_overlap_at_other_hours_are_not_averaged(files):
    files.refuse("conflicting_maps", "2001-01-03", record([0, 24, 48]), record([60, 84, 108]))


def test_a_file_for_each_hour_makes_one_record(files):
    data = record(range(0, 72, 12))
    field = files.read(data.isel(time=slice(1, None, 2)), data.isel(time=slice(0, None, 2)))
    assert_holds(field, data.msl.coarsen(time=2).mean() / 100)


def test_what_is_not_daily_is_refused(files):
    files.refuse("not_daily", "monthly", record([0, 744, 1416]))
    files.refuse("not_daily", "monthly", record([0]), record([744]))
    files.refuse("not_daily", "31 days", bounded(record([372]), [0], [744]))
    files.refuse("not_daily", "5 days", record([0, 120, 240], cell_methods="time: mean"))
    files.refuse("no_complete_day", "round the clock", record([6, 12, 30, 36]))
    files.refuse("empty_selection", "2001-01-06", record(), period={"start": "2005-01-01"})


def test_a_lone_monthly_mean_is_known_by_its_labels(files):
    noaa = record([0])
    noaa.time.attrs["avg_period"] = "0000-01-00 00:00:00"
    for data in noaa, record([0], GRIB_stepType="avgua"), record([0], long_name="NCEP monthly mean"):
        files.refuse("not_daily", "monthly", data)
    noaa.time.attrs["avg_period"] = "0000-00-01 00:00:00"
    assert files.read(noaa).dates.tolist() == [20010101]


def test_monthly_means_by_hour_of_day_are_refused_and_chosen_days_are_not(files):
    hours = np.add.outer([0, 744], [0, 6, 12, 18]).ravel()
    files.refuse("not_daily", "first of a month", record(hours))
    assert files.read(record(hours + 24)).dates.tolist() == [20010102, 20010202]


@pytest.mark.parametrize(
    "days",
    [[15, 45, 74], [30, 58, 119], [0, 365], [14, 59], [9, 40], [182, 547, 1277], [20, 50, 81, 111]],
    ids=["middles", "ends", "januaries", "mixed", "tenths", "years", "drifting"],
)
def test_maps_dated_as_monthly_means_are_refused_unless_bounds_make_them_days(files, days):
    hours = np.multiply(days, 24)
    files.refuse("not_daily", "monthly", record(hours))
    assert len(files.read(bounded(record(hours), hours, hours + 24)).dates) == len(days)


@pytest.mark.parametrize("days", [[4, 50], [0, 45, 100, 300], [4, 44, 84]])
def test_scattered_days_are_no_monthly_means(files, days):
    assert len(files.read(record(np.multiply(days, 24))).dates) == len(days)
