"""Each remedy that a refusal offers, followed. The right answer is always 1.5 and 2.5 on 1 and 2 February."""

import pandas as pd
import pytest

from ctc_engine.errors import InputError
from ctc_engine.specs.dataset import Limits

DAYS = pd.date_range("2001-02-01", periods=2)


def table(heading="rain (mm)", values=(1.5, 2.5), days=("20010201", "20010202", "20010203"), date="date"):
    return f"{date};{heading}\n" + "".join(
        f"{day};{value}\n" for day, value in zip(days, values, strict=False)
    )


def hourly(heading, values, start="2001-02-01 00:00"):
    return table(heading, values, pd.date_range(start, periods=len(values), freq="h"))


def dated(*days, date="date"):
    return table(days=days, date=date)


def third(cell, heading="rain (mm)"):
    return table(heading, (1.5, 2.5, cell))


GOOD = table()
FALL = [1.5 / 24] * 24 + [2.5 / 24] * 24
FEBRUARY = {"start": "2001-02-01", "end": "2001-02-02"}
TWO = table("site;rain (mm);temp", ("A;1.5;7", "A;2.5;8"))
GAUGES = table("gauge;rain (mm)", ("A;1.5", "A;2.5", "B;9.5"), ("20010201", "20010202", "20010201"))
OTHER = table(values=(9.5, 9.5))
SPRING = hourly("load", [1.5] * 24 + [2.5] * 24, "2001-02-01 01:00") + "2001-03-25 02:00;1\n"
AUTUMN = (
    hourly("load", [1.5] * 24 + [2.5] * 24, "2001-02-01 01:00") + "2001-10-28 02:00;1\n2001-10-28 02:00;2\n"
)
HALVES = table("o'clock;load", ("0;1", "12;2", "0;2", "12;3"), ("20010201",) * 2 + ("20010202",) * 2)

# The words of the remedy, the files, their spec, and what is changed: the spec, or the files.
CASES = [
    ("table.encoding", table("Brière (mm/day)").encode("cp1252"), {}, {"encoding": "cp1252"}),
    ("CSV UTF-8", GOOD.encode("utf-16"), {}, GOOD),
    (
        "table.date_format",
        dated("2001x032", "2001x033", date="when"),
        {},
        {"date": ["when"], "date_format": "%Yx%j"},
    ),
    (
        "Close its quotes",
        table("rain (mm);note", ('1.5;"a', "2.5;")),
        {},
        table("rain (mm);note", ('1.5;"a"', "2.5;")),
    ),
    ("NA for no value", GOOD + "20010203\n", {}, third("NA")),
    (
        "need quotes",
        "date,rain (mm)\n20010201,1,5\n20010202,2,5",
        {},
        'date,rain (mm)\n20010201,"1,5"\n20010202,"2,5"',
    ),
    ("table.columns", table("A;a", ("1.5;7", "2.5;8")), {"units": "mm"}, {"columns": ["date", "A", "B"]}),
    ("2 names", pd.Series([1.5, 2.5], DAYS), {"columns": ["a", "b", "c"]}, {"columns": ["date", "load"]}),
    (
        "Name or drop",
        pd.DataFrame({"date": DAYS, "load": [1.5, 2.5]}, ["A", "A"]),
        {},
        pd.DataFrame({"date": DAYS, "load": [1.5, 2.5]}, pd.Index(["A", "A"], name="site")),
    ),
    (
        "Set `table.date`",
        dated("20010201;20010301", "20010202;20010301", date="seen;sent"),
        {"values": ["rain"]},
        {"date": ["seen"]},
    ),
    ("%j", dated("2001;32", "2001;33", date="y;n"), {}, {"date": ["y", "n"], "date_format": "%j"}),
    (
        "set `table.date`",
        dated("2001;32;1;2", "2001;33;2;2", date="year;day;dd;mo"),
        {},
        {"date": ["year", "mo", "dd"]},
    ),
    ("Correct it", dated("20010201", "20010230"), {}, GOOD),
    ("%d/%m/%y", dated("01/02/01", "02/02/01"), {}, {"date_format": "%d/%m/%y"}),
    ("saved as dates", dated(36923, 36924), {}, GOOD),
    ("%d.%m.%Y", dated("01.02.2001", "02.02.2001"), {}, {"date_format": "%d.%m.%Y"}),
    ("%m/%d/%Y", dated("2/1/2001", "2/2/2001"), {}, {"date_format": "%m/%d/%Y"}),
    (
        "like %d.%m.%Y",
        dated("1.2.2001", "2.2.2001"),
        {"date_format": "DD.MM.YYYY"},
        {"date_format": "%d.%m.%Y"},
    ),
    (
        "years in full",
        dated("010201", "010202") + "680101;1\n680102;1",
        {"date_format": "%y%m%d", "period": FEBRUARY},
        [GOOD + "19680101;1\n19680102;1", {"date_format": None}],
    ),
    ("set `table.date`", dated("20010201;am", "20010202;am", date="date;time"), {}, {"date": ["date"]}),
    (
        "table.date_format",
        table(values=(1.5, 2.5, ""), days=("1.2.2001", "2.2.2001", "3.2.2001")),
        {"date_format": "%m.%d.%Y"},
        {"date_format": "%d.%m.%Y"},
    ),
    (
        "Give daily",
        pd.Series([2.0], DAYS[:1].to_period("M"), name="load"),
        {},
        pd.Series([1.5, 2.5], DAYS.to_period("D"), name="load"),
    ),
    ("`rain \\(mm\\)`", GOOD, {"values": ["snow"]}, {"values": ["rain (mm)"]}),
    ("`rain \\(mm\\)`", GOOD, {"variable": "tmax"}, {"variable": "rain (mm)"}),
    ("`variable`", TWO, {}, {"variable": "rain"}),
    ("table.values", TWO, {}, {"values": ["rain"]}),
    ("table.station", GAUGES, {}, {"values": ["rain"], "station": "gauge"}),
    ("table.values", table("site;a;b", ("A;1.5;7", "A;2.5;8")), {}, {"values": ["a"]}),
    ("Set `variable`", table("element;value", ("load;1.5", "load;2.5", "wind;3")), {}, {"variable": "load"}),
    ("table.values", table("NO"), {}, {"values": ["NO"]}),
    ("table.values", table("A (°C);B (K)", ("1.5;280", "2.5;281")), {}, {"values": ["A"]}),
    ("Convert them", table("rain;unit", ("1.5;mm", "0.25;cm")), {}, table("rain;unit", ("1.5;mm", "2.5;mm"))),
    ("only one", GOOD, {"units": "in", "dataset": {"units": "mm"}}, {"units": None}),
    ("only one", GOOD, {"quantity": "snow", "dataset": {"quantity": "precipitation"}}, {"quantity": None}),
    ("table.quantity", table("value"), {}, {"quantity": "precipitation", "units": "mm"}),
    ("table.units", table("rain"), {}, {"units": "mm"}),
    ("table.scale", table("rain", (15, 25)), {}, {"units": "mm", "scale": 0.1}),
    ("Set `units`", table("rain"), {"dataset": {"units": "Pa"}}, {"dataset": {"units": "mm"}}),
    ("to 0.1", table("rain (mm*10)", (15, 25)), {}, {"scale": 0.1}),
    ("to 10", table("rain (mm*10)", (0.15, 0.25)), {}, {"scale": 10}),
    ("to 0.1", table(values=(15, 25)), {}, {"scale": 0.1}),
    ("to 0.1", "Given in tenths\n" + table("temp (°C)", (15, 25)), {}, {"scale": 0.1}),
    ("tenths", table("temp (°C)", (15, 25, 125)), {"period": FEBRUARY}, {"scale": 0.1}),
    ("table.units", table("temp (°C)", (274.65, 275.65)), {}, {"units": "K"}),
    ("table.missing", third(-123.4, "temp (°C)"), {}, {"missing": [-123.4]}),
    ("table.missing", third(999.9), {}, {"missing": [999.9]}),
    ("table.genuine", third(999.9), {"period": FEBRUARY}, {"genuine": [999.9]}),
    ("table.trace", third(-1), {"period": FEBRUARY}, {"trace": [-1]}),
    ("table.trace", third("<0.1"), {"period": FEBRUARY}, {"trace": ["<0.1"]}),
    ("table.trace", third("Spur"), {"period": FEBRUARY}, {"trace": ["Spur"]}),
    ("table.missing", third("mq"), {}, {"missing": ["mq"]}),
    ("number bare", table(values=(1.5, "2.5*")), {}, GOOD),
    ("table.decimal", GOOD, {"decimal": ","}, {"decimal": "."}),
    ("table.decimal", table(values=("1,500", "2,500")), {}, {"decimal": ","}),
    ("table.station", table("gauge;load", ("A;1.5", "A;2.5")), {"quantity": "load"}, {"station": "gauge"}),
    (
        "table.values",
        table("observer;load", ("Al;1.5", "Jo;2.5")),
        {"quantity": "load"},
        {"values": ["load"]},
    ),
    ("Fill in", table("site;load", ("A;1.5", ";2.5")), {}, table("site;load", ("A;1.5", "A;2.5"))),
    ("Spell them alike", table("site;load", ("A;1.5", "A.;2.5")), {}, table("site;load", ("A;1.5", "A;2.5"))),
    (
        "rename one",
        table("Mora;Móra", ("1.5;7", "2.5;8")),
        {"units": "mm"},
        table("Mora;Móra 2", ("1.5;7", "2.5;8")),
    ),
    ("one variable", (GOOD, table("temp (°C)")), {}, GOOD),
    (
        "one heading",
        (table(values=[1.5]), table("prcp (mm)", ["", 2.5])),
        {},
        (table(values=[1.5]), table(values=["", 2.5])),
    ),
    ("station_per_file", (GOOD, OTHER), {}, {"station_per_file": True}),
    ("one variable's", (GOOD, OTHER), {}, GOOD),
    ("table.station", GAUGES, {"values": ["rain"]}, {"station": "gauge"}),
    ("add it to `table.date`", HALVES, {"values": ["load"]}, {"date": ["date", "o'clock"]}),
    ("remove the wrong", GOOD + "20010202;7\n", {}, GOOD),
    ("table.timezone", AUTUMN, {}, {"timezone": "Europe/Madrid"}),
    ("Europe/Madrid", AUTUMN, {"timezone": "Madrid"}, {"timezone": "Europe/Madrid"}),
    ("Etc/GMT-1", SPRING, {"timezone": "Europe/Madrid"}, {"timezone": "Etc/GMT-1"}),
    ("`start`", hourly("rain (mm)", FALL), {}, {"stamp": "start"}),
    ("`end`", hourly("rain (mm)", FALL, "2001-02-01 01:00"), {}, {"stamp": "end"}),
    (
        "table.values",
        table("A;B", ("1.5;7", "2.5;8")),
        {"units": "mm", "dataset": {"region": {"south": 0, "north": 1, "west": 0, "east": 1}}},
        {"dataset": None, "values": ["A"]},
    ),
    (
        "each step",
        table(values=(1.5, 4)),
        {"dataset": {"accumulation": "running"}},
        [GOOD, {"dataset": None}],
    ),
    ("Widen `period`", GOOD, {"period": {"end": "2000-12-31"}}, {"period": FEBRUARY}),
    ("table.values", table("a;load", (";1.5", ";2.5")), {"values": ["a"]}, {"values": ["load"]}),
    ("raise the limit", GOOD, {"limits": Limits(max_steps=2)}, {"limits": Limits(max_steps=3)}),
]


@pytest.mark.parametrize(("remedy", "files", "spec", "changes"), CASES, ids=[case[0] for case in CASES])
def test_following_a_remedy_gives_the_right_values(read, remedy, files, spec, changes):
    def attempt():
        return read(*files if isinstance(files, tuple) else [files], **spec)

    with pytest.raises(InputError, match=remedy):
        attempt()
    for change in changes if isinstance(changes, list) else [changes]:
        files, spec = (files, spec | change) if isinstance(change, dict) else (change, spec)
    found = attempt()
    assert found.dates.tolist() == [20010201, 20010202]
    assert found.values[:, 0] == pytest.approx([1.5, 2.5])


@pytest.mark.parametrize(
    ("text", "misleading"),
    [
        (third("<0.1"), "missing"),
        (third("about 3.5"), "missing|trace"),
        (third(-1), "genuine"),
        (third(-88.8, "temp (°C)"), "trace"),
        (table("temp (°C)", (274.65, 275.65)), "scale"),
        (GOOD + "20010202;7\n", "station_per_file|timezone"),
    ],
)
def test_a_remedy_that_would_misread_is_not_offered(read, text, misleading):
    with pytest.raises(InputError) as refusal:
        read(text)
    assert not any(field in refusal.value.detail for field in misleading.split("|"))
