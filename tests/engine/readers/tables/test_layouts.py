"""One synthetic record, saved in many ways."""

import re

import numpy as np
import pandas as pd
import pytest

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.readers.tables import is_table
from ctc_engine.readers.tables.cells import read_cells
from ctc_engine.readers.tables.stamps import read_stamps
from ctc_engine.specs.dataset import Limits
from ctc_engine.specs.table import LayoutSpec

CLEAN = "date,Ávila,Bilbao\n1979-01-12,-1.5,7\n1979-01-13,2.25,\n1979-01-14,0,8.5\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def dated(form, text=CLEAN):
    for day in (12, 13, 14):
        text = text.replace(f"1979-01-{day}", form.format(day))
    return text


FORMS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("Á", "A\u0301"),
    "german": dated("{}.01.1979", SEMICOLONS).replace("date", "DATUM"),
    "tabs": SEMICOLONS.replace(";", "\t"),
    "spaces and decimal commas": SEMICOLONS.replace(";\n", ";NA\n").replace(";", "   "),
    "quoted decimal commas": re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "titles": "Daily means,,\nDate,2024-05-01,\n,,\n" + CLEAN + "Source: a service\nTotal,0.75,15.5\n",
    "comments": "# made on 2024-05-01\n# " + CLEAN.replace("7\n", "7\n# 1979-01-13,5,5\n"),
    "empty rows and columns": "".join(f",{line},,\n,,,,\n\n" for line in CLEAN.splitlines()),
    "row numbers": "".join(f"{n},{line}\n" for n, line in zip(["", 0, 1, 2], CLEAN.split(), strict=True)),
    "from R": '"date" "Ávila" "Bilbao"\n"1" 1979-01-12 -1.5 7\n"2" 1979-01-13 2.25 NA\n"3" 1979-01-14 0 8.5',
    "units row": CLEAN.replace("Bilbao\n", "Bilbao\n,°C,°C\n"),
    "joined with itself": CLEAN + CLEAN,
    "unnamed date": CLEAN.replace("date", ""),
    "compact": dated("197901{}"),
    "compact as floats": dated("197901{}.0"),
    "american": dated("1/{}/1979 12:00:00 AM"),
    "month names": dated("{}-JAN-1979"),
    "local midnight": dated("1979-01-{}T00:00:00+01:00"),
    "three columns": dated("1979,1,{}").replace("date", "Year,MONTH,day"),
    "day of the year": dated("1979-01-{0},{0}").replace("date", "date,Julian day"),
    "year and day of the year": dated("1979,{}").replace("date", "year,yday"),
    "three columns as floats": dated("1979.0,1.0,{}.0").replace("date", "year,month,day"),
    "floats with decimal commas": dated("197901{},00", SEMICOLONS),
    "floats from numpy": dated("1.97901{}00e+07"),
    "month first by name": dated('"January {}, 1979"'),
    "code": CLEAN.replace(",\n", ",-9999\n"),
    "code with decimals": CLEAN.replace(",\n", ",-999.90\n"),
    "impossible code": CLEAN.replace(",\n", ",99.9\n"),
    "long": "Station,Lat,Date,Value\nBilbao,43,19790114,8.5\nÁvila,40,19790112,-1.5\nÁVILA,40,19790113,2.25\n"
    "Ávila,40,19790114,0\nBilbao,43,19790112,7",
}


def assert_is_the_record(stations):
    assert stations.dates.tolist() == [19790112, 19790113, 19790114]
    np.testing.assert_equal(stations.series, {"Ávila": [-1.5, 2.25, 0], "Bilbao": [7, np.nan, 8.5]})
    assert str(stations.quantity) == "temperature in degC"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_series(read, saved, form):
    assert is_table(saved(FORMS[form]))
    assert_is_the_record(read(FORMS[form], units="degC"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(read, saved, encoding):
    assert is_table(saved(CLEAN.encode(encoding)))
    with pytest.raises(InputError, match=r"a.csv.*table.encoding"):
        read(CLEAN.encode(encoding), units="degC")
    assert_is_the_record(read(CLEAN.encode(encoding), units="degC", encoding=encoding))


def test_files_join_by_station_and_date(read):
    early, late = "date,Ávila\n19790112,-1.5\n19790113,2.25", "date,Bilbao,Ávila\n19790112,7,\n19790114,8.5,0"
    assert_is_the_record(read(late, early, units="degC"))
    each = read(early, "date,Ávila\n19790112,3", quantity="load", station_per_file=True)
    np.testing.assert_equal(each.series, {"a": [-1.5, 2.25], "b": [3, np.nan]})


def test_the_order_of_day_and_month_is_never_guessed(read):
    text = "date;load\n01.02.1979;1\n02.02.1979;2\n"
    with pytest.raises(InputError, match=r"a.csv, line 2: `01.02.1979`.*table.date_format"):
        read(text)
    assert read(text, date_format="%d.%m.%Y").dates.tolist() == [19790201, 19790202]
    assert read(text, date_format="%m.%d.%Y", day_offset=-2).dates.tolist() == [19781231, 19790131]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("01-13", "02-30"), r"line 3: `1979-02-30`.*no date"),
        (CLEAN.replace("1979-01-13", ""), r"line 3: ``.*no date"),
        ("1979011,1\n19790112,1\n19790113,2\n", r"line 1: `1979011`|table.date"),
        ("date,a\n13/01/1979,1\n01/14/1979,2\n", r"line 3: `01/14/1979`"),
        (dated("{}/01/79"), r"line 2: `12/01/79`.*table.date_format"),
        ("date,a\n1.979011e+07,1\n1.979012e+07,2\n", "line 2.*no date"),
        ("year,doy,a\n1979,365,1\n1979,366,2\n", "line 3: `366`"),
        ("year,doy,a\n1979,0,1\n1979,1,2\n", "line 2: `0`"),
        ("time,a\n28856.5,1\n28857.5,2\n", "day numbers"),
        ("date,a\n28856,1\n28857,2\n", "day numbers"),
        (CLEAN.replace("2.25", "2,25,1"), "line 3, it has 5 cells"),
        (CLEAN[:-5], "line 4, it has 2 cells"),
        (CLEAN.replace("Ávila", "Bilbao"), "Two columns"),
        ('date,a,note\n19790112,1,"x\n19790113,2,\n19790114,3,\n', "line 2.*quotes"),
        (CLEAN + "1979-01-12,4,7\n", r"-1.5 \(a.csv, line 2\) and 4 \(a.csv, line 5\)"),
        ("date,a\n19790101,1\n19790201,2\n19790301,2\n", "a month or more apart"),
        ("date,tmax,tmin\n19790101,1,0\n", "different variables"),
        ("date,min,max\n19790101,1,2\n", "different variables"),
        ("date,gauge,value\n19790101,12,1.5\n19790102,12,2\n", "`gauge`, `value`.*table.station"),
        ("date,a\n", "no rows"),
        ("Dear all,\nsee the attachment.\n", "No column of dates"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, units="degC")


def test_a_table_past_a_limit_is_refused(read):
    with pytest.raises(InputError, match="max_steps"):
        read(CLEAN, limits=Limits(max_steps=3))


@pytest.mark.parametrize(
    "text", ["date,type\n1979-01-01,NA\n1979-01-02,07\n", " 1979 1 1 NA\n 1979 1 2 07\n"]
)
def test_labels_stay_text_beside_their_dates(saved, text):
    table = read_cells(saved(text), LayoutSpec(), Limits())
    assert table.cells.iloc[:, -1].tolist() == ["NA", "07"]
    _, stamps = read_stamps(table, LayoutSpec(), "standard")
    assert dates.from_ordinals(stamps["day"].to_numpy(), "standard").tolist() == [19790101, 19790102]


def test_the_day_of_the_year_counts_leap_days(read):
    days = pd.date_range("2020-02-01", periods=40)
    rows = "".join(f"2020,{day.day_of_year},{day.day / 2}\n" for day in days)
    found = read("-BEGIN HEADER-\nDates: 02/01/2020 on\n-END HEADER-\nYEAR,DOY,T2M\n" + rows, units="degC")
    assert found.dates.tolist() == [int(f"{day:%Y%m%d}") for day in days]
    assert found.values[:, 0].tolist() == (days.day / 2).tolist()


@pytest.mark.parametrize("again", ["North\xa0Hill", "north  hill", "North Hill\u200b", " North Hill "])
def test_spellings_that_differ_only_in_case_or_unseen_are_one_station(read, again):
    found = read(f"date,site,temp\n20010101,North Hill,1.5\n20010102,{again},2.5", units="degC")
    np.testing.assert_equal(found.series, {"North Hill": [1.5, 2.5]})


@pytest.mark.parametrize(
    "names",
    [
        ("Bern", "Bern."),
        ("Zürich", "Zurich"),
        ("St. Ives", "St-Ives"),
        ("044", "44"),
        ("Bern", "<b>Bern</b>"),
        ("Le Mans", "Le_Mans"),
        ("A", "\uff21"),
    ],
)
def test_lookalike_stations_are_refused_across_files(read, names):
    with pytest.raises(InputError, match="may be one station"):
        read(*(f"date,{name}\n2001010{day},1.5" for day, name in enumerate(names, 1)), units="degC")


@pytest.mark.parametrize("names", [("1.12", "11.2"), ("P 5", "P -5"), ("1", "1,000")])
def test_signs_and_marks_among_digits_tell_stations_apart(read, names):
    assert set(read("date;{};{}\n20010101;1.5;2.5".format(*names), units="degC").names) == set(names)
