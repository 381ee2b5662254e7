import cftime
import numpy as np
import pytest

from ctc_engine.data import dates


@pytest.mark.parametrize("calendar", ["standard", "noleap", "all_leap", "360_day", "julian"])
def test_day_numbers_agree_with_cftime_both_ways(calendar):
    round_the_reform = np.arange(-152_430, -152_330)
    numbers = np.append(round_the_reform, np.arange(-40_000, 40_000, 97))
    expected = [int(day.strftime("%Y%m%d")) for day in cftime.num2date(numbers, dates.EPOCH, calendar)]
    assert dates.from_ordinals(numbers, calendar).tolist() == expected
    assert dates.ordinals(np.array(expected), calendar).tolist() == numbers.tolist()
