"""`ctc plot` and `life-cycles`, in this process."""

import io
from pathlib import Path

import pandas as pd
import pytest
import typer

import ctc_engine as ctc
from tests.cli.test_saved_models import contents, run
from tests.operation import WEATHER, YEAR, ensemble


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewing")
    WEATHER.sel(time=YEAR).to_netcdf(folder / "msl.nc")
    WEATHER[365:].to_netcdf(folder / "new.nc")
    ensemble("2002-02-01", [[0, 1], [50, 51]]).to_netcdf(folder / "run.nc")
    ctc.fit(folder / "msl.nc", "ward", k=2, regimes={"min_days": 3}).save(folder / "model.nc")
    return folder


@pytest.fixture(autouse=True)
def inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("composites model.nc msl.nc --type 1 --interval 3 --levels=-2.5,2.5", "every 3 hPa"),
        ("indices model.nc new.nc --start 2002-01-10", "2002-01-10 to 2002-02-24"),
        ("plume model.nc run.nc --analyses new.nc", "Analyses"),
        ("boxplots model.nc msl.nc --surface msl.nc", "30°N to 70°N, 40°W to 30°E"),
    ],
)
def test_plot_draws_the_files_through_the_model(command, words):
    run(f"plot {command} --out figure.svg")
    assert words in Path("figure.svg").read_text()


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("composites model.nc --out model.nc", "ends in .png"),
        ("pie model.nc --out a.png", "choose from"),
        ("calendar model.nc new.nc --out a.png", "does not apply"),
        ("calendar model.nc --start 2001-02-01 --out a.png", "does not apply"),
        ("calendar model.nc --columns 2 --out a.png", "does not apply"),
        ("plume model.nc --out a.png", "files of a run"),
    ],
)
def test_a_refused_plot_changes_no_file(command, why):
    Path("a.png").write_bytes(b"earlier")
    before = contents()
    with pytest.raises((typer.BadParameter, ctc.InputError), match=why):
        run(f"plot {command}")
    assert contents() == before


def test_life_cycles_are_pythons(capsys):
    fitted = ctc.load("model.nc")
    expected = fitted.life_cycles(fitted.assign("new.nc"), period={"end": "2002-02-10"})
    run("life-cycles model.nc new.nc --end 2002-02-10")
    printed = capsys.readouterr().out
    table = pd.read_csv(io.StringIO(printed), parse_dates=["onset", "maximum", "decay"])
    assert len(table) and table.values.tolist() == expected.values.tolist()
    run("life-cycles model.nc new.nc --end 2002-02-10 --out cycles")
    assert Path("cycles/life_cycles.csv").read_text() == printed
