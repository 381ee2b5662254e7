import time

import pytest

from ctc_store.errors import Busy
from ctc_store.records import aliases
from tests.follower import Follower
from tests.ledger import run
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
        ledger.fit(match=old, was=[1, 2, None, None], k=4),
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
