import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import numpy as np
import pytest
import xarray as xr

from tests.operation import WEATHER, YEAR, dated, examples, fit, publish, upload
from tests.service import WARD, Service, refusal


def test_overlapping_pieces_published_at_once_and_out_of_order_give_the_right_history(service, shared):
    file = service.upload((path := shared / "data/daily/ncep_natlantic_slp_2001-2010.nc").read_bytes())
    id = service.compute(
        "classifications",
        dataset=service.submit("datasets", files=[file])["id"],
        method={"name": "kmeans", "k": 6, "restarts": 2},
        selection={"period": {"end": "2008-12-31"}},
        preprocessing={"area_weight": False},
    )["id"]
    catalogue = f"classifications/{id}/catalogue"
    trained = service.get(catalogue)["days"]
    with xr.open_dataset(path) as stored:
        (maps,) = (one.values.reshape(3652, -1).astype(float) for one in stored.values() if one.ndim >= 3)
    labels = np.array([day["type"] for day in trained])
    centroids = [maps[:2922][labels == n].mean(0) for n in range(1, 7)]
    expected = np.argmin([np.square(maps[2922:] - one).sum(1) for one in centroids], axis=0) + 1

    def piece(given):
        status, start, end = given
        spec = {"files": [file], "publish": status, "period": {"start": start, "end": end}}
        return service.compute(f"classifications/{id}/assignments", **spec)

    pieces = [
        ("provisional", "2010-03-01", "2010-12-31"),
        ("final", "2009-09-01", "2010-06-30"),
        ("provisional", "2009-01-01", "2010-04-30"),
        ("final", "2008-12-01", "2009-10-31"),
    ]
    with ThreadPoolExecutor(4) as threads:
        made = list(threads.map(piece, pieces))
    assert sum(one["published"]["added"] for one in made) == 730
    days = service.get(catalogue)["days"]
    assert days[:2922] == trained
    assert [day["type"] for day in days[2922:]] == expected.tolist()
    assert [day["status"] for day in days[2922:]] == ["final"] * 546 + ["provisional"] * 184

    known = {}
    for one in sorted(made, key=lambda one: datetime.fromisoformat(one["published"]["arrived_at"])):
        known |= {day["date"]: day["status"] for day in one["days"] if known.get(day["date"]) != "final"}
        then = service.get(catalogue, start="2009-01-01", as_of=one["published"]["arrived_at"])["days"]
        assert {day["date"]: day["status"] for day in then if day["type"]} == {
            date: status for date, status in known.items() if date >= "2009"
        }
        service.http.delete(f"assignments/{one['id']}").raise_for_status()
    assert service.get(catalogue)["days"] == days
    assert piece(pieces[1])["published"].items() >= {"added": 0, "replaced": 0, "kept": 303}.items()


def test_each_revision_of_a_day_stays_and_the_latest_has_its_age(service):
    id = fit(service)
    catalogue, rows = f"classifications/{id}/catalogue", examples(service, id)
    first = publish(service, id, dated(WEATHER[[rows[1]]], "2002-01-03"), "provisional")["published"]
    publish(service, id, dated(WEATHER[[rows[2]]], "2002-01-03"))
    revisions = service.get(f"{catalogue}/2002-01-03/revisions")["revisions"]
    assert [(one["type"], one["status"]) for one in revisions] == [(1, "provisional"), (2, "final")]
    assert service.get(f"{catalogue}/latest", as_of=first["arrived_at"])["type"] == 1
    assert service.get(f"{catalogue}/2002-01-02")["reason"] == "missing_data"
    latest = service.get(f"{catalogue}/latest", as_of="2100-01-03T23:00:00Z")
    assert (latest["type"], latest["age_days"]) == (2, (date(2100, 1, 3) - date(2002, 1, 3)).days)
    before = datetime.now(UTC).date()
    age = service.get(f"{catalogue}/latest")["age_days"]
    assert age in {(today - date(2002, 1, 3)).days for today in (before, datetime.now(UTC).date())}
    cla = service.http.get(catalogue, params={"format": "cla", "start": "2002-01-02"}).text
    assert cla == "2002  1  2    -1\n2002  1  3     2\n"
    assert service.get(catalogue, as_of="2000-01-01T00:00:00Z")["days"] == []
    refusal(service.http.get(f"{catalogue}/latest?as_of=2000-01-01T00:00:00Z"), 404, "not_found")
    refusal(service.http.get(f"{catalogue}/latest?as_of=2000-01-01T00:00:00"), 422, "invalid_request")


@pytest.mark.only("embedded")
def test_several_variables_are_fitted_evaluated_and_assigned_without_publishing(service):
    warmth = (WEATHER[::-1].values / 100 - 730) * xr.ones_like(WEATHER)
    warmth = warmth.rename("t2m").assign_attrs(units="K", standard_name="air_temperature")
    main, other = (
        service.submit("datasets", files=[upload(service, one)])["id"] for one in (WEATHER, warmth)
    )
    variables = {"dataset": main, "other_datasets": [other]}
    method, year = {"name": "kmeans", "k": 3, "restarts": 2}, {"period": {"end": YEAR.stop}}
    study = service.compute("studies", **variables, methods=[method], selection=year)
    made = service.compute("classifications", **variables, method=method, selection=year)
    assert len(made["provenance"]["inputs"]) == 2
    evaluation = service.compute("evaluations", classifications=[made["id"], *study["classifications"]])
    explained = [one["metrics"]["ev"] for one in evaluation["results"]]
    assert explained == pytest.approx([made["summary"]["ev"]] * 2, abs=1e-5)

    address = f"classifications/{made['id']}"
    assigned = service.compute(f"{address}/assignments", **variables, period={"start": "2001-12-01"})
    trained = service.get(f"{address}/catalogue", start="2001-12-01")["days"]
    assert (len(assigned["days"]), len(trained), assigned["published"]) == (86, 31, None)
    assert [day["type"] for day in assigned["days"][:31]] == [day["type"] for day in trained]
    rows = csv.DictReader(service.http.get(f"assignments/{assigned['id']}?format=csv").text.splitlines())
    assert [int(row["type"]) for row in rows] == [day["type"] for day in assigned["days"]]
    assert [one["id"] for one in service.get(f"{address}/assignments")["items"]] == [assigned["id"]]
    assert service.submit(f"{address}/assignments", 60, dataset=main)["error"]["code"] == "wrong_quantity"


@pytest.mark.only("embedded")
def test_a_period_chooses_days_and_changes_none_of_them(service):
    address = f"classifications/{fit(service, preprocessing={'sequence': 3})}/assignments"
    files = [upload(service, WEATHER)]
    for source in {"files": files}, {"dataset": service.submit("datasets", files=files)["id"]}:
        for spec in source, source | {"own_reference": {"start": "2001-01-01", "end": "2002-01-10"}}:
            whole = service.compute(address, **spec)["days"]
            part = service.compute(address, **spec, period={"start": "2002-01-01", "end": "2002-01-05"})
            assert part["days"] == whole[365:370]
            assert part["summary"]["assigned"]["days"] == 5
        beyond = service.submit(address, 60, **source, period={"start": "2002-03-01"})
        assert beyond["error"]["code"] == "empty_selection"


def test_only_a_long_unpublished_assignment_joins_the_training_queue(tmp_path):
    with Service(tmp_path, ["ctc", "serve", "--no-worker"], quick_bytes=5) as api:
        short, long = api.upload(b"short"), api.upload(b"much longer")
        dataset = api.submit("datasets", files=[long])["id"]
        id = api.submit("classifications", dataset=dataset, method=WARD)["id"]
        address = f"classifications/{id}/assignments"
        specs = (
            {"files": [short]},
            {"files": [long]},
            {"dataset": dataset},
            {"files": [long], "publish": "final"},
        )
        queues = [api.get(f"jobs/{api.submit(address, **spec)['job']}")["queue"] for spec in specs]
        assert queues == ["quick", "training", "training", "quick"]
        for spec in {}, {"files": [short], "dataset": dataset}, {"dataset": dataset, "units": "Pa"}:
            refusal(api.http.post(address, json=spec), 422, "invalid_request")
