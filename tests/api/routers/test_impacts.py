"""An impact through the service, the client and the command, against the same in Python."""

import io

import pandas as pd
import pytest

import ctc_engine as ctc
from ctc_client import Client, ServiceError
from ctc_engine import synthetic

pytestmark = [pytest.mark.only("embedded"), pytest.mark.long]
PERIODS = [{"end": "2003-12-31"}, {"start": "2004-01-01"}]


@pytest.fixture(scope="module")
def client(service):
    with Client(service.url) as client:
        yield client


def test_stations_give_the_same_tables_by_every_way(service, client, tmp_path):
    maps = synthetic.pressure(days=2600, step=10)
    stations = (maps[:, 1, :2].to_pandas() / 100 - 1000).set_axis(["=Oslo", "<b>Bergen"], axis=1)
    types = client.classify(client.create_dataset(maps), "kmeans", k=3, restarts=2)
    dataset = client.create_dataset(stations, quantity="temperature", units="degC")
    made = client.create_impact(types, dataset, lag=1, periods=PERIODS)
    address = f"impacts/{made['id']}"
    assert "more than chance at 2 of the 2 stations" in made["findings"][2]
    assert [one["id"] for one in client.list("impacts", of=types)] == [made["id"]]

    client.rename_type(types, 2, "Blocked")
    client.download(types, "model.nc", model := tmp_path / "model.nc")
    local = ctc.load(model).impact(stations, quantity="temperature", units="degC", lag=1, periods=PERIODS)
    remote = client.impact(made)
    for name in "table", "tests", "change":
        pd.testing.assert_frame_equal(getattr(remote, name), getattr(local, name))
    assert service.get(address)["table"] == local.listed().model_dump()["table"]
    text = service.http.get(address, params={"format": "csv"}).text
    listed = pd.read_csv(io.StringIO(text))
    assert (listed.series[3], listed.name[1]) == ("'=Oslo", "Blocked")
    assert listed.risk_ratio.tolist() == pytest.approx(local.table.risk_ratio.tolist())

    page = service.http.get(f"{address}/report").text
    assert "&lt;b&gt;Bergen" in page and "<b>" not in page and "2: Blocked" in page
    assert service.http.get(f"{address}/plots/change.pdf").content.startswith(b"%PDF")
    assert "is of precipitation" in service.http.get(f"{address}/plots/rain_share.png").json()["detail"]
    with pytest.raises(ServiceError, match="Leave out its `region`"):
        client.create_impact(types, dataset, region={"south": 0, "north": 1, "west": 0, "east": 1})
    client.delete(made)
    assert service.http.get(address).status_code == 404


def test_a_large_grid_is_given_as_netcdf_alone(service, client):
    maps = synthetic.pressure(days=60, step=1.5)
    dataset = client.create_dataset(maps)
    made = client.create_impact(client.classify(dataset, "ward", k=2), dataset, by="point")
    assert (made["summary"]["series"], made["table"]) == (maps[0].size, None)
    refused = service.http.get(f"impacts/{made['id']}", params={"format": "csv"})
    assert refused.json()["code"] == "too_many_series"
    arrays = client.impact(made).to_xarray()
    overall = (arrays["mean"] * arrays["day_share"]).sum("type")
    assert overall.dims == ("lat", "lon")
    assert overall.mean().item() == pytest.approx(maps.mean().item() / 100, abs=0.01)
