import csv

import numpy as np
import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_client import Client
from tests.operation import WEATHER, ensemble, examples, fit, hindcast, publish, upload
from tests.service import refusal

pytestmark = [pytest.mark.only("embedded"), pytest.mark.long]


def test_the_server_and_python_agree_on_calibration_outlook_and_skill(service, tmp_path):
    id = fit(service)
    address, random = f"classifications/{id}", np.random.default_rng(0)
    rows = np.arange(364, 400)[:, None, None] + np.arange(3) - random.integers(4, size=(36, 3, 1))
    runs = hindcast(WEATHER.time.values[364:400], rows)
    publish(service, id, WEATHER[365:399])
    publish(service, id, WEATHER[399:402], "provisional")
    for system, some in ("toy", runs), ("rival", runs[5:8]):
        service.compute(f"{address}/forecasts", files=[upload(service, some)], system=system)

    with Client(service.url) as client:
        client.download(id, "model.nc", tmp_path / "model.nc")
        fitted = ctc.load(tmp_path / "model.nc")
        days = fitted.assign(WEATHER[365:402])
        days.loc[days.index[-3:], "status"] = "provisional"
        local = fitted.calibrate(fitted.forecast(runs), days)
        pd.testing.assert_frame_equal(client.outlook(id, window=2), fitted.outlook(local, window=2))
        earlier = client.outlook(id, start="2002-02-01T00:00Z")
        pd.testing.assert_frame_equal(earlier, fitted.outlook(local[:-9]))
        for asked in {}, {"by": "type", "provisional": True}, {"type": 2, "season": "DJF", "by": "month"}:
            theirs = client.verification(id, **asked).drop(columns="reliability")
            pd.testing.assert_frame_equal(theirs, fitted.verify(local, days, **asked).table)
        assert client.verification(id, provisional=True).cases.tolist() == [36, 36, 36]
        assert client.verification(id, start="2002-01-01").cases.tolist() == [34, 34, 33]
        assert client.verification(id, against="rival").against_skill.tolist() == [0, 0, 0]
        impact = client.create_impact(id, service.get(address)["spec"]["dataset"])
        expected = fitted.expected_impact(local, fitted.impact(WEATHER[:365]))
        pd.testing.assert_frame_equal(client.expected_impact(id, impact), expected, check_index_type=False)
        ahead = client.catalogue(id, "2002-02-04", "2002-02-06")

    assert ahead.status.tolist() == ["provisional"] * 3
    for date in ahead.index:
        service.http.delete(f"{address}/catalogue/{date:%F}").raise_for_status()
    assert (
        list(service.get(f"{address}/catalogue/2002-02-06")["calibrated"].values()) == local.iloc[-1].tolist()
    )

    def table(path):
        return list(
            csv.DictReader(service.http.get(f"{address}/{path}").raise_for_status().text.splitlines())
        )

    assert float(table("catalogue?format=csv")[-1]["calibrated_2"]) == local.iloc[-1][2]
    assert [float(row["share"]) for row in table("outlook.csv")] == fitted.outlook(local).share.tolist()
    assert sum(int(row["count"]) for row in table("verification?format=csv&table=reliability")) == 4 * 102
    assert "Against rival" in service.http.get(f"{address}/verification/skill.svg?against=rival").text
    for query in "start=2002-02-01&end=2002-01-01", "type=1&by=type", "against=toy":
        refusal(service.http.get(f"{address}/verification?{query}"), 422, "invalid_request")
    refusal(service.http.get(f"{address}/verification?against=rivel"), 404, "not_found")
    assert "No case lies" in service.http.get(f"{address}/verification/skill.png?hour=6").text


def test_kept_reforecasts_correct_later_runs_until_they_are_replaced_or_deleted(service):
    id = fit(service)
    address, rows = f"classifications/{id}", examples(service, id)
    bias = 5 * (WEATHER[rows[1]] - WEATHER.mean("time")).values

    def past(years, bias, **spec):
        starts = [f"{1990 + year}-01-15" for year in range(years)]
        runs = hindcast(starts, [[[row] * 2 for row in range(year, 30, 10)] for year in range(years)])
        files = [upload(service, runs.copy(data=runs.values + bias))]
        return service.http.post(
            f"{address}/reforecasts?wait=120", json={"files": files, "system": "toy", **spec}
        ).json()

    run = ensemble("2002-01-16", [[rows[2]]])
    run = run.copy(data=run.values + bias).assign_coords(
        forecast_reference_time=np.datetime64("2002-01-15T12", "s")
    )
    files = [upload(service, run)]

    def is_right(to=address, **spec):
        made = service.compute(f"{to}/forecasts", files=files, **{"system": "toy"} | spec)
        return made["runs"][0]["days"][0]["type"] == 2

    first = past(10, bias)
    assert (first["in_use"], first["summary"]["serves"]) == (True, ["12-31/01-30"])
    assert [is_right(), is_right(system="other"), is_right(use_reforecasts=False)] == [True, False, False]
    assert past(9, 0, replace=True)["error"]["code"] == "short_climatology"
    assert is_right()
    second = past(10, 0, replace=True)
    assert (is_right(), service.get(f"reforecasts/{first['id']}")["in_use"]) == (False, False)
    assert len(service.get(f"{address}/reforecasts")["items"]) == 3
    service.http.delete(f"reforecasts/{second['id']}").raise_for_status()

    for target in id, fit(service):
        service.http.put("aliases/corrected", json={"classification": target}).raise_for_status()
    assert is_right("classifications/corrected")
    service.http.delete(f"reforecasts/{first['id']}").raise_for_status()
    assert (is_right(), is_right("classifications/corrected")) == (False, True)

    def sets_after_moving_to(target):
        service.http.put("aliases/corrected", json={"classification": target}).raise_for_status()
        return len(service.get("classifications/corrected/reforecasts")["items"])

    past(10, 0)
    assert (sets_after_moving_to(id), is_right()) == (2, False)
    assert (sets_after_moving_to(target), is_right("classifications/corrected")) == (2, False)
    service.http.delete("aliases/corrected").raise_for_status()
