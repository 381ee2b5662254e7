"""A type's name goes wherever its number does, and follows a rename."""

import csv

import pytest
import xarray as xr
from sqlalchemy import create_engine, update

import ctc_engine as ctc
from ctc_store.db.tables import resources
from tests.operation import WEATHER, dated, examples, fit, issue, publish
from tests.service import refusal

NAME = "=Föhn"


def test_days_runs_and_composites_carry_the_present_name(service):
    id = fit(service)
    address, row = f"classifications/{id}", examples(service, id)[2]
    assignment = publish(service, id, dated(WEATHER[[row]], "2002-01-01"))
    forecast = issue(service, id, "2002-01-02", [[row]])
    composite = service.compute(f"{address}/composites", dataset=service.get(address)["spec"]["dataset"])
    assert assignment["days"][0]["name"] == forecast["runs"][0]["days"][0]["name"] == "Type 2"
    service.http.patch(f"{address}/types/2", json={"name": NAME}).raise_for_status()

    days = [
        *(service.get(f"{address}/catalogue/{date}") for date in ("2002-01-01", "2002-01-02", "latest")),
        *service.get(f"{address}/catalogue", start="2002-01-01")["days"],
        *service.get(f"{address}/catalogue/2002-01-01/revisions")["revisions"],
        *service.get(f"assignments/{assignment['id']}")["days"],
        *service.get(f"forecasts/{forecast['id']}")["runs"][0]["days"],
        *service.get(f"{address}/forecasts/latest")["days"],
    ]
    assert [day["name"] for day in days] == [NAME] * 9
    assert service.get(f"{address}/catalogue/2003-01-01")["name"] is None
    head, *_, last = csv.reader(service.http.get(f"{address}/catalogue?format=csv").text.splitlines())
    assert (head[-2:], last[-1]) == (["probability_4", "name"], f"'{NAME}")
    for path in address, f"composites/{composite['id']}":
        maps = xr.load_dataset(service.http.get(f"{path}/composites.nc").content, engine="netcdf4")
        assert maps["name"].values.tolist() == ["Type 1", NAME, "Type 3", "Type 4"]


def test_two_types_cannot_share_a_name(service):
    types = f"classifications/{fit(service)}/types"
    service.http.patch(f"{types}/1", json={"name": "Ridge"}).raise_for_status()
    refusal(service.http.patch(f"{types}/2", json={"name": "ridge"}), 422, "name_taken")
    assert [one["name"] for one in service.get(types)["types"]][:2] == ["Ridge", "Type 2"]
    fitted = ctc.fit(WEATHER[:40], "ward", k=2)
    with pytest.raises(ctc.InputError, match="name of its own"):
        fitted.renamed({1: "Type 2"})
    swapped = fitted.renamed({1: "Type 2", 2: "Type 1"})
    assert (swapped.catalogue["name"] == [f"Type {3 - number}" for number in swapped.catalogue["type"]]).all()


@pytest.mark.only("embedded")
def test_a_stored_spec_that_todays_requests_would_refuse_is_still_shown(service):
    id = fit(service)
    spec = service.get(f"classifications/{id}")["spec"] | {"once_a_field": 1}
    with create_engine(f"sqlite:///{service.data}/ctc.sqlite").begin() as connection:
        connection.execute(update(resources).where(resources.c.id == id).values(spec=spec))
    assert service.get("classifications")["items"][0]["spec"] == spec
    assert service.http.get(f"{service.url}/classifications/{id}").status_code == 200
