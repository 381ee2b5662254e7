import numpy as np

from tests.engine.readers.files import assert_holds, bounded, packed, record, rows


def rain(hours, units="m", **attrs):
    return record(hours, "tp", units, 1e-3, 1e-3, **attrs)


def daily(amounts):
    return rows(amounts).reshape(-1, 4, 20).sum(axis=1) * 1000


def test_a_dry_day_is_a_real_day(files):
    data = rain([0, 24, 48], long_name="daily precipitation")
    data.tp[1] = 0
    assert_holds(files.read(packed(data, "tp")), data.tp * 1000)


def test_a_rate_becomes_millimetres_a_day(files):
    data = rain(range(0, 48, 6), "Kg/m^2/s")
    assert_holds(files.read(data), daily(data.tp) / 4000 * 86_400)


def test_an_open_accumulation_is_asked_for(files):
    files.refuse("ambiguous_accumulation", "`accumulation`", rain([12, 36]))
    files.refuse("ambiguous_accumulation", "`accumulation`", rain([0, 6, 12, 18]), accumulation="day")
    means = bounded(rain([12, 36], cell_methods="time: mean"), [0, 24], [23, 47])
    files.refuse("ambiguous_accumulation", "m/h", means)
    unsaid = bounded(rain([12, 36]), [0, 24], [24, 48])
    files.refuse("ambiguous_accumulation", "m/h", unsaid)
    assert_holds(files.read(unsaid, accumulation="day"), unsaid.tp * 1000)
    unsaid.tp.attrs["cell_methods"] = "time: sum time: mean"
    files.refuse("ambiguous_accumulation", "m/h", unsaid)
    assert_holds(files.read(means, units="m/h"), means.tp * 24_000)


def test_each_way_of_accumulating_gives_the_same_days(files):
    ends = np.arange(6, 54, 6)
    steps, running, since_midnight = rain(ends), rain(range(0, 54, 6)), rain(ends)
    running.tp[0], running.tp[1:] = 0, steps.tp.values.cumsum(axis=0)
    since_midnight.tp[:] = steps.tp.values.reshape(2, 4, 4, 5).cumsum(axis=1).reshape(8, 4, 5)
    for field in [
        files.read(steps, accumulation="step"),
        files.read(bounded(steps, ends - 6, ends)),
        files.read(running, accumulation="running"),
        files.read(bounded(running.isel(time=slice(1, None)), ends * 0, ends)),
        files.read(since_midnight, accumulation="since_midnight"),
    ]:
        assert field.dates.tolist() == [20010101, 20010102]
        assert_holds(field, daily(steps.tp))


def test_rain_of_an_impossible_size_is_refused(files):
    falling = record([0, 24, 48], "tp", "mm", 50, 50)
    files.refuse("implausible_values", "`accumulation`", falling, accumulation="running")
    files.refuse(
        "implausible_values", "`units`", record(name="tp", units="m", mean=5, spread=5), accumulation="day"
    )
    files.refuse("implausible_values", "wettest", rain(range(0, 2400, 24), "mm"), accumulation="day")
