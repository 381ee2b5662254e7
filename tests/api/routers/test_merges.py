import pytest

from ctc_client import Client
from tests.operation import WEATHER, fit, publish
from tests.service import refusal

GROUPS = {"Zonal": [3, 1], "A": [2]}
"""Not in the order in which a database would sort them."""


def days_of(service, id):
    return service.get(f"classifications/{id}/catalogue")["days"]


def test_a_merge_has_the_published_days_and_outlives_its_parent(service):
    parent = fit(service, method={"name": "ward", "k": 4})
    publish(service, parent, WEATHER[365:380])
    service.http.patch(f"classifications/{parent}/types/4", json={"name": "Ridge"}).raise_for_status()
    path = f"classifications/{parent}/merges"
    refusal(service.http.post(path, json={"merge": {"A": [1, 5]}}), 422, "unknown_type")
    refusal(service.http.post(path, json={"merge": {"ridge": [1, 2]}}), 422, "name_taken")
    twice = {"content": '{"merge": {"A": [1, 2], "A": [3]}}', "headers": {"content-type": "application/json"}}
    refusal(service.http.post(path, **twice), 422, "invalid_request")
    with Client(service.url, use_proxy=False) as client:
        merged = client.merge(parent, GROUPS, name="Regimes")
    id, table = merged["id"], {3: 1, 1: 1, 2: 2, 4: 3}
    assert merged["name"] == "Regimes" and merged["summary"]["merge"] == [[1, 3], [2], [4]]
    assert [one["name"] for one in service.get(f"classifications/{id}/types")["types"]] == [*GROUPS, "Ridge"]

    for one in parent, id:
        publish(service, one, WEATHER[380:390])
    days = days_of(service, id)
    assert [day["type"] for day in days] == [table[day["type"]] for day in days_of(service, parent)]
    assert len(days) == 390 and all(day["distance"] and day["runner_up"] for day in days)
    evaluation = service.compute("evaluations", classifications=[id], stability={"every": 2})
    assert abs(evaluation["results"][0]["metrics"]["ev"] - merged["summary"]["ev"]) < 1e-5

    # Its parent is still being imported when this merge is posted.
    model = service.upload(service.http.get(f"classifications/{id}/model.nc").content)
    imported = service.submit("models", file=model)["id"]
    again = service.compute(f"classifications/{imported}/merges", merge={"Rest": ["Ridge", 2]})["id"]
    service.http.delete(f"classifications/{imported}").raise_for_status()
    publish(service, again, WEATHER[365:390])
    assert [day["type"] for day in days_of(service, again)] == [1 + (day["type"] == 1) for day in days]


@pytest.mark.only("deployed")
def test_merged_regimes_have_no_indices_and_say_so(service):
    parent = fit(service, regimes={"min_days": 3})
    id = service.compute(f"classifications/{parent}/merges", merge=GROUPS)["id"]
    refusal(service.http.get(f"classifications/{id}/life_cycles"), 422, "no_regimes")
    assert "index_" not in service.http.get(f"classifications/{id}/runs.csv").raise_for_status().text
    page = service.http.get(f"{service.url}/classifications/{id}/regimes").raise_for_status()
    assert "Merged groups have no regime indices" in page.text


@pytest.mark.only("deployed")
def test_an_alias_follows_the_same_groups_of_a_matched_refit(service):
    parent = fit(service)
    refit = fit(service, method={"name": "kmeans", "k": 4, "init": "ward"}, match=parent)
    old, new, other = (
        service.compute(f"classifications/{id}/merges", merge=groups)["id"]
        for id, groups in [(parent, GROUPS), (refit, GROUPS), (refit, {"Zonal": [3, 4], "A": [2]})]
    )
    service.http.put("aliases/groups", json={"classification": old}).raise_for_status()
    publish(service, "groups", WEATHER[365:370])
    refusal(service.http.put("aliases/groups", json={"classification": other}), 409, "renumbers_types")
    service.http.put("aliases/groups", json={"classification": new}).raise_for_status()
    assert len(days_of(service, "groups")) == 370
    service.http.delete("aliases/groups").raise_for_status()
