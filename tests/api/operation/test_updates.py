import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ctc_store.records import editions
from ctc_store.records.days import catalogues
from tests.follower import Follower
from tests.ledger import dates, row, run
from tests.service import refusal


@pytest.mark.parametrize("seed", range(int(os.environ.get("CTC_TEST_FEED_SEEDS", 1))))
def test_a_follower_is_in_step_after_any_change(ledger, seed):
    chance, id, name = random.Random(seed), ledger.fit(), f"random-{seed}"
    ledger.point(name, id).raise_for_status()
    follower, days, http = Follower(name), dates("2001-12-15", 10) + dates("2002-01-01", 20), ledger.http
    published, issued = [days[12]], [("a", "2002-01-01T00:00"), ("b", "2002-01-01T00:00")]
    ledger.publish(id, {days[12]: 1})
    for system, start in issued:
        ledger.issue(id, system, run(start, [[1, 2]]))
    for step in range(40):
        match chance.choice(["day", "run", "run", "no day", "no run", "name", "systems", "move"]):
            case "day":
                published += (some := chance.sample(days, 2))
                ledger.publish(id, {day: chance.randint(1, 3) for day in some})
            case "run":
                issued.append((chance.choice("ab"), f"{chance.choice(days[10:16])}T00:00"))
                length = chance.randint(1, 12)
                votes = [chance.choices([1, 2, 3], k=length) for _ in range(chance.randint(1, 4))]
                ledger.issue(id, issued[-1][0], run(issued[-1][1], votes), replace=True)
            case "no day":
                http.delete(f"{follower.address}/catalogue/{chance.choice(published)}")
            case "no run":
                http.delete(f"{follower.address}/runs/{'/'.join(chance.choice(issued))}")
            case "name":
                http.patch(f"{follower.address}/types/2", json={"name": f"Name {step}"}).raise_for_status()
            case "systems":
                http.patch(follower.address, json={"systems": chance.choice([None, ["a", "b"], ["b", "a"]])})
            case "move":
                ledger.point(name, id := ledger.fit(match=id, was=[1, 2, 3])).raise_for_status()
        follower.catch_up(http, limit=2)
        follower.assert_in_step(http)
    late = Follower(name)
    late.listen(http, wait=0)
    assert [item["cursor"] for item in late.items] == [item["cursor"] for item in follower.items]
    assert len({item["cursor"] for item in late.items}) == len(late.items)
    late.assert_in_step(http)


def test_each_change_is_told_once_as_it_was_and_a_repeat_is_no_change(ledger):
    id = ledger.fit()
    follower, address = Follower(id), f"classifications/{id}"
    ledger.issue(id, "ens", run("2002-01-01T00:00", [[3, 3]]))
    ledger.publish(id, {"2002-01-01": 1}, "provisional")
    ledger.publish(id, {"2002-01-01": 2})
    for _ in range(2):
        for path in "catalogue/2002-01-01", "runs/ens/2002-01-01T00:00":
            ledger.http.delete(f"{address}/{path}").raise_for_status()
        ledger.http.patch(address, json={"systems": ["ens"]}).raise_for_status()
    told = [
        (item["kind"], [day["type"] for day in item["timeline"]]) for item in follower.catch_up(ledger.http)
    ]
    assert told == [
        ("fit", [1, 2, 3, 1]),
        ("run", [3, 3]),
        ("day", [1]),
        ("day", [2]),
        ("withdrawal", [3]),
        ("withdrawal", [None, None]),
        ("systems", []),
    ]
    assert (follower.items[1]["start"], follower.items[2]["date"]) == ("2002-01-01T00:00:00Z", "2002-01-01")
    assert ledger.get(f"{address}/updates", since="now") == {"items": [], "next": follower.since}
    stream = ledger.http.get(
        f"{address}/updates?since=now&wait=0.01", headers={"Accept": "text/event-stream"}
    )
    assert f"id: {follower.since}\n" in stream.text


def test_a_cursor_of_another_feed_or_of_the_future_is_refused(ledger):
    id, other = ledger.fit(), ledger.fit()
    own = ledger.get(f"classifications/{id}/updates")["next"]
    for path in "updates", "updates/events":
        refusal(ledger.http.get(f"classifications/{other}/{path}?since={own}"), 409, "unknown_cursor")
    ahead = own.replace(".1.", ".9999999999.")
    refusal(ledger.http.get(f"classifications/{id}/updates?since={ahead}"), 409, "unknown_cursor")
    refusal(ledger.http.get(f"classifications/{id}/updates?since=yesterday"), 422, "invalid_request")
    refusal(ledger.http.get("classifications/nothing/updates/events"), 404, "not_found")


def test_a_waiting_client_misses_nothing_behind_a_slow_commit(ledger):
    id = ledger.fit()
    follower, written = Follower(id), threading.Event()
    follower.catch_up(ledger.http)

    def rival():
        written.wait()
        ledger.publish(id, {"2002-01-02": 2})

    with ThreadPoolExecutor(2) as threads:
        second = threads.submit(rival)
        with ledger.store.database.write() as connection:
            catalogues.add_days(connection, id, [row("2002-01-01", 1)], editions.advance(connection, id), 0)
            written.set()
            assert follower.ask(ledger.http, wait=0.3) == []
            waiting = threads.submit(follower.ask, ledger.http, wait=3600)
        assert waiting.result()
        second.result()
    follower.catch_up(ledger.http)
    assert [item["date"] for item in follower.items[1:]] == ["2002-01-01", "2002-01-02"]
