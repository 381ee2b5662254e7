import time

import pytest

from ctc_store.errors import Busy
from ctc_store.records import aliases
from ctc_store.records.desk import forecasts, skill
from tests.follower import Follower
from tests.ledger import dates, run
from tests.service import refusal
from tests.store.drafts import write

OTHER = 2, 1, 3, 2


def runs(ledger, reference, **query):
    found = ledger.get(f"classifications/{reference}/runs", **query)["items"]
    return [(one["start"][:10], one["days"][0]["type"], one.get("typed_by")) for one in found]


def test_a_move_that_renumbers_needs_force_and_as_of_follows_it(ledger):
    old, new = ledger.fit(), ledger.fit(OTHER)
    made = ledger.point("forced", old).json()["updated_at"]
    ledger.issue(old, "ens", run("2002-01-01T00:00", [[1]]))
    issued = ledger.get("classifications/forced/forecasts/latest")["arrived_at"]
    assert "`match`" in refusal(ledger.point("forced", new), 409, "renumbers_types")
    assert ledger.get("aliases/forced")["classification"] == old
    moved = ledger.point("forced", new, force=True).json()["updated_at"]
    assert ledger.point("forced", new).json()["updated_at"] == moved
    assert ledger.get("aliases/forced/history")["items"] == [
        {"classification": old, "arrived_at": made, "forced": False},
        {"classification": new, "arrived_at": moved, "forced": True},
    ]
    for as_of, id, type in (made, old, 1), (issued, old, 1), (moved, new, 2):
        day = ledger.http.get("classifications/forced/catalogue/2001-12-31", params={"as_of": as_of})
        assert (day.headers["ctc-classification"], day.json()["type"]) == (id, type)
    assert (runs(ledger, "forced"), runs(ledger, "forced", as_of=issued)) == ([], [("2002-01-01", 1, None)])

    follower = Follower("forced")
    follower.ask(ledger.http, limit=1)
    ledger.http.delete(f"classifications/{old}").raise_for_status()
    assert old in refusal(
        ledger.http.get(f"classifications/forced/catalogue?as_of={issued}"), 404, "not_found"
    )
    (told,) = follower.catch_up(ledger.http)
    assert (told["kind"], told["previous"], told["forced"]) == ("alias", old, True)
    follower.assert_in_step(ledger.http)


def test_a_fit_that_numbers_every_shared_day_alike_needs_no_force(ledger):
    ledger.point("alike", ledger.fit()).raise_for_status()
    ledger.point("alike", ledger.fit((3, 3, 1, 2, 3, 1))).raise_for_status()
    refusal(ledger.point("alike", ledger.fit((3, 1))), 409, "renumbers_types")


def test_runs_and_systems_follow_a_move_to_a_refit_and_back(ledger):
    old = ledger.fit()
    new = ledger.fit(OTHER, match=ledger.fit(OTHER, match=old, was=[1, 2, 3]), was=[1, 2, 3])
    ledger.point("back", old).raise_for_status()
    for _ in range(2):
        ledger.issue(old, "ens", *(run(f"2002-01-0{n}T00:00", [[1]]) for n in range(1, 5)))
    ledger.http.patch("classifications/back", json={"systems": ["ens", "det"]}).raise_for_status()
    ledger.issue(new, "ens", run("2002-01-04T00:00", [[2]]))
    ledger.point("back", new).raise_for_status()
    assert runs(ledger, "back") == [("2002-01-04", 2, None), *((f"2002-01-0{n}", 1, old) for n in (3, 2, 1))]
    assert ledger.get("classifications/back")["systems"] == ["ens", "det"]
    assert ledger.get("classifications/back/catalogue/2002-01-01")["typed_by"] == old

    ledger.issue(new, "ens", run("2002-01-03T00:00", [[3]]), run("2002-01-05T00:00", [[3]]))
    ledger.http.delete("classifications/back/runs/ens/2002-01-02T00:00").raise_for_status()
    ledger.point("back", old).raise_for_status()
    assert runs(ledger, "back") == [
        ("2002-01-05", 3, new),
        ("2002-01-04", 1, None),
        ("2002-01-03", 3, new),
        ("2002-01-01", 1, None),
    ]


def test_a_fresh_type_has_no_votes_and_no_regime_moves_only_by_force(ledger):
    old = ledger.fit()
    grown, shifted = (
        ledger.fit(match=old, was=[1, 2, 3, None], k=4),
        ledger.fit(match=old, was=[1, 2, None, None, 3], k=5),
    )
    ledger.issue(old, "ens", run("2002-01-01T00:00", [[3], [3], [3], [1]], indexed=2))
    for name in "grown", "shifted":
        ledger.point(name, old).raise_for_status()
    ledger.point("grown", grown).raise_for_status()
    day = ledger.get("classifications/grown/catalogue/2002-01-01")
    assert day["probabilities"] == {"1": 0.25, "2": 0, "3": 0.75, "4": 0}
    refusal(ledger.point("grown", old), 409, "renumbers_types")
    assert "type 3 becomes 5" in refusal(ledger.point("shifted", shifted), 409, "renumbers_types")
    ledger.point("shifted", shifted, force=True).raise_for_status()
    (day,) = ledger.get("classifications/shifted/forecasts/latest")["days"]
    assert (day["type"], list(day["member_types"].values())) == (5, [5, 5, 5, 1])
    assert day["probabilities"] == {"1": 0.25, "2": 0, "3": 0, "4": 0, "5": 0.75}


def test_a_type_that_found_no_partner_ends_only_by_force(ledger):
    old = ledger.fit()
    new = ledger.fit((1, 2, 4, 1), match=old, was=[1, 2, None, None], k=4, empty=[3])
    ledger.point("ending", old).raise_for_status()
    assert "type 3 ends" in refusal(ledger.point("ending", new), 409, "renumbers_types")
    ledger.point("ending", new, force=True).raise_for_status()


def test_what_was_on_its_way_at_a_move_follows_it(ledger):
    old = ledger.fit()
    new, posted_at = ledger.fit(match=old, was=[1, 2, 3]), time.time()
    ledger.publish(old, {"2002-01-01": 2})
    for id in old, new:
        ledger.point("overtaken", id).raise_for_status()
    ledger.issue(old, "ens", run("2002-01-02T00:00", [[1]]))
    ledger.publish(old, {"2002-01-02": 3})
    write(ledger.store, aliases.pass_on, old, time.time() + 1)
    assert runs(ledger, "overtaken") == []
    write(ledger.store, aliases.pass_on, old, posted_at)
    assert runs(ledger, "overtaken") == [("2002-01-02", 1, old)]
    days = ledger.get("classifications/overtaken/catalogue", start="2002-01-01")["days"]
    assert [(day["type"], day["flags"]) for day in days] == [(2, ["carried_over"]), (3, ["carried_over"])]
    with pytest.raises(Busy, match="Send it again"):
        write(ledger.store, aliases.hold, "overtaken", old)


def test_a_day_between_the_selected_dates_says_so(ledger):
    id = ledger.fit((1, None, 2), selection={"dates": ["2001-12-29", "2001-12-31"]})
    assert ledger.get(f"classifications/{id}/catalogue/2001-12-30")["reason"] == "date_not_selected"
    assert [day["type"] for day in ledger.get(f"classifications/{id}/catalogue")["days"]] == [1, 2]


def rename(ledger, id, names):
    for number, name in names:
        ledger.http.patch(f"classifications/{id}/types/{number}", json={"name": name}).raise_for_status()


def names(ledger, reference):
    return [one["name"] for one in ledger.get(f"classifications/{reference}/types")["types"]]


def test_the_later_name_of_each_type_follows_a_move(ledger):
    old = ledger.fit()
    new = ledger.fit(match=old, was=[1, 2, 3])
    ledger.point("named", old).raise_for_status()
    rename(ledger, old, [(1, "Zonal"), (2, "Early")])
    rename(ledger, new, [(2, "Ridge")])
    follower = Follower("named")
    ledger.point("named", new).raise_for_status()
    assert names(ledger, "named") == ["Zonal", "Ridge", "Type 3"]

    rename(ledger, new, [(1, "Spare"), (2, "Zonal"), (1, "Early")])
    ledger.point("named", old).raise_for_status()
    assert names(ledger, "named") == ["Early", "Zonal", "Type 3"]

    rename(ledger, old, [(1, "Block")])
    rename(ledger, new, [(3, "BLOCK")])
    ledger.point("named", new).raise_for_status()
    assert names(ledger, "named") == ["Early", "Zonal", "BLOCK"]
    follower.catch_up(ledger.http)
    follower.assert_in_step(ledger.http)


def test_a_carried_run_keeps_its_time_of_arrival(ledger):
    old = ledger.fit()
    ledger.issue(old, "ens", run("2002-01-01T00:00", [[1]]))
    came = ledger.get(f"classifications/{old}/forecasts/latest")["arrived_at"]
    table = ledger.http.get(f"classifications/{old}/runs.csv").text
    new = ledger.fit(match=old, was=[1, 2, 3])
    for id in old, new, ledger.fit(match=new, was=[1, 2, 3]):
        ledger.point("timed", id).raise_for_status()
    for path in "runs", "systems":
        assert [one["arrived_at"] for one in ledger.get(f"classifications/timed/{path}")["items"]] == [came]
    assert ledger.http.get("classifications/timed/runs.csv").text.replace(old, "") == table


def test_a_perfect_system_stays_perfect_though_refits_type_its_days_otherwise(ledger):
    def perfect(start, type):
        found = run(f"{start}T00:00", [[type]])
        found["days"][0]["climatology"] = {"1": 0.5, "2": 0.25, "3": 0.25}
        return found

    days, old = dates("2002-01-01", 33), ledger.fit()
    ledger.point("scored", old).raise_for_status()
    ledger.publish(old, dict.fromkeys(days[:31], 1))
    ledger.issue(old, "ens", *(perfect(day, 1) for day in days[:31]))
    new = ledger.fit(match=old, was=[1, 2, 3])
    ledger.point("scored", new).raise_for_status()
    ledger.publish(new, dict.fromkeys(days[:32], 2))
    ledger.issue(new, "ens", perfect(days[30], 2), perfect(days[31], 2))
    last = ledger.fit(match=new, was=[1, 2, 3])
    ledger.point("scored", last).raise_for_status()
    ledger.publish(last, dict.fromkeys(days[:32], 3))
    ledger.http.delete(f"classifications/{old}").raise_for_status()
    ledger.http.delete(f"classifications/scored/catalogue/{days[31]}").raise_for_status()
    (lead,) = ledger.get("classifications/scored/verification")["leads"]
    assert (lead["cases"], lead["brier"], lead["persistence_brier"]) == (31, 0, 0)

    issue = forecasts.Issue(classification=last, system="ens", runs=[perfect(days[32], 3)])
    write(ledger.store, forecasts.add, "forecast_last", issue, time.time())
    write(ledger.store, skill.calibrate_arrivals, "forecast_last", issue)
    assert ledger.get("classifications/scored/forecasts/latest")["days"][0]["calibration_weight"] == 1
