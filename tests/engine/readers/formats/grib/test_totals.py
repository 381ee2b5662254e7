import pytest

from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import SHOWERS, coded, rain

TWO_DAYS = [24 * SHOWERS] * 2


def bucket(hour):
    return rain((hour - 1) // 6 * 6, hour, centre=7)


def running(hour):
    return rain(0, hour, centre=7)


@pytest.mark.parametrize("order", [(bucket, running), (running, bucket)])
@pytest.mark.parametrize("steps_a_file", [1, 3, 16])
def test_buckets_beside_running_totals_are_counted_once(files, save, order, steps_a_file):
    steps = [b"".join(total(hour) for total in order) for hour in range(3, 49, 3)]
    sources = [save(*steps[at : at + steps_a_file]) for at in range(0, 16, steps_a_file)]
    field = files.read(*sources)
    assert field.dates.tolist() == [20010101, 20010102]
    assert_holds(field, TWO_DAYS)


@pytest.mark.parametrize(("buckets", "totals"), [(12, 12), (24, 24), (6, 3), (3, 24)])
def test_the_series_that_joins_up_is_read(files, save, buckets, totals):
    held = [*map(bucket, range(buckets, 49, buckets)), *map(running, range(totals, 49, totals))]
    assert_holds(files.read(save(*held)), TWO_DAYS)
    assert_holds(files.read(*map(save, held)), TWO_DAYS)


def test_running_totals_may_come_in_a_file_each(files, save):
    assert_holds(files.read(*(save(running(hour)) for hour in range(6, 49, 6))), TWO_DAYS)


@pytest.mark.parametrize("accumulation", ["running", "since_midnight"])
def test_the_spec_does_not_overrule_ranges_that_the_values_bear_out(files, save, accumulation):
    both = save(*(total(hour) for hour in range(3, 49, 3) for total in (bucket, running)))
    for source in both, save(*map(bucket, range(3, 49, 3))):
        files.refuse("invalid_accumulation", "Leave out `accumulation`", source, accumulation=accumulation)


def test_two_totals_of_one_range_must_still_agree(files, save):
    files.refuse("conflicting_maps", "different", save(rain(0, 24), rain(0, 24, rate=2)))


def test_means_since_a_bucket_was_emptied_are_counted_once(files, save):
    def rate(hour):
        steps = {
            "template": 8,
            "typeOfStatisticalProcessing": 0,
            "stepRange": f"{(hour - 1) // 6 * 6}-{hour}",
        }
        return coded(SHOWERS / 3600 * (1 if hour % 6 == 0 else 2), 1, 7, 1, **steps)

    assert_holds(files.read(save(*map(rate, range(3, 49, 3)))), TWO_DAYS, atol=0.01)
