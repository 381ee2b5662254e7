import pytest

from tests.operation import WEATHER, fit, upload
from tests.service import refusal


def point(service, name, id, **more):
    return service.http.put(f"aliases/{name}", json={"classification": id, **more})


@pytest.mark.only("deployed")
def test_an_alias_stands_for_its_classification_until_it_is_moved(service):
    old, new = fit(service), fit(service, method={"name": "ward", "k": 3})
    assert point(service, "Europe-1", old).json()["classification"] == old
    assert service.get("classifications/Europe-1")["id"] == old
    assert service.get("classifications/Europe-1/catalogue/latest")["classification"] == old
    assert service.http.get("classifications/Europe-1/model.nc").headers["ctc-classification"] == old
    assert "the alias Europe-1" in refusal(service.http.delete(f"classifications/{old}"), 409, "in_use")
    assert service.compute("evaluations", classifications=["Europe-1"])["results"][0]["classification"] == old
    twice = service.http.post("evaluations", json={"classifications": ["Europe-1", old]})
    refusal(twice, 422, "invalid_request")

    spec = {"files": [upload(service, WEATHER[365:367])], "publish": "final"}
    retry = {"url": "classifications/Europe-1/assignments", "json": spec, "headers": {"Idempotency-Key": old}}
    posted = service.http.post(**retry).json()
    point(service, "Europe-1", new, force=True).raise_for_status()
    assert service.http.post(**retry, params={"wait": 60}).json()["id"] == posted["id"]
    assert service.get(f"classifications/{old}/catalogue/latest")["date"] == "2002-01-02"
    assert service.get("classifications/Europe-1/catalogue/latest")["date"] == "2001-12-31"

    assert point(service, "Europe-2", "Europe-1").json()["classification"] == new
    page = service.get("aliases", limit=1)
    assert service.get("aliases", limit=1, cursor=page["next"])["items"] == [service.get("aliases/Europe-1")]
    for name in "Europe-1", "Europe-2":
        service.http.delete(f"aliases/{name}").raise_for_status()
    refusal(service.http.get("classifications/Europe-1/types"), 404, "not_found")
    service.http.delete(f"classifications/{new}").raise_for_status()


@pytest.mark.only("embedded")
def test_an_alias_needs_a_finished_classification_and_a_name_unlike_an_id(service, classification, endless):
    refusal(point(service, "soon", endless["id"]), 409, "not_ready")
    refusal(point(service, "never", "classification_0"), 422, "unknown_input")
    refusal(point(service, endless["id"], classification["id"]), 422, "invalid_request")
