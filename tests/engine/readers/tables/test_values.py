"""Synthetic values, some in the layouts of ECA&D and GHCN."""

import numpy as np
import pandas as pd
import pytest

from ctc_engine.errors import InputError

ECAD = """EUROPEAN CLIMATE ASSESSMENT & DATASET (ECA&D), file created on 12-08-2026
FILE FORMAT (MISSING VALUE CODE IS -9999):

15-22 DATE : Date YYYYMMDD
24-28 TG   : mean temperature in 0.1 &#176;C
30-34 Q_TG : Quality code for TG (0='valid'; 1='suspect'; 9='missing')

STAID, SOUID,    DATE,   TG, Q_TG
    7,   100,19850101,   12,    0
    7,   100,19850102,  128,    1
    7,   100,19850103,-9999,    9
    7,   101,19850104,  -51,    0
"""
GHCN = """"STATION","DATE","LATITUDE","NAME","PRCP","PRCP_ATTRIBUTES","TMAX","TMAX_ATTRIBUTES"
"SP000000007","1985-01-01","40.1","A TOWN, SP","  250",",,E","   12",",,E"
"SP000000007","1985-01-02","40.1","A TOWN, SP","    0",",,E","  128",",I,E"
"SP000000007","1985-01-04","40.1","A TOWN, SP","   31",",,E","  -51",",,E"
"""
GHCN_ROWS = """SP000000007,19850101,TMAX,12,,,E,
SP000000007,19850101,PRCP,250,,,E,
SP000000007,19850102,TMAX,128,,I,E,
SP000000007,19850104,TMAX,-51,,,E,0700
"""
FORTY = pd.date_range("1990-02-10", periods=40).strftime("%Y%m%d")


def column(heading, values, step="D", start="2001-01-01"):
    times = pd.date_range(start, periods=len(values), freq=step)
    return f"time;{heading}\n" + "".join(f"{t};{value}\n" for t, value in zip(times, values, strict=True))


@pytest.mark.parametrize(
    ("text", "spec"),
    [(ECAD, {}), (GHCN, {"variable": "tmax", "units": "C", "scale": 0.1}), (GHCN_ROWS, {"variable": "TMAX"})],
    ids=["ecad", "ghcn", "ghcn by station"],
)
def test_exports_give_degrees_without_the_flagged_values(read, text, spec):
    found = read(text, **spec)
    assert (found.dates.tolist(), str(found.quantity)) == ([19850101, 19850104], "temperature in degC")
    assert found.values[:, 0] == pytest.approx([1.2, -5.1])
    assert found.names[0].endswith("7")
    assert "Missing in every series: 1985-01-02 to 1985-01-03." in found.report().notes


@pytest.mark.parametrize(
    ("text", "spec", "expected"),
    [
        (column("temp (°F)", [32, 41]), {}, [0, 5]),
        (column("tas [K]", [273.15, 283.15]), {}, [0, 10]),
        (column("rain", [0.5, "T"]), {"units": "in"}, [12.7, 0]),
        (column("rain (mm)", [0.5, -0.3, 2]), {}, [0.5, 2]),
        (column("rain (mm)", [250, 31]), {"scale": 1}, [250, 31]),
        (column("rain (mm)", ["<0.1", "Spur", 2]), {"trace": ["<0.1", "spur"]}, [0, 0, 2]),
        (column("RAIN (MM)", [2.5, 3]), {}, [2.5, 3]),
        (column("temp\uff08°F\uff09", [32, 41]), {}, [0, 5]),
        ("date,temp (°F)\n,°F\n20010101,32\n20010102,41", {}, [0, 5]),
        (column("rain (mm/10)", [25, 3]), {}, [2.5, 0.3]),
        (column("rain (1/10 mm)", [25, 3]), {"scale": 0.1}, [2.5, 0.3]),
        (column("rain (mm*10)", [25, 3]), {"scale": 0.1}, [2.5, 0.3]),
        (column("temp (°C/10)", [125, -3]), {}, [12.5, -0.3]),
        (column("temp (0,1 °C)", [125, -3]), {}, [12.5, -0.3]),
        (column("cases (per/1000)", [125, 3]), {}, [125, 3]),
        (column("load", ["1.234,5", "987"]), {}, [1234.5, 987]),
        (column("load", ["1,234", "2,345"]), {"decimal": "."}, [1234, 2345]),
        (column("pm25", [5, 999, 9, "x"]), {"missing": [999, "X"]}, [5, 9]),
        (column("pm25", [5, 999, 9]), {"genuine": [999]}, [5, 999, 9]),
        (column("load", [950, 999, 1020]), {}, [950, 999, 1020]),
        (column("load", [1, 2, 3]), {"period": {"start": "2001-01-02"}}, [2, 3]),
    ],
)
def test_values_reach_our_units(read, text, spec, expected):
    assert read(text, **spec).values[:, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "spec", "message"),
    [
        (GHCN, {}, "`PRCP`, `TMAX`.*`variable`"),
        (GHCN_ROWS, {}, "`TMAX`, `PRCP`.*`variable`"),
        (GHCN, {"variable": "snow"}, "`variable` names `snow`"),
        (GHCN, {"variable": "PRCP"}, "table.units"),
        (GHCN, {"variable": "PRCP", "units": "mm"}, "line 2: `250`.*table.scale"),
        (column("tmean", [52, 151]), {"units": "degC"}, "line 3: `151`.*table.scale"),
        (column("tmean", [12, -31, 40, 5]), {"units": "degC"}, "look like tenths"),
        (column("tmean", [12.5, 13]), {"units": "K"}, "line 2: `12.5`.*table.units"),
        (column("rain (mm)", [-3.5, -2, 4]), {}, "line 2: `-3.5`"),
        (column("rain (mm)", [1.5, 999.9, 4]), {}, "line 3: `999.9`.*table.missing"),
        (column("rain (mm*10)", [1, 0]), {}, "multiplied.*table.scale"),
        (column("temp (°C)", [1.5, -88.8, 4]), {}, "line 3: `-88.8`.*table.missing"),
        (column("load", [5, -9998, 400]), {}, "line 3: `-9998`.*table.missing"),
        (column("pm25", [5, -99, 400]), {}, "line 3: `-99`.*table.missing"),
        (column("load", ["1.234", "2.345"]), {}, "line 2: `1.234`.*table.decimal"),
        (column("load", [1, "#DIV/0!"]), {}, "line 3: `#DIV/0!`.*table.missing"),
        ("date,a,b\n20010101,1,2", {}, "table.quantity"),
        ("date,a (K),b (°C)\n20010101,1,2", {}, "table.values"),
        (column("rain (mm)", [0.5] * 48, "h"), {}, "table.stamp"),
    ],
)
def test_doubtful_values_are_refused_with_the_field_that_settles_them(read, text, spec, message):
    with pytest.raises(InputError, match=message):
        read(text, **spec)


@pytest.mark.parametrize(
    ("heading", "row"),
    [("NUM_POSTE;NOM_USUEL;AAAAMMJJ;RR;QRR", "31555002;LE PONT;{}"), ("date;RR;Q_RR", "{}")],
    ids=["meteo-france", "unknown"],
)
def test_ecads_quality_codes_are_not_applied_to_others(read, heading, row):
    cells = zip(FORTY, [4.0, 3.0, 2.0, 1.0] * 10, [9, 1, 0, 1] * 10, strict=True)
    text = "\n".join([heading, *(row.format("{};{};{}".format(*one)) for one in cells)])
    found = read(text, variable="RR", units="mm")
    assert (len(found.dates), found.values.mean()) == (40, 2.5)


@pytest.mark.parametrize(
    ("flags", "expected"), [(None, [1.5, 3.5]), ({}, [1.5, 2.5, 3.5]), ({"qrr": [2, 9]}, [1.5])]
)
def test_the_specs_flags_replace_the_providers(read, flags, expected):
    text = "NUM_POSTE;AAAAMMJJ;RR;QRR\n7;20010101;1.5;1\n7;20010102;2.5;2\n7;20010103;3.5;9"
    assert read(text, units="mm", flags=flags).values[:, 0].tolist() == expected


@pytest.mark.parametrize("code", [-1, -3, 8888, 32700])
def test_a_code_in_rain_is_refused_until_it_is_called_a_trace(read, code):
    rows = zip(FORTY, [code, 31, 0, 9] * 10, strict=True)
    text = "# STN,YYYYMMDD,   RH\n" + "".join(f"  123,{day},{tenths:5}\n" for day, tenths in rows)
    spec = {"variable": "RH", "quantity": "precipitation", "units": "0.1 mm"}
    with pytest.raises(InputError, match=rf"`{code}`.*table.trace"):
        read(text, **spec)
    found = read(text, trace=[code], **spec)
    assert (len(found.dates), found.values.mean()) == (40, pytest.approx(1))


def test_only_a_known_providers_legend_gives_units(read):
    rows = "\n# STN,YYYYMMDD,TG\n260,20010101,125"
    assert read("# TG : Daily mean (in 0.1 degrees Celsius)" + rows).values.tolist() == [[12.5]]
    assert read("load: measured in Leeds\ndate,load\n20010101,5").quantity.units == ""
    with pytest.raises(InputError, match="has no units"):
        read("rain: first read in inches, since converted\ndate,rain\n20010101,1.5")


def test_the_datasets_quantity_applies(read):
    found = read(column("Bern", [273.15, 283.15]), dataset={"quantity": "temperature", "units": "K"})
    assert (found.quantity.name, found.values[:, 0].tolist()) == ("temperature", [0, 10])
    assert read(column("RH", [1.5]), units="in", dataset={"quantity": "precipitation"}).values == np.float32(
        38.1
    )


@pytest.mark.parametrize(("heading", "expected"), [("tmax", 23), ("TN", 0), ("Minsk", 11.5)])
def test_hourly_extremes_give_the_days_extreme(read, heading, expected):
    assert read(column(heading, range(24), "h"), units="degC").values.tolist() == [[expected]]


def test_files_of_different_variables_are_not_joined(read):
    with pytest.raises(InputError, match=r"`tmax`.*`tmin`"):
        read(column("tmax", [1.5]), column("tmin", [0.5], start="2002"), units="degC")


def test_hours_give_means_of_whole_days_only(read):
    hours = np.arange(100.0)
    hours[40] = -999
    found = read(column("PM2.5 (ug/m3)", hours, "h", "2001-01-01 22:00"))
    assert (found.names, found.quantity.units) == (("PM2.5",), "ug/m3")
    assert found.dates.tolist() == [20010102, 20010104, 20010105]
    assert found.values[:, 0].tolist() == [13.5, 61.5, 85.5]
    assert "part of the day: 2001-01-01, 2001-01-03, 2001-01-06." in " ".join(found.notes)


def test_hours_1_to_24_close_their_steps_and_rain_is_summed(read):
    rows = "".join(f"2001,1,{day},{hour},{day / 2}\n" for day in (1, 2) for hour in range(1, 25))
    found = read("year,month,day,hour,rain\n" + rows, units="mm")
    assert (found.dates.tolist(), found.values[:, 0].tolist()) == ([20010101, 20010102], [12, 24])


def test_a_change_of_the_clocks_needs_offsets_or_a_timezone(read):
    times = pd.date_range("2021-10-30", periods=72, freq="h", tz="UTC").tz_convert("Europe/Madrid")
    offsets, bare = (
        pd.DataFrame({"time": one, "load": range(72)}).to_csv(index=False)
        for one in (times, times.tz_localize(None))
    )
    with pytest.raises(InputError, match=r"2021-10-31 02:00.*table.timezone"):
        read(bare)
    for found in read(offsets), read(bare, timezone="Europe/Madrid"):
        assert found.values[:, 0].tolist() == [11.5, 35.5, 59.5]
