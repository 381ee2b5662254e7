"""The client against the real service."""

import re
import sys
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import ctc_engine as ctc
from ctc_client import Client, ServiceError
from tests.operation import WEATHER, YEAR, ensemble
from tests.servers import ROOT
from tests.service import MISSING_DAY, Service

pytestmark = pytest.mark.only("embedded")


@pytest.fixture
def client(service):
    with Client(service.url, use_proxy=False) as client:
        yield client


@pytest.fixture
def own(client):
    return client.classify(client.create_dataset(WEATHER.sel(time=YEAR)), "ward", k=np.int64(4))


def code_of(call, *arguments, **options):
    with pytest.raises(ServiceError) as caught:
        call(*arguments, **options)
    return caught.value.code


def test_the_pages_snippet_runs_as_written_and_loads_no_numba(service, tmp_path):
    snippet = re.search(r"```python\n(.*?)```", (ROOT / "docs/client.md").read_text(), re.DOTALL)[1]
    check = "import sys; assert 'numba' not in sys.modules"
    done = Service(tmp_path, url=service.url).run([sys.executable, "-c", snippet + check])
    assert (done.returncode, done.stderr) == (0, "")
    assert "Blocking" in done.stdout
    service.http.delete("aliases/example").raise_for_status()
    assert re.search(r"2002-01-31 .* final +NaN\n2002-02-01 .* forecast +[01]\.\d", done.stdout)


def test_what_it_reads_is_what_python_gives_for_the_same_model(client, own, tmp_path):
    client.rename_type(own, 2, "Föhn")
    client.download(own, "model.nc", tmp_path / "model.nc")
    local, run = ctc.load(tmp_path / "model.nc"), ensemble("2002-01-01", [[0, 50], [100, 200]])
    pd.testing.assert_frame_equal(client.catalogue(own), local.catalogue)
    pd.testing.assert_frame_equal(client.types(own), local.types)
    xr.testing.assert_allclose(client.composites(own), local.composites())
    pd.testing.assert_frame_equal(client.days(client.assign(own, WEATHER[-3:])), local.assign(WEATHER[-3:]))
    shares = client.runs(client.push(own, run, "forecast")).filter(like="probability_")
    pd.testing.assert_frame_equal(shares.set_axis(local.types.index, axis=1), local.forecast(run))
    assert client.types(client.import_model(tmp_path / "model.nc"))["name"][2] == "Föhn"


def test_days_and_runs_are_published_read_as_of_a_time_and_withdrawn(client, own):
    client.set_alias("daily", own)
    client.assign("daily", WEATHER[365:367], publish="provisional")
    client.forecast("daily", ensemble("2002-01-01", [[0, 1, 2], [3, 4, 5]]), system="toy")
    assert client.latest("daily")["date"] == "2002-01-02"
    assert client.run("daily")["lead_days"].tolist() == [0, 1, 2]
    assert client.verification("daily").attrs["system"] == "toy"

    before, start = datetime.now(UTC), pd.Timestamp("2002-01-01 01:00", tz="Europe/Paris")
    client.withdraw_day("daily", date(2002, 1, 2))
    client.withdraw_run("daily", "toy", start)
    then = client.catalogue("daily", np.datetime64("2002-01-01"), as_of=before)
    assert then["status"].tolist() == ["provisional", "provisional", "forecast"]
    assert client.day("daily", then.index[1])["reason"] == "withdrawn"
    assert client.revisions("daily", "2002-01-02")["type"].isna().tolist() == [False, True]
    assert code_of(client.run, "daily", "toy", start) == "not_found"
    assert code_of(client.delete, "daily") == "in_use"
    client.delete_alias("daily")
    for request in *client.list("assignments", of=own), *client.list("forecasts", of=own):
        client.delete(request)
    client.delete(own)
    assert code_of(client.get, own) == "not_found"


def test_a_models_calendar_keeps_its_dates(client, classification, record):
    days = client.catalogue(classification, "2001-02-30", MISSING_DAY)
    assert (days.index.calendar, days.index[0].day, days["reason"].iloc[-1]) == (
        "360_day",
        30,
        "missing_data",
    )
    maps = xr.load_dataset(record)
    assert client.days(client.assign(classification, maps.sel(time="2001-02-30"))).index.equals(
        days.index[:1]
    )


def test_a_study_takes_surfaces_from_pandas_and_gives_pythons_tables(client):
    values = np.random.default_rng(0).uniform(1, 9, (365, 2)).round(3)
    series, methods = pd.DataFrame(values, WEATHER.time[:365].values), [{"name": "ward", "k": 3}]
    surface = client.create_dataset(series, quantity="temperature", units="degC")
    dataset = client.create_dataset(WEATHER[:365])
    study = client.run_study(dataset, methods=methods, surface=surface)
    weather = {surface["id"]: ctc.read(series, quantity="temperature", units="degC")}
    local = ctc.run_study(WEATHER[:365], methods=methods, surface=weather).table("separability")
    ids = ["classification", "dataset"]
    pd.testing.assert_frame_equal(
        client.table(study, "separability").drop(columns=ids), local.drop(columns=ids)
    )
    assert code_of(client.days, study) == "not_found"
    maps = client.composites(client.create_composite(study["classifications"][0], dataset))
    assert maps.sizes["type"] == 3


def test_lists_cross_pages_and_a_key_finds_the_first_resource(client, own):
    keys = [f"{own['id']}-{n}" for n in (1, 2, 3, 1)]
    made = [client.assign(own, WEATHER[-1:], idempotency_key=key)["id"] for key in keys]
    assert made[3] == made[0]
    assert [one["id"] for one in client.list("assignments", of=own, limit=2)] == made[2::-1]


def test_an_error_carries_the_servers_code_or_the_jobs(client, dataset, endless):
    assert code_of(client.classify, dataset, "pct", k=5) == "invalid_request"
    with client.within(0), pytest.raises(ServiceError, match="is still") as late:
        client.wait(endless)
    assert (late.value.code, late.value.resource["id"]) == ("timeout", endless["id"])
    client.cancel(endless)
    assert code_of(client.wait, endless) == "dismissed"
    with pytest.raises(ServiceError) as failed:
        client.create_dataset(WEATHER[:3], variable="absent")
    assert failed.value.code == client.get(failed.value.resource)["error"]["code"]
