"""`--dates`, `--match` and `--earlier`."""

from pathlib import Path

import pandas as pd
import pytest

import ctc_engine as ctc
from tests.cli.test_saved_models import run
from tests.operation import WEATHER, YEAR

CLASSIFY = "classify year.nc --method ward -k 2 --no-report"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WEATHER.sel(time=YEAR).to_netcdf("year.nc")


@pytest.mark.parametrize(
    "text",
    [
        "2001-03-24\n2001-11-05\n2001-01-09\n2001-03-24",
        "date\r\n20010109\r\n20010324\r\n\r\n20011105\r\n",
        "# Floods\n2001-01-09 06:00\n2001-03-24 12:00\n2001-11-05 18:00\n",
        "\ufeffDatum;Pegel\n24.03.2001;5,3\n05.11.2001;4\n09.01.2001;7\n",
    ],
)
def test_a_list_of_days_is_read_as_people_save_it(text):
    Path("floods.csv").write_text(text, "utf-8", newline="")
    run(f"{CLASSIFY} --dates floods.csv --out out")
    assert pd.read_csv("out/catalogue.csv").date.tolist() == ["2001-01-09", "2001-03-24", "2001-11-05"]


@pytest.mark.parametrize(
    "text", ["2001-13-01\n2001-01-09", "03/04/2001\n05/06/2001", "from,to\n2001-01-09,2001-01-12", ""]
)
def test_a_doubtful_list_is_refused(text):
    Path("floods.csv").write_text(text)
    with pytest.raises(ctc.InputError, match="floods"):
        run(f"{CLASSIFY} --dates floods.csv --out out")


def test_a_refit_matches_a_saved_model_and_types_a_day_after_earlier_ones():
    ctc.fit("year.nc", "ward", k=2).renamed({1: "High"}).save("old.nc")
    run(f"{CLASSIFY} --match old.nc --set preprocessing.sequence=2 --out new")
    assert ctc.load("new/model.nc").types.name[1] == "High"
    WEATHER[370:380].to_netcdf("earlier.nc")
    WEATHER[380:381].to_netcdf("today.nc")
    with pytest.raises(ctc.InputError, match="`earlier`"):
        run("assign new/model.nc today.nc")
    run("assign new/model.nc today.nc --earlier earlier.nc --out typed")
    assert (
        pd.read_csv("typed/days.csv").distance.item()
        == ctc.load("new/model.nc").assign(WEATHER[:381]).distance.iloc[-1]
    )
