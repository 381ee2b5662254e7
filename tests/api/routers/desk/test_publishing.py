"""What may not be published, and taking back what was."""

import numpy as np
import pytest

from tests.operation import WEATHER, dated, ensemble, fit, issue, publish, upload
from tests.servers import PATIENCE
from tests.service import WARD, refusal

TODAY = np.datetime64("today")


def failure(service, path, maps, **spec):
    failed = service.submit(path, PATIENCE, files=[upload(service, maps)], **spec)
    assert failed["status"] == "failed"
    return failed["error"]["code"]


def test_nothing_that_lies_in_the_future_is_published(service):
    id = fit(service)
    address = f"classifications/{id}"
    for first in "2072-01-01", TODAY:
        days = dated(WEATHER[:3], first)
        assert failure(service, f"{address}/assignments", days, publish="final") == "in_the_future"
    for start in "2072-01-01", TODAY + 2:
        assert failure(service, f"{address}/forecasts", ensemble(start, [[0, 1]])) == "in_the_future"
    assert service.get(f"{address}/catalogue")["days"][-1]["date"] == "2001-12-31"

    assert len(publish(service, id, dated(WEATHER[:2], "2072-01-01"), None)["days"]) == 2
    assert publish(service, id, dated(WEATHER[:1], TODAY))["published"]["added"] == 1
    assert issue(service, id, TODAY, [[0, 1, 2]])["runs"]


def test_a_training_day_in_the_future_does_not_hold_latest_against_a_feed(service):
    files = [upload(service, maps) for maps in (WEATHER[:60], dated(WEATHER[:1], "2072-12-25"))]
    id = service.compute(
        "classifications", dataset=service.submit("datasets", files=files)["id"], method=WARD
    )["id"]
    assert service.get(f"classifications/{id}/catalogue/latest")["date"] == "2072-12-25"
    publish(service, id, WEATHER[60:61])
    assert service.get(f"classifications/{id}/catalogue/latest")["date"] == "2001-03-02"


def test_a_withdrawn_day_leaves_latest_and_stays_in_the_past(service):
    id = fit(service)
    address = f"classifications/{id}/catalogue"
    publish(service, id, WEATHER[365:367])
    wrong = publish(service, id, dated(WEATHER[:1], "2020-01-01"))
    assert service.get(f"{address}/latest")["date"] == "2020-01-01"
    for date in "2020-01-01", "2020-01-01", "2002-01-01":
        assert service.http.delete(f"{address}/{date}").status_code == 204

    assert service.get(f"{address}/latest")["date"] == "2002-01-02"
    days = service.get(address, start="2002-01-01")["days"]
    assert [(day["status"], day["reason"]) for day in days] == [(None, "withdrawn"), ("final", None)]
    assert service.get(f"{address}/2020-01-01")["type"] is None
    assert service.get(f"{address}/latest", as_of=wrong["published"]["arrived_at"])["date"] == "2020-01-01"
    revisions = service.get(f"{address}/2020-01-01/revisions")["revisions"]
    assert [one["reason"] for one in revisions] == [None, "withdrawn"]
    refusal(service.http.delete(f"{address}/2001-06-01"), 409, "training_day")
    refusal(service.http.delete(f"{address}/2003-06-01"), 404, "not_found")
    assert publish(service, id, WEATHER[365:366], "provisional")["published"]["replaced"] == 1


def test_a_withdrawn_run_gives_way_to_the_one_before_and_stays_in_the_past(service):
    id = fit(service)
    address, wrong = f"classifications/{id}", f"classifications/{id}/runs/a/2002-01-02T00:00"
    for start in "2002-01-01", "2002-01-02", "2002-01-02":
        issue(service, id, start, [[0, 1, 2]], system="a")
    then = service.get(wrong)
    assert service.get(f"{address}/forecasts/latest") == then
    for ending in "", ":00Z":
        assert service.http.delete(wrong + ending).status_code == 204

    assert service.get(f"{address}/forecasts/latest")["start"] == "2002-01-01T00:00:00Z"
    assert service.get(f"{address}/catalogue")["days"][-1]["date"] == "2002-01-03"
    assert service.get(f"{address}/verification")["runs"] == 1
    refusal(service.http.get(wrong), 404, "not_found")
    refusal(service.http.delete(wrong.replace("/a/", "/b/")), 404, "not_found")
    assert service.get(f"{address}/forecasts/latest", as_of=then["arrived_at"]) == then
    issue(service, id, "2002-01-02", [[0]], system="a")
    assert len(service.get(wrong)["days"]) == 1


@pytest.mark.only("embedded")
@pytest.mark.parametrize("read_first", [False, True])
def test_only_a_forecasts_first_day_is_published_as_an_analysis(service, read_first):
    id, source = fit(service), {"files": [upload(service, ensemble("2002-01-01", [[0, 1, 2, 3]]))]}
    if read_first:
        source = {"dataset": service.compute("datasets", **source)["id"]}
    path = f"classifications/{id}/assignments"
    done = service.compute(path, publish="provisional", **source)
    assert "2002-01-02 to 2002-01-04" in done["summary"]["notes"][-1]
    issue(service, id, "2002-01-02", [[5, 6, 7]] * 2)
    days = service.get(f"classifications/{id}/catalogue", start="2002-01-01")["days"]
    assert [day["status"] for day in days] == ["provisional", "forecast", "forecast", "forecast"]
    later = service.submit(path, PATIENCE, publish="final", period={"start": "2002-01-02"}, **source)
    assert later["error"]["code"] == "not_an_analysis"
    assert len(service.compute(path, **source)["days"]) == 4


def test_part_of_a_run_replaces_the_whole_only_if_asked(service):
    id = fit(service)
    path, whole = f"classifications/{id}/forecasts", ensemble("2002-01-01", [[0, 1, 2]] * 2)
    issue(service, id, "2002-01-01", [[0, 1, 2]] * 2)
    for part in whole[:, :2], whole[:, 1:], whole[:1]:
        assert failure(service, path, part) == "incomplete_run"
    assert failure(service, path, whole[:, [0, 2]], system="other") == "missing_days"
    assert failure(service, path, whole, expected_days=4) == "missing_days"
    assert [day["members"] for day in service.get(f"{path}/latest")["days"]] == [2, 2, 2]
    issue(service, id, "2002-01-01", [[0, 1, 2, 3]] * 2, expected_days=4)
    issue(service, id, "2002-01-01", [[0]], replace=True)
    assert len(service.get(f"{path}/latest")["days"]) == 1


@pytest.mark.only("embedded")
def test_deleting_a_study_keeps_a_member_that_has_published_days(service):
    dataset = service.compute("datasets", files=[upload(service, WEATHER[:60])])["id"]
    study = service.compute("studies", dataset=dataset, methods=[WARD | {"k": [2, 3]}])
    used, unused = study["classifications"]
    done = publish(service, used, WEATHER[60:62])
    for path in f"assignments/{done['id']}", f"studies/{study['id']}":
        service.http.delete(path).raise_for_status()
    assert service.get(f"classifications/{used}/catalogue/latest")["date"] == "2001-03-03"
    refusal(service.http.get(f"classifications/{unused}"), 404, "not_found")


def test_a_ranges_ends_need_not_exist_in_the_calendar(service, classification):
    def ends(start, end):
        days = service.get(f"classifications/{classification['id']}/catalogue", start=start, end=end)["days"]
        return [day["date"] for day in days[:1] + days[-1:]]

    assert ends("2001-01-01", "2001-12-31") == ["2001-01-01", "2001-12-30"]
    assert ends("2001-01-31", "2001-02-31") == ["2001-02-01", "2001-02-30"]
    assert ends("2001-01-31", "2001-01-31") == []
