"""Lamb types at every point through the service, the client, the page and the command, against Python."""

import pytest
import xarray as xr
from typer.testing import CliRunner

import ctc_engine as ctc
from ctc_cli.main import app
from ctc_client import Client, ServiceError
from ctc_engine import synthetic

pytestmark = pytest.mark.only("embedded")
MAPS = synthetic.pressure(days=70, step=5)


@pytest.fixture(scope="module")
def client(service):
    with Client(service.url) as client:
        yield client


def test_every_way_gives_the_same_file(service, client, tmp_path):
    dataset = client.create_dataset(MAPS)
    made = client.create_lamb_grid(dataset, k=11, unclassified_below=0, months=[2], name="<b>February")
    expected = ctc.lamb_grid(MAPS, k=10, months=[2])
    xr.testing.assert_identical(client.lamb_grid(made), expected)
    assert (made["spec"]["k"], made["summary"]["days"]) == (10, 28)
    assert made["id"] in [one["id"] for one in client.list("lamb_grids")]

    MAPS.to_netcdf(maps := tmp_path / "msl.nc")
    command = [
        "lamb-grid",
        str(maps),
        "--out",
        str(tmp_path / "out"),
        "-k",
        "10",
        "--months",
        "2",
        "--no-maps",
    ]
    assert "10 Lamb types" in CliRunner().invoke(app, command, catch_exceptions=False).output
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "out/lamb_grid.nc"), expected)

    address = f"lamb_grids/{made['id']}"
    assert b"<!-- NW -->" in service.http.get(f"{address}/plots/frequency.svg", params={"type": "NW"}).content
    assert "no type `U`" in service.http.get(f"{address}/plots/frequency.png?type=U").json()["detail"]
    page = service.http.get(f"{service.url}/{address}").text
    assert "&lt;b&gt;February" in page and f"/v1/{address}/lamb_grid.nc" in page
    assert f'/{address}"' in service.http.get(service.url).text

    with pytest.raises(ServiceError, match=made["id"]):
        client.delete(dataset)
    client.delete(made)
    assert not list(service.data.glob(f"results/{made['id']}*"))


def test_a_box_that_is_too_small_fails_with_its_cause(service, client, dataset):
    with pytest.raises(ServiceError, match="No point can be typed") as refused:
        client.create_lamb_grid(dataset)
    failed = refused.value.resource
    assert "No point can be typed" in service.http.get(f"{service.url}/lamb_grids/{failed['id']}").text
    client.delete(failed)
