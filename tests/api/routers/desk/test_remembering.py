"""Days that depend on each other, published apart; and what a refit takes over."""

import numpy as np
import pytest

from tests.operation import WEATHER, YEAR, assert_same_days, ensemble, issue, publish, upload
from tests.servers import PATIENCE, eventually
from tests.service import WARD

LATER = WEATHER.sel(time=slice("2002-01-01", None))
REGIMES = {"preprocessing": {"low_pass": 4}, "regimes": {"threshold": 0.5, "min_days": 3}}
KINDS = {
    "sequence": {"preprocessing": {"sequence": 3}},
    "high_pass": {"preprocessing": {"high_pass": 5, "normalise": "map"}, "selection": {"coarsen": 2}},
    "band": {"preprocessing": {"low_pass": 3, "high_pass": 6, "normalise": "point", "detrend": "point"}},
    "regimes": {
        "preprocessing": {
            "anomaly": "seasonal",
            "low_pass": 4,
            "normalise": "seasonal",
            "detrend": "area_mean",
            "pca": 5,
        },
        "regimes": REGIMES["regimes"],
    },
}


@pytest.fixture(scope="module")
def years(service):
    earlier = WEATHER[:400].assign_coords(time=WEATHER.time[:400] - np.timedelta64(400, "D"))
    return service.compute(
        "datasets", files=[upload(service, maps) for maps in (earlier, WEATHER.sel(time=YEAR))]
    )["id"]


def fit(service, years, method=WARD, **spec):
    return service.compute("classifications", dataset=years, method=method, **spec)["id"]


def published(service, id):
    return service.get(f"classifications/{id}/catalogue", start="2002-01-01")["days"]


def settle(service):
    eventually(
        lambda: all(job["status"] not in ("accepted", "running") for job in service.get("jobs")["items"])
    )


@pytest.mark.parametrize("kind", KINDS)
def test_days_in_any_order_end_as_they_would_at_once(service, years, kind):
    """Some come wrong or provisional first, some twice, and none waits for another's job."""
    random, id = np.random.default_rng(list(KINDS).index(kind)), fit(service, years, **KINDS[kind])
    at_once = publish(service, id, LATER[:12], None)["days"]
    wrong = LATER[:12].copy(data=LATER[30:42].values)
    posts = [
        (day, wrong, status)
        for day, status in zip(random.choice(12, 4), ["final", "provisional"] * 2, strict=True)
    ]
    posts += [(day, LATER, "final") for day in [*random.permutation(12), random.integers(12)]]
    posts.append((random.integers(12), wrong, "provisional"))
    files = [upload(service, maps[[day]]) for day, maps, _ in posts]
    made = [
        service.submit(f"classifications/{id}/assignments", files=[file], publish=status)["id"]
        for file, (*_, status) in zip(files, posts, strict=True)
    ]
    assert {service.get(f"assignments/{one}", wait=PATIENCE)["status"] for one in made} == {"successful"}
    assert_same_days(published(service, id), at_once)
    assert all(day["type"] for day in at_once)


def test_a_day_is_provisional_until_its_window_is_full(service, years):
    id = fit(service, years, preprocessing={"low_pass": 3})
    revised = [publish(service, id, LATER[[day]])["published"]["revised"] for day in range(5)]
    assert revised == [0, 1, 2, 3, 3]
    days = published(service, id)
    assert [(day["status"], day["flags"]) for day in days] == [("final", [])] * 2 + [
        ("provisional", ["open_window"])
    ] * 3
    revisions = service.get(f"classifications/{id}/catalogue/2002-01-01/revisions")["revisions"]
    assert [one["status"] for one in revisions] == ["provisional"] * 3 + ["final"]


def test_days_outside_the_period_serve_it_and_are_not_published(service, years):
    id = fit(service, years, **KINDS["sequence"])
    publish(service, id, LATER[10:16], period={"start": "2002-01-13", "end": "2002-01-14"})
    publish(service, id, LATER[[14]])
    assert_same_days(published(service, id)[12:], publish(service, id, LATER[10:15], None)["days"][2:])
    assert not any(day["type"] for day in published(service, id)[:12])


def test_a_withdrawn_map_leaves_its_neighbours_and_does_not_come_back_as_one(service, years):
    id = fit(service, years, **REGIMES)
    without = publish(service, id, LATER[np.r_[0:6, 7:14]], None)["days"]
    publish(service, id, LATER[:14])
    assert service.http.delete(f"classifications/{id}/catalogue/2002-01-07").status_code == 204
    settle(service)
    assert_same_days([day for day in published(service, id) if day["type"]], without)
    publish(service, id, LATER[:14], period={"start": "2002-01-08"})
    assert_same_days([day for day in published(service, id) if day["type"]], without)


def test_members_continue_from_the_published_days(service, years):
    id = fit(service, years, **REGIMES)
    whole = publish(service, id, LATER[:20], None)["days"]
    publish(service, id, LATER[:12])
    run = ensemble("2002-01-13", [list(range(377, 385))])
    (issued,) = service.compute(f"classifications/{id}/forecasts", files=[upload(service, run)])["runs"]
    assert [day["type"] for day in issued["days"]] == [day["type"] for day in whole[12:]]
    assert issued["days"][0]["member_indices"]["1"]["0"] == pytest.approx(
        whole[12]["indices"]["1"], abs=0.0011
    )


def test_a_matched_refit_takes_the_names_and_retypes_the_published_days(service, years):
    old = fit(service, years)
    service.http.patch(f"classifications/{old}/types/1", json={"name": "West"}).raise_for_status()
    service.http.put("aliases/refitted", json={"classification": old}).raise_for_status()
    made = [publish(service, old, LATER[:10]), publish(service, old, LATER[10:12], "provisional")]
    new = fit(service, years, match="refitted", preprocessing={"low_pass": 3})
    assert service.get(f"classifications/{new}")["spec"]["match"] == old
    assert service.get(f"classifications/{new}/types")["types"][0]["name"] == "West"
    at_once = publish(
        service, fit(service, years, match=new, preprocessing={"low_pass": 3}), LATER[:12], None
    )["days"]
    assert [day["status"] for day in published(service, new)] == ["final"] * 7 + ["provisional"] * 5
    assert_same_days(published(service, new)[:7], at_once[:7])

    for path in "aliases/refitted", *(f"assignments/{one['id']}" for one in made), f"classifications/{old}":
        assert service.http.delete(path).status_code == 204
    assert len(published(service, new)) == 12


@pytest.mark.only("embedded")
def test_a_run_of_the_training_years_continues_from_their_record(service, years):
    id = fit(service, years, **REGIMES)
    (issued,) = issue(service, id, "2001-04-11", [range(100, 112)])["runs"]
    trained = service.get(f"classifications/{id}/catalogue/2001-04-11")
    first = issued["days"][0]
    assert (first["type"], first["flags"]) == (trained["type"], [])
    assert first["member_indices"]["1"]["0"] == pytest.approx(trained["indices"]["1"], abs=0.0011)
