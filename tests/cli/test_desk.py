"""`ctc outlook` and `verify`, in this process."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ctc_engine as ctc
from tests.cli.test_saved_models import fitted, run  # noqa: F401
from tests.operation import WEATHER, ensemble


def test_verify_writes_its_tables_and_figures_or_says_what_it_lacks(fitted):  # noqa: F811
    with pytest.raises(ctc.InputError, match="Check --analyses"):
        run("verify model.nc run.nc --out skill")
    WEATHER[365:370].to_netcdf("days.nc")
    run("verify model.nc run.nc --analyses days.nc --against run.nc --set by=type --out skill")
    written = {path.name for path in Path("skill").glob("[!.]*")}
    assert written == {"scores.csv", "reliability.csv", "forecast.csv", "skill.png", "reliability.png"}
    scores = pd.read_csv("skill/scores.csv")
    truth = np.eye(3)[fitted.assign("days.nc")["type"][:2] - 1]
    assert scores.brier.tolist() == pytest.approx(
        np.square(fitted.forecast("run.nc") - truth).values.T.ravel()
    )
    assert scores.name[2] == "'=Low"


def test_outlook_prints_the_newest_run_beside_the_one_before(fitted, capsys):  # noqa: F811
    ensemble("2002-01-02", [[50, 50]]).to_netcdf("next.nc")
    run("outlook model.nc next.nc run.nc --set window=1")
    before, newest = fitted.forecast("run.nc").iloc[1, 0], fitted.forecast("next.nc").iloc[0, 0]
    header, first, *_ = map(str.split, capsys.readouterr().out.splitlines())
    assert float(first[header.index("change")]) == pytest.approx(newest - before, abs=1e-3)


def test_a_table_that_was_cut_counts_as_it_is_and_any_other_is_refused(fitted):  # noqa: F811
    table = fitted.forecast("run.nc")
    assert fitted.outlook(table[1:]).share.tolist() == table.iloc[1].tolist()
    with pytest.raises(ctc.InputError, match="what `forecast` returned"):
        fitted.outlook(table.reset_index())
    with pytest.raises(ctc.InputError, match="another classification"):
        ctc.fit("msl.nc", "ward", k=2).verify(table)


def test_outlook_takes_the_impact_of_its_own_model_and_no_other(fitted):  # noqa: F811
    run("impact model.nc msl.nc --no-report --out impact")
    run("outlook model.nc run.nc --impact impact --out ahead")
    expected = fitted.expected_impact(fitted.forecast("run.nc"), fitted.impact("msl.nc"))
    assert pd.read_csv("ahead/impacts.csv")["mean"].tolist() == pytest.approx(expected["mean"].tolist())
    ctc.fit("msl.nc", "kmeans", k=3, restarts=1).save("other.nc")
    with pytest.raises(ctc.InputError, match="another classification"):
        run("outlook other.nc run.nc --impact impact")


def test_members_continue_from_the_analyses(fitted):  # noqa: F811
    ctc.fit("msl.nc", "ward", k=3, preprocessing={"sequence": 3}).save("lagged.nc")
    WEATHER[365:380].to_netcdf("days.nc")
    ensemble("2002-01-10", [range(374, 378)]).to_netcdf("true.nc")
    run("verify lagged.nc true.nc --analyses days.nc --out skill")
    assert pd.read_csv("skill/scores.csv").brier.tolist() == [0] * 4
    run("outlook lagged.nc true.nc --analyses days.nc --set window=1 --out ahead")
    sure = pd.read_csv("ahead/outlook.csv").query("share == 1")
    assert sure.type.tolist() == ctc.load("lagged.nc").assign("days.nc")["type"][9:13].tolist()
