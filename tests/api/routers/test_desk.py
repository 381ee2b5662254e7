import csv

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_client import Client
from tests.operation import WEATHER, fit, publish, upload
from tests.service import refusal

pytestmark = pytest.mark.only("embedded")


def hindcast(starts, rows):
    """Runs in one array. Run r's member m has, on lead day d, the map of `rows[r][m][d]`."""
    axes = {"time": pd.to_datetime(starts), "number": range(len(rows[0]))}
    axes["step"] = pd.to_timedelta(range(len(rows[0][0])), "D")
    maps = xr.DataArray(
        WEATHER.values[rows], axes | {"lat": WEATHER.lat, "lon": WEATHER.lon}, attrs=WEATHER.attrs
    )
    maps.time.attrs["standard_name"] = "forecast_reference_time"
    return maps.rename("msl")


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
