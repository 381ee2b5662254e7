import csv

import pytest

from tests.service import MISSING_DAY, WARD, refusal

UNTYPED = {"type": None, "status": None, "distance": None, "runner_up": None, "outlier": None}
UNTYPED |= {"name": None, "flags": []}


@pytest.fixture
def catalogue(classification):
    return f"classifications/{classification['id']}/catalogue"


def test_the_list_holds_every_day_of_its_own_calendar(service, classification, catalogue):
    named = {"classification": classification["id"]}
    answer = service.get(catalogue)
    assert answer["calendar"] == "360_day"
    every_date = [f"{y}-{m:02}-{d:02}" for y in (2001, 2002) for m in range(1, 13) for d in range(1, 31)]
    assert [day["date"] for day in answer["days"]] == every_date
    untyped = [day for day in answer["days"] if day["type"] is None]
    assert untyped == [UNTYPED | {"date": MISSING_DAY, "reason": "missing_data"}]
    assert service.get(f"{catalogue}/2001-02-30") == answer["days"][59] | named
    assert service.get(f"{catalogue}/{MISSING_DAY}") == untyped[0] | named
    assert service.get(f"{catalogue}/latest") == answer["days"][-1] | named | {"age_days": None}


def test_a_range_includes_its_ends_and_may_pass_the_record(service, catalogue):
    days = service.get(catalogue, start="2002-12-30", end="2003-01-01")["days"]
    assert [(day["date"], day["reason"]) for day in days] == [
        ("2002-12-30", None),
        ("2003-01-01", "outside_record"),
    ]
    assert service.get(catalogue, start="2010-01-01")["days"] == []


def test_csv_holds_the_same_days(service, catalogue):
    response = service.http.get(catalogue, params={"format": "csv"})
    assert response.headers["content-type"].startswith("text/csv")
    rows, days = list(csv.DictReader(response.text.splitlines())), service.get(catalogue)["days"]
    assert list(rows[0]) == list(days[0])
    expected = [(day["date"], str(day["type"] or "")) for day in days]
    assert [(row["date"], row["type"]) for row in rows] == expected


def test_days_that_the_selection_leaves_out_are_not_listed(service, dataset):
    selection = {"months": [3, 4], "every": 3}
    made = service.compute("classifications", dataset=dataset["id"], method=WARD, selection=selection)
    catalogue = f"classifications/{made['id']}/catalogue"
    days = service.get(catalogue)["days"]
    assert (len(days), made["summary"]["days"]) == (40, 39)
    assert {day["date"]: day["reason"] for day in days if not day["type"]} == {MISSING_DAY: "missing_data"}
    assert service.get(f"{catalogue}/2001-07-01")["reason"] == "month_not_selected"
    assert service.get(f"{catalogue}/2001-03-02")["reason"] == "skipped_by_every"


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("/2001-01-31", "invalid_date"),
        ("/2001-12-31/revisions", "invalid_date"),
        ("/yesterday", "invalid_request"),
        ("?start=2002-01-01&end=2001-01-01", "invalid_range"),
        ("?start=0001-01-01&end=9999-01-01", "invalid_range"),
    ],
)
def test_impossible_dates_are_refused(service, catalogue, ending, code):
    refusal(service.http.get(catalogue + ending), 422, code)
