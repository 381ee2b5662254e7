"""`ctc assign`, `forecast` and `evaluate`, further variables and surfaces: all in this process."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
import xarray as xr

import ctc_engine as ctc
from ctc_cli.main import app
from tests.operation import WEATHER, YEAR, ensemble

HEIGHT = (WEATHER[::-1] / 20 + 400).assign_coords(time=WEATHER.time).rename("z")
HEIGHT.attrs = {"units": "m", "standard_name": "geopotential_height"}
NAMES = {1: "High", 2: "=Low", 3: "North, west"}


def run(command):
    app(shlex.split(command), standalone_mode=False)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def fitted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WEATHER.sel(time=YEAR).to_netcdf("msl.nc")
    WEATHER[[400, 401, 403]].to_netcdf("new.nc")
    ensemble("2002-01-01", [[0, 50], [0, 100], [150, 200]]).to_netcdf("run.nc")
    fitted = ctc.fit("msl.nc", "ward", k=3).renamed(NAMES)
    fitted.save("model.nc")
    return fitted


def test_assign_prints_each_day_with_its_name_and_the_notes_apart(fitted, capsys):
    run("assign model.nc new.nc --start 2002-02-06")
    printed, types = capsys.readouterr(), fitted.assign("new.nc")["type"].dropna()
    first, *_, last = printed.out.splitlines()
    assert first.startswith(f"2002-02-06 {types.iloc[1]} final")
    assert last.startswith("2002-02-08")
    assert last.endswith(f'"{NAMES[types.iloc[2]]}"')
    assert "Converted Pa to hPa" in printed.err


@pytest.mark.only("embedded")
@pytest.mark.parametrize(
    ("method", "missing_rows", "shown"),
    [
        ("ward -k 3", 6, "too_little_area"),
        ("ward -k 3", None, "2002-02-06"),
        ("jenkinson --set method.centre.lat=50 --set method.centre.lon=-5", 6, "index_"),
    ],
)
def test_assign_writes_the_servers_file(service, capsys, method, missing_rows, shown):
    maps = WEATHER[400:403].copy()
    maps[0, :missing_rows] = np.nan
    maps.to_netcdf("new.nc")
    run(f"classify msl.nc --method {method} --out types --no-report")
    run("assign types/model.nc new.nc --out out")
    id = service.compute("models", file=service.upload(Path("types/model.nc").read_bytes()))["id"]
    done = service.compute(
        f"classifications/{id}/assignments", files=[service.upload(Path("new.nc").read_bytes())]
    )
    written = Path("out/days.csv").read_text()
    assert written == service.http.get(f"assignments/{done['id']}?format=csv").text
    assert shown in written
    capsys.readouterr()
    run("assign types/model.nc new.nc")
    printed = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert printed == pd.read_csv("out/days.csv")["date"].tolist()


def test_forecast_gives_pythons_probabilities_with_names(fitted, capsys):
    run("forecast model.nc run.nc --out out --set expected_members=3")
    table, expected = pd.read_csv("out/forecast.csv"), fitted.forecast("run.nc")
    np.testing.assert_allclose(table.filter(like="probability_"), expected)
    assert list(zip(table["start"], table["date"], strict=True)) == [
        (f"{start}:00Z", date) for start, date in expected.index
    ]
    assert table["name"].str.lstrip("'").tolist() == table["type"].map(NAMES).tolist()
    capsys.readouterr()
    run("forecast model.nc run.nc")
    top = table["type"][0]
    share = f"{expected.iloc[0][top]:.0%} of 3"
    assert capsys.readouterr().out.startswith(
        f'2002-01-01 {top} forecast {share} from 2002-01-01T00:00:00Z "{NAMES[top]}"\n'
    )


def test_evaluate_gives_pythons_figures_with_each_surface_read_in_its_own_way(fitted, capsys):
    rain = pd.DataFrame(np.random.default_rng(0).gamma(1, 2, (365, 2)).round(1), WEATHER.time[:365].values)
    rain.add_prefix("gauge ").to_csv("my rain.csv", index_label="date")
    HEIGHT.to_netcdf("z level=1.nc")
    (other := ctc.fit("msl.nc", "ward", k=4)).save("other.nc")
    run(
        "evaluate model.nc msl.nc --against other.nc --out out --no-report --set stability.every=2 "
        "--surface 'my rain.csv quantity=precipitation units=mm by=mean name=Rain at home' "
        "--surface 'msl.nc region=40,50,-10,0' --surface 'msl.nc region=60,70,0,9' --surface 'z level=1.nc'"
    )
    surface = {
        "Rain at home": {"data": ctc.read("my rain.csv", quantity="precipitation", units="mm"), "by": "mean"},
        "msl.nc region=40,50,-10,0": {
            "data": "msl.nc",
            "region": {"south": 40, "north": 50, "west": -10, "east": 0},
        },
        "msl.nc region=60,70,0,9": {
            "data": "msl.nc",
            "region": {"south": 60, "north": 70, "west": 0, "east": 9},
        },
        "z level=1.nc": HEIGHT,
    }
    found = ctc.evaluate({"model.nc": fitted, "other.nc": other}, surface=surface, stability={"every": 2})
    for name in "metrics", "separability", "stability", "comparisons":
        pd.testing.assert_frame_equal(
            pd.read_csv(f"out/{name}.csv").dropna(axis=1), found.table(name).dropna(axis=1)
        )
    printed, rain = capsys.readouterr().out, found.evaluation.results[1].separability[0]
    assert "- msl.nc region=60,70,0,9: Converted Pa to hPa" in printed
    assert f"other.nc Rain at home {rain.explained_variance:.4f}" in " ".join(printed.split())


def test_the_spanish_stations_serve_as_surfaces(shared):
    data = shared / "data"
    run(
        f"study {data}/daily/ncep_iberia_slp_1958-2010.nc --start 1990-01-01 --end 1991-12-31 --no-report "
        """--out out --set 'methods=[{"name": "ward", "k": 4}]' """
        f"--surface '{data}/surface/spain_stations_precip.txt quantity=precipitation units=mm' "
        f"--surface '{data}/surface/spain_stations_tmean.txt quantity=temperature units=degC'"
    )
    series = pd.read_csv("out/separability.csv").groupby("units")["series"].nunique()
    assert series.to_dict() == {"degC": 6, "mm/day": 6}


@pytest.mark.parametrize(
    ("command", "model"),
    [
        ("classify --method ward -k 3", "out/model.nc"),
        ("""study --set 'methods=[{"name": "ward", "k": 3}]'""", "out/01-ward-k-3/model.nc"),
    ],
)
def test_a_further_variable_shares_the_box_and_has_its_own_options(command, model):
    xr.merge([WEATHER, HEIGHT], combine_attrs="drop_conflicts").to_netcdf("both.nc")
    reading = "both.nc --variable msl --region 40,60,-20,10 --other 'both.nc variable=z'"
    run(f"{command} {reading} --out out --no-report")
    region = {"south": 40, "north": 60, "west": -20, "east": 10}
    first, second = (ctc.read(maps, region=region) for maps in (WEATHER, HEIGHT))
    expected = ctc.fit(first, "ward", k=3, others=[second])
    pd.testing.assert_frame_equal(ctc.load(model).catalogue, expected.catalogue)


def test_quantity_overrules_the_files(capsys):
    run("inspect msl.nc --quantity other --json")
    assert '"units": "Pa"' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("assign types/model.nc new.nc --out types", "earlier classification"),
        ("forecast model.nc run.nc --out types", "earlier classification"),
        ("evaluate model.nc msl.nc --out types", "earlier classification"),
        ("classify msl.nc -k 3 --out days", "earlier assignment"),
        ("assign model.nc days/days.csv --out days", "input of this run"),
        ("forecast model.nc run.nc --out mine", "forecast.csv .not on record"),
        ("assign model.nc run.nc --out days", "member"),
        ("assign model.nc new.nc --set publish=final", "ctc push"),
        ("forecast model.nc run.nc --set expected_members=4 --out new", "members"),
        ("forecast model.nc run.nc --set system=ecmwf", "system"),
        ("forecast model.nc run.nc --model-climatology run.nc", "from 1 year within"),
        ("assign model.nc run.nc", "or type it as a forecast"),
        ("forecast model.nc new.nc", "assign its days instead"),
        ("forecast model.nc run.nc --set expected_days=9", "Try again when"),
        ("assign types new.nc", "types: It is a folder"),
        ("assign model.nc new.nc --other new.nc", "0 further variables"),
        ("assign model.nc new.nc --set own_reference.start=2002-01-01", "own_reference. is so short"),
        ("evaluate model.nc new.nc --out new", "train"),
        ("evaluate model.nc msl.nc --out new --surface 'msl.nc unit=Pa'", "unit"),
        (
            "evaluate model.nc msl.nc --out new --surface 'msl.nc name=a' --surface 'new.nc name=a'",
            "Two surfaces",
        ),
    ],
)
def test_a_refusal_changes_nothing(command, cause):
    run("classify msl.nc --method ward -k 3 --out types --no-report")
    run("assign model.nc new.nc --out days")
    Path("mine").mkdir()
    Path("mine/forecast.csv").write_text("Mine")
    before = contents()
    with pytest.raises(ValueError, match=cause):
        run(command)
    assert contents() == before


def test_a_mistyped_path_is_named_in_words(fitted):
    with pytest.raises(FileNotFoundError, match=r"^No model is called typo/model\.nc"):
        run("assign typo/model.nc new.nc")
    with pytest.raises(FileNotFoundError, match=r"^Cannot write typo/model\.nc: there is no folder"):
        fitted.save("typo/model.nc")


def test_a_setting_outside_its_quotes_is_explained_and_a_file_of_such_a_name_is_read():
    with pytest.raises(typer.BadParameter, match=r"quotes.*'FILE units=mm'"):
        run("evaluate model.nc msl.nc --out out --surface new.nc units=mm")
    Path("new.nc").rename("year=2002.nc")
    run("assign model.nc year=*.nc")


def test_a_model_of_two_variables_takes_other_in_every_command(capsys):
    HEIGHT.to_netcdf("z.nc")
    height = ensemble("2002-01-01", [[0, 50], [0, 100], [150, 200]]) / 20 + 400
    height.rename("z").drop_attrs(deep=False).assign_attrs(HEIGHT.attrs).to_netcdf("z-run.nc")
    run("classify msl.nc --other 'z.nc level=500' --method ward -k 3 --out two --no-report")
    for command, other in (
        ("assign two/model.nc new.nc", "z.nc"),
        ("forecast two/model.nc run.nc", "z-run.nc"),
    ):
        capsys.readouterr()
        run(f"{command} {other}")
        plain = capsys.readouterr().out
        run(f"{command} --other '{other} level=500'")
        assert capsys.readouterr().out == plain != ""
        for setting in "level=850", "units=dam":
            with pytest.raises(ctc.InputError, match="Leave out the file's settings"):
                run(f"{command} --other '{other} {setting}'")
    with pytest.raises(ctc.InputError, match=r"^two/model\.nc: .*2 variables.*--other"):
        run("evaluate model.nc msl.nc --against two/model.nc --out out")
    with pytest.raises(ctc.InputError, match="`level` to 500"):
        run("evaluate two/model.nc msl.nc --other z.nc --out out")
