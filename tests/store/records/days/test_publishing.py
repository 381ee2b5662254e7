import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ctc_engine.specs.classification import TypeInfo
from ctc_store.records.days import catalogues, publishing
from ctc_store.records.desk import forecasts
from tests.store.drafts import submit, write

DATE = "2001-02-30"


def day(type, status, date=DATE, distance=1.5):
    facts = [date, type, status, distance, None, False, [], None if type else "too_little_area"]
    return dict(zip(catalogues.DAY_KEYS, facts, strict=True))


def holding(store, *days):
    id = submit(store)
    write(store, catalogues.add_days, id, map(catalogues.as_row, days))
    return id


def publish(store, id, *days, posted_at=0):
    return write(store, publishing.publish, id, holding(store, *days), posted_at)


def test_a_day_gives_way_only_to_a_different_one_that_is_as_good(store):
    id = holding(store)
    steps = [
        (day(None, None), "added"),
        (day(1, "provisional"), "replaced"),
        (day(None, None), "kept"),
        (day(2, "provisional"), "replaced"),
        (day(2, "final"), "replaced"),
        (day(2, "final", distance=1.5001), "kept"),
        (day(3, "provisional"), "kept"),
        (day(None, None), "kept"),
        (day(4, "final"), "replaced"),
    ]
    for offered, outcome in steps:
        assert getattr(publish(store, id, offered), outcome) == 1, offered
    revisions = write(store, catalogues.get_revisions, id, DATE, None)
    assert [one["type"] for one in revisions] == [None, 1, 2, 2, 4]


def test_a_slow_job_cannot_undo_a_later_post_that_changed_nothing(store):
    id = holding(store)
    for type, posted_at in (1, 1), (1, 4), (1, 2), (2, 3):
        publish(store, id, day(type, "final"), posted_at=posted_at)
    assert [one["type"] for one in write(store, catalogues.get_revisions, id, DATE, None)] == [1]
    assert publish(store, id, day(2, "final"), posted_at=5).replaced == 1


@pytest.mark.parametrize("status", ["final", "provisional"])
def test_a_training_day_never_changes(store, status):
    id = holding(store, day(1, status))
    assert publish(store, id, day(2, "final")).kept == 1
    assert write(store, catalogues.get_days, id) == {DATE: day(1, status)}


def test_a_slow_job_cannot_bring_back_a_day_that_was_withdrawn_after_its_post(store):
    id = holding(store)
    publish(store, id, day(1, "final"), posted_at=1)
    write(store, publishing.withdraw, id, DATE)
    assert publish(store, id, day(2, "final"), posted_at=2).refused == 1
    assert publish(store, id, day(3, "provisional"), posted_at=time.time() + 1).replaced == 1


@pytest.mark.parametrize(("replace", "days"), [(False, 3), (True, 1)])
def test_part_of_a_run_displaces_the_whole_only_if_asked_whichever_job_ends_first(store, replace, days):
    def add(name, length, posted_at, replace=False):
        facts = {"type": 1, "members": 1, "probabilities": {}, "member_types": {}, "climatology": None}
        facts |= {"outliers": 0, "flags": []}
        own = [facts | {"date": f"2001-01-0{lead + 1}", "lead_days": lead} for lead in range(length)]
        runs = [{"start": "2001-01-01T00:00", "days": own}]
        issue = forecasts.Issue(classification=id, system="a", runs=runs, replace=replace)
        write(store, forecasts.add, name, issue, posted_at)

    id = holding(store)
    write(store, catalogues.add_types, id, [TypeInfo(type=1, name="W", days=1, frequency=1, character=None)])
    add("part", 1, 1.7e9 + 2, replace)
    add("whole", 3, 1.7e9 + 1)
    assert len(write(store, lambda connection: forecasts.InForce(connection, id).newest()).days) == days


def test_rival_commits_leave_the_final_days_that_were_posted_last(store):
    id, dates = holding(store), [f"2001-03-{number:02}" for number in range(1, 31)]

    def offer(number):
        status = "final" if number % 2 else "provisional"
        return publish(store, id, *(day(number, status, date) for date in dates), posted_at=number)

    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(offer, [8, 3, 7, 2, 5, 6, 1, 4]))
    assert sum(one.added for one in outcomes) == 30
    assert list(write(store, catalogues.get_days, id).values()) == [day(7, "final", date) for date in dates]
