import pytest

from ctc_engine.readers.formats.grib import open_grib
from ctc_engine.specs.dataset import Limits
from tests.engine.readers.files import assert_holds, bounded, record
from tests.engine.readers.formats.grib.messages import (
    HOUR,
    MAP,
    NEW_YEAR,
    SHOWERS,
    coded,
    coded_1,
    edited,
    message,
    rain,
    stacks,
)


def pressure_1(indicator, p1, p2, **keys):
    return coded_1(MAP, 2, 102, timeRangeIndicator=indicator, P1=p1, P2=p2, **keys)


def mean(**keys):
    return coded(MAP, 3, 1, 101, template=8, typeOfStatisticalProcessing=0, stepRange="0-24", **keys)


@pytest.mark.parametrize(
    ("indicator", "p1", "p2", "hours", "date"),
    [
        (3, 24, 48, [24, 48], 20010102),
        (6, 24, 0, [-24, 0], 20001231),
        (7, 3, 21, [-3, 21], 20010101),
        (113, 0, 6, [0, 24], 20010101),
        (115, 24, 6, [24, 48], 20010102),
        (123, 0, 6, [0, 24], 20010101),
    ],
)
def test_grib_1_means_cover_what_their_indicator_says(files, save, indicator, p1, p2, hours, date):
    source = save(pressure_1(indicator, p1, p2, numberIncludedInAverage=4))
    assert ((stacks(source)[0].bounds - NEW_YEAR) / HOUR).tolist() == [hours]
    field = files.read(source)
    assert (field.dates.tolist(), bool(field.provisional)) == ([date], indicator in (3, 7, 115))
    assert_holds(field, [MAP / 100])


@pytest.mark.parametrize(
    ("one", "code", "words"),
    [
        (lambda: pressure_1(2, 0, 24), "no_variable", "statistic over time"),
        (lambda: pressure_1(5, 0, 24), "no_variable", "statistic over time"),
        (lambda: pressure_1(13, 0, 0), "no_variable", "statistic over time"),
        (lambda: pressure_1(51, 0, 1), "not_daily", "many days"),
        (lambda: pressure_1(118, 0, 6, numberIncludedInAverage=4), "not_daily", "many days"),
        (lambda: pressure_1(123, 0, 6, numberIncludedInAverage=124), "not_daily", "many days"),
        (lambda: pressure_1(0, 1, 0, unitOfTimeRange=3), "not_daily", "months"),
        (lambda: pressure_1(3, 250, 18), "invalid_time", "ends before it begins"),
        (lambda: pressure_1(0, 1, 0, unitOfTimeRange=200), "invalid_time", "unit of time"),
        (lambda: message(indicatorOfUnitOfTimeRange=3, forecastTime=1), "not_daily", "months"),
        (lambda: mean(indicatorOfUnitForTimeRange=3), "not_daily", "months"),
        (lambda: mean(typeOfTimeIncrement=3), "invalid_time", "lagged runs"),
        (
            lambda: mean(dayOfEndOfOverallTimeInterval=3),
            "invalid_time",
            "also at 2001-01-03 00:00",
        ),
        (lambda: mean(significanceOfReferenceTime=2), "invalid_time", "not a start"),
    ],
)
def test_a_period_in_doubt_is_refused_and_stops_no_other_variable(files, save, one, code, words):
    files.refuse(code, words, save(one()))
    source = save(one(), coded(MAP / 18, 3, 5, 100, 50_000))
    assert_holds(files.read(source, level=500), [MAP / 18])


def test_netcdf_with_the_true_bounds_takes_the_place_of_what_cannot_be_dated(files):
    converted = bounded(record([24], cell_methods="time: mean"), [0], [24])
    field = files.read(converted)
    assert field.dates.tolist() == [20010101]
    assert_holds(field, converted.msl / 100)


def test_a_range_over_successive_analyses_has_its_length_and_is_no_forecast(files, save):
    field = files.read(save(rain(0, 24, typeOfTimeIncrement=1)))
    assert (field.dates.tolist(), field.provisional) == ([20010101], set())
    assert_holds(field, [24 * SHOWERS])


def test_a_stale_end_is_blanked(files, save):
    stale = mean(monthOfEndOfOverallTimeInterval=7)
    files.refuse("invalid_time", "`grib_set -s yearOfEndOfOverallTimeInterval=0`", save(stale))
    field = files.read(save(edited(stale, yearOfEndOfOverallTimeInterval=0)))
    assert field.dates.tolist() == [20010101]
    assert_holds(field, [MAP / 100])


def test_the_stated_end_may_be_that_of_the_last_sample(files, save):
    samples = {"typeOfTimeIncrement": 1, "indicatorOfUnitForTimeIncrement": 1, "timeIncrement": 6}
    last = {"dayOfEndOfOverallTimeInterval": 1, "hourOfEndOfOverallTimeInterval": 18}
    assert files.read(save(mean(**samples, **last))).dates.tolist() == [20010101]


@pytest.mark.parametrize(
    ("total", "key"),
    [
        (lambda first, last: rain(first, last), "numberOfMissingInStatisticalProcess"),
        (
            lambda first, last: coded_1(24 * SHOWERS, 61, 1, timeRangeIndicator=4, P1=first, P2=last),
            "numberMissingFromAveragesOrAccumulations",
        ),
    ],
)
def test_a_total_that_lacks_some_of_its_values_is_refused(files, save, total, key):
    whole, short = total(0, 24), edited(total(24, 48), **{key: 3})
    files.refuse("invalid_time", f"`grib_copy -w {key}=0`", save(whole, short))
    assert_holds(files.read(save(whole)), [24 * SHOWERS])


def test_totals_that_do_not_say_since_when_need_the_spec(files, save):
    keys = {"template": 8, "typeOfStatisticalProcessing": 1}
    amounts = {6: 9, 12: 2, 18: 8, 24: 5}
    source = save(*(coded(mm * SHOWERS, 1, 8, 1, **keys, stepRange=f"{h}-{h}") for h, mm in amounts.items()))
    files.refuse("ambiguous_accumulation", "`step`", source)
    assert_holds(files.read(source, accumulation="step"), [24 * SHOWERS])


@pytest.mark.parametrize(
    ("one", "statistic"),
    [
        (lambda: message(MAP, "mn2t", edition=1, timeRangeIndicator=2, P1=5, P2=6), "minimum"),
        (lambda: message(MAP, "mx2t", edition=1, timeRangeIndicator=2, P1=5, P2=6), "maximum"),
        (lambda: coded_1(MAP, 16, 105, 2, centre=7, timeRangeIndicator=2, P2=6), "minimum"),
        (lambda: coded_1(MAP, 61, 1, timeRangeIndicator=2, P2=6), "sum"),
        (lambda: coded_1(MAP, 61, 1, centre=78, P1=6), "sum"),
        (
            lambda: coded(MAP, 0, 5, 103, 2, template=8, stepRange="0-6", typeOfStatisticalProcessing=255),
            "minimum",
        ),
        (
            lambda: coded(MAP, 0, 0, 103, 2, template=8, typeOfStatisticalProcessing=2, stepRange="0-6"),
            "maximum",
        ),
    ],
)
def test_extremes_and_totals_are_told_apart(save, one, statistic):
    with open_grib(save(one()), Limits()) as file:
        assert [variable.statistic for variable in file.variables()] == [statistic]
