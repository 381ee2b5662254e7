import csv
import time
from datetime import UTC, datetime
from itertools import permutations

import duckdb
import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.ledger import run
from tests.service import refusal

ENSEMBLE, SINGLE = [[1] * 10] * 3 + [[2] * 10], [[3] * 10]


def sources(ledger, id, **query):
    days = ledger.get(f"classifications/{id}/catalogue", start="2002-01-01", **query)["days"]
    return "".join(day.get("system", "-")[0] for day in days)


def prefer(ledger, id, systems):
    return ledger.http.patch(f"classifications/{id}", json={"systems": systems})


def test_the_current_system_with_the_most_members_leads_in_any_order_of_arrival(ledger):
    runs = ("ens", run("2002-01-01T00:00", ENSEMBLE)), ("det", run("2002-01-02T12:00", SINGLE))
    for order in permutations([*runs, ("mid", run("2002-01-01T00:00", SINGLE * 2))]):
        id = ledger.fit()
        for system, one in order:
            ledger.issue(id, system, one)
        assert sources(ledger, id) == "e" * 10 + "d"
        assert ledger.get(f"classifications/{id}/forecasts/latest")["system"] == "ens"
    ledger.issue(id, "det", run("2002-01-04T12:00", SINGLE))
    assert sources(ledger, id) == "eee" + "d" * 10
    assert ledger.get(f"classifications/{id}/forecasts/latest")["system"] == "det"


def test_the_list_of_systems_is_followed_and_has_a_past(ledger):
    id = ledger.fit()
    ledger.issue(id, "det", run("2002-01-01T00:00", [[3] * 4]))
    ledger.issue(id, "ens", run("2002-01-02T00:00", ENSEMBLE))
    before = ledger.get(f"classifications/{id}/forecasts/latest")["arrived_at"]
    assert prefer(ledger, id, ["det"]).json()["systems"] == ["det"]
    assert (sources(ledger, id), sources(ledger, id, as_of=before)) == ("dddd" + "e" * 7, "d" + "e" * 10)
    listed = ledger.get(f"classifications/{id}/systems")["items"]
    facts = [(one["system"], one["preferred"], one["listed"], one["members"]) for one in listed]
    assert facts == [("det", True, True, 1), ("ens", False, False, 4)]
    renamed = ledger.http.patch(f"classifications/{id}", json={"name": "Europe"}).json()
    assert (renamed["name"], renamed["systems"]) == ("Europe", ["det"])
    ledger.issue(id, "ens", run("2002-01-05T00:00", ENSEMBLE))
    assert ledger.get(f"classifications/{id}/forecasts/latest")["system"] == "ens"
    assert prefer(ledger, id, None).json()["systems"] is None
    assert sources(ledger, id) == "d" + "e" * 13


def test_a_day_in_a_runs_gap_comes_from_the_next_best(ledger):
    id, gapped = ledger.fit(), run("2002-01-01T00:00", ENSEMBLE)
    del gapped["days"][2]
    ledger.issue(id, "ens", gapped)
    ledger.issue(id, "det", run("2002-01-01T00:00", SINGLE))
    assert sources(ledger, id) == "eed" + "e" * 7
    assert [
        one["system"] for one in ledger.get(f"classifications/{id}/runs", valid="2002-01-03")["items"]
    ] == ["det"]


def test_a_misspelt_system_is_refused_wherever_it_is_given(ledger):
    id = ledger.fit()
    ledger.issue(id, "ecmwf", run("2002-01-01T00:00", SINGLE))
    for path in "catalogue", "catalogue/2001-12-31", "runs", "forecasts/latest", "verification":
        assert "are ecmwf" in refusal(
            ledger.http.get(f"classifications/{id}/{path}?system=ecmfw"), 404, "not_found"
        )
    assert "leaves out ecmwf" in refusal(prefer(ledger, id, ["ecmfw"]), 422, "unknown_system")
    refusal(prefer(ledger, id, ["ecmwf", "ecmwf"]), 422, "invalid_request")
    prefer(ledger, id, ["gefs", "ecmwf"]).raise_for_status()
    assert ledger.get(f"classifications/{id}/runs", system="gefs")["items"] == []
    with pytest.raises(Exception, match="'gfes' is none of them"):
        ledger.issue(id, "gfes", run("2002-01-01T00:00", SINGLE))


def test_a_tie_is_shown(ledger):
    id = ledger.fit()
    ledger.issue(id, "ens", run("2002-01-01T00:00", [[1, 2], [3, 2]]))
    for path in "forecasts/latest", "catalogue?start=2002-01-01":
        assert [
            day.get("tied") for day in ledger.http.get(f"classifications/{id}/{path}").json()["days"]
        ] == [
            [1, 3],
            None,
        ]
    header, *_, tied, _ = ledger.http.get(f"classifications/{id}/catalogue?format=csv").text.splitlines()
    assert (header.split(",")[-3:], tied.split(",")[-2]) == (["probability_3", "tied", "name"], "1;3")


def test_the_history_is_paged_and_narrowed(ledger):
    id = ledger.fit()
    address, starts = (
        f"classifications/{id}/runs",
        [f"2002-01-0{d}T{h}:00" for d in (1, 2, 3) for h in ("00", "12")],
    )
    for system in "a_1", "b":
        ledger.issue(id, system, *(run(start, [[1, 2]]) for start in starts))
    then = ledger.get(f"{address}/b/2002-01-01T00:00")
    for form in (
        "2002-01-01T00:00Z",
        "2002-01-01T00:00:00Z",
        "2002-01-01T00:00:00.000Z",
        "2002-01-01T00:00:00+00:00",
    ):
        assert ledger.get(f"{address}/b/{form}")["start"] == "2002-01-01T00:00:00Z"
    ledger.issue(id, "b", run(starts[1], [[3, 3]]))
    ledger.http.delete(f"{address}/b/{then['start']}").raise_for_status()

    def keys(**query):
        page = ledger.get(address, limit=3, **query)
        more = keys(**query | {"cursor": page["next"]}) if page["next"] else []
        return [(one["start"][:16], one["system"]) for one in page["items"]] + more

    every = sorted(((start, system) for start in starts for system in ("a_1", "b")), reverse=True)
    assert keys(as_of=then["arrived_at"]) == every
    assert keys() == [key for key in every if key != (starts[0], "b")]
    assert keys(system="b", start="2002-01-02T12:00:00Z", end="2002-01-03") == every[:6:2]
    assert keys(end="2002-01-01T00:00:00Z") == every[-1:]
    valid = ledger.get(address, valid="2002-01-02", system="b")["items"]
    assert [[(day["lead_days"], day["type"]) for day in one["days"]] for one in valid] == [
        [(0, 1)],
        [(0, 1)],
        [(1, 3)],
    ]
    refusal(ledger.http.get(f"{address}?start=2002-01-02&end=2002-01-01"), 422, "invalid_range")
    refusal(ledger.http.get(f"{address}?format=csv&limit=1"), 422, "invalid_request")


def test_files_have_a_row_for_each_member_and_day(ledger, tmp_path):
    id, votes = ledger.fit(regimes={"threshold": 1}), np.random.default_rng(0).integers(1, 4, (2, 5, 3))
    ledger.issue(id, "ens", *(run(f"2002-01-0{n + 1}T12:00", votes[n], indexed=2) for n in range(2)))
    ledger.http.patch(f"classifications/{id}/types/1", json={"name": "=1+1"}).raise_for_status()
    cells = [(n, d, m) for n in range(2) for d in range(3) for m in range(5)]
    expected = [
        (
            f"2002-01-0{n + 1}T12:00:00Z",
            f"2002-01-0{n + d + 1}",
            d,
            m,
            votes[n, m, d],
            round(2 + m / 100 + d / 1e4, 4),
        )
        for n, d, m in cells
    ]
    columns = "start", "date", "lead_days", "member", "type", "index_2"
    rows = list(csv.DictReader(ledger.http.get(f"classifications/{id}/runs?format=csv").text.splitlines()))
    assert [tuple(map(row.get, columns)) for row in rows] == [tuple(map(str, one)) for one in expected]
    assert ({row["name"] for row in rows}, list(rows[0])[-1]) == ({"'=1+1", "Type 2", "Type 3"}, "index_2")

    def parquet(query):
        (tmp_path / "runs.parquet").write_bytes(
            ledger.http.get(f"classifications/{id}/runs.parquet?{query}").content
        )
        return duckdb.read_parquet(str(tmp_path / "runs.parquet"))

    table = parquet("")
    assert table.columns == list(rows[0])
    assert list(map(str, table.types[:3])) == ["VARCHAR", "TIMESTAMP WITH TIME ZONE", "DATE"]
    found = table.select(f"epoch(start), {', '.join(columns[1:])}").fetchall()
    as_text = [(f"{datetime.fromtimestamp(at, UTC):%FT%TZ}", str(day), *rest) for at, day, *rest in found]
    assert as_text == expected
    assert parquet("start=2003-01-01").shape == (0, len(rows[0]))


def test_runs_and_metrics_show_ages(ledger):
    id = ledger.fit()
    ledger.issue(id, "ens", run("2002-01-01T12:00", ENSEMBLE))
    ledger.publish(id, {"2002-01-01": 1})
    ledger.point("aged", id).raise_for_status()
    hours = (datetime(2100, 1, 1, 5) - datetime(2002, 1, 1, 12)).total_seconds() / 3600
    for path in "runs", "systems", "forecasts/latest", "runs/ens/2002-01-01T12:00":
        found = ledger.get(f"classifications/{id}/{path}", as_of="2100-01-01T05:30:00Z")
        assert found.get("items", [found])[0]["age_hours"] == hours
    before, text = time.time(), ledger.http.get(ledger.http.base_url.join("/metrics")).text
    samples = (one for family in text_string_to_metric_families(text) for one in family.samples)
    ages = {one.name: one.value for one in samples if one.labels.get("alias") == "aged"}
    for name, hour in ("day", 0), ("run", 12):
        began = datetime(2002, 1, 1, hour, tzinfo=UTC).timestamp()
        assert before <= began + ages[f"ctc_newest_{name}_age_seconds"] + 1e-3 <= time.time() + 1e-3
