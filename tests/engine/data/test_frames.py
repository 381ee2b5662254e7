import pytest

from ctc_engine.data.frames import days_frame
from ctc_engine.text.exports import untyped

UNTYPED = untyped("2001-01-01", "too_little_area") | {"name": None}
TYPED = untyped("2001-01-02", None) | {"type": 2, "name": "Low", "indices": {"w": 1.5}}


def test_indices_keep_their_columns_after_a_day_without_any():
    frame = days_frame([UNTYPED, TYPED], "standard")
    assert list(frame.columns[-2:]) == ["w", "name"]
    assert frame["w"].fillna(0).tolist() == [0, 1.5]


@pytest.mark.parametrize("calendar", ["standard", "360_day"])
def test_no_days_still_give_the_columns(calendar):
    assert days_frame([], calendar).columns.equals(days_frame([UNTYPED], calendar).columns)


def test_a_julian_leap_day_of_the_standard_calendar_keeps_its_date():
    [stamp] = days_frame([TYPED | {"date": "1500-02-29"}], "standard").index
    assert (stamp.year, stamp.month, stamp.day) == (1500, 2, 29)
