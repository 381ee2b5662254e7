import numpy as np
import pytest

from ctc_engine.readers import read_runs
from tests.engine.readers.files import assert_holds, record
from tests.engine.readers.formats.grib.messages import (
    ERA5,
    HOUR,
    MAP,
    NEW_YEAR,
    both_editions,
    coded,
    message,
    patched,
    stacks,
)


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


def test_a_reference_time_that_is_the_verifying_time_ends_the_lead(save):
    (run,) = read_runs([save(message(day=4, significanceOfReferenceTime=2, forecastTime=72))])
    assert (run.start, run.members[0].dates.tolist()) == ("2001-01-01T00:00", [20010104])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"significanceOfReferenceTime": 4}, "not a start in UTC"),
        ({"significanceOfReferenceTime": 200}, "not a start in UTC"),
        ({"setCalendarId": 1, "calendarIdentificationTemplateNumber": 0, "typeOfCalendar": 1}, "calendar"),
        (
            {"setCalendarId": 1, "calendarIdentificationTemplateNumber": 1, "paleontologicalOffset": 2},
            "calendar",
        ),
    ],
)
def test_a_time_that_is_not_utc_in_the_standard_calendar_is_refused(files, save, keys, words):
    files.refuse("invalid_time", words, save(message(day=2), message(**keys)))


def test_a_map_that_cannot_be_dated_stops_only_its_own_variable(files, save):
    source = save(patched(coded(MAP / 400, 0, 0, 103, 2), 1, 15, bytes([2, 30])), message())
    assert_holds(files.read(source), [MAP / 100])
    files.refuse("invalid_time", "Convert it to NetCDF", source, variable="t2m")
    converted = record([59 * 24], "t2m", "K", 280, 5)
    converted.time.attrs["calendar"] = "360_day"
    field = files.read(converted)
    assert field.dates.tolist() == [20010230]
    assert_holds(field, converted.t2m - 273.15)
