from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch

import pytest

from ctc_store.queueing import jobs
from ctc_store.records import resources, results
from ctc_store.records.days import catalogues, day_files
from tests.store.drafts import claim, finish, look, submit, write

DAY = dict(zip(catalogues.DAY_KEYS, ["2001-02-30", 2, "final", 1.5, 1, True, ["a", "b"], None], strict=True))
DAY["indices"] = {"flow": 12.5}


def test_rival_workers_claim_each_job_once(store):
    waiting = [look(store, submit(store)).job for _ in range(6)]
    with ThreadPoolExecutor(8) as threads:
        attempts = list(threads.map(lambda _: claim(store), range(16)))
    assert sorted(attempt.job for attempt in attempts if attempt) == sorted(waiting)


def test_a_queue_gives_only_its_own_jobs(store):
    quick = submit(store, queue="quick")
    assert claim(store, "training") is None
    assert claim(store, "quick").job == look(store, quick).job


def test_a_job_cannot_start_until_its_inputs_end(store):
    first = submit(store)
    second = submit(store, first)
    attempt = claim(store)
    assert claim(store) is None
    assert write(store, jobs.queues_with_work) == []
    finish(store, attempt, first)
    assert write(store, jobs.queues_with_work) == ["training"]
    assert claim(store).job == look(store, second).job


def test_a_retaken_job_ignores_every_write_of_its_old_attempt(store):
    id = submit(store)
    old = claim(store, lease=-1)
    write(store, jobs.expire_leases)
    new = claim(store)
    assert not write(store, jobs.heartbeat, old, 60, 0.5, "late")
    finish(store, old, id, by="old")
    write(store, jobs.fail, old, "late", "Too late.")
    write(store, jobs.hand_back, old)
    write(store, jobs.lose, old, "late")
    assert (look(store, id).status, look(store, id).result) == ("running", None)
    finish(store, new, id, by="new")
    assert look(store, id).result == {"by": "new"}
    assert fnmatch(look(store, id).location, f"results/{id}.*.2")


def test_a_heartbeat_renews_the_lease(store):
    id = submit(store)
    assert write(store, jobs.heartbeat, claim(store, lease=-1), 60, 0.5, "fitting")
    write(store, jobs.expire_leases)
    assert look(store, id).status == "running"


def test_three_lost_attempts_fail_the_job_but_handing_back_is_free(store):
    id = submit(store)
    for _ in range(4):
        write(store, jobs.hand_back, claim(store))
    for status in "accepted", "accepted", "failed":
        claim(store, lease=-1)
        write(store, jobs.expire_leases)
        assert look(store, id).status == status
    assert look(store, id).error["code"] == "job_lost"


def test_a_cancelled_job_takes_no_result(store):
    id = submit(store)
    attempt = claim(store)
    write(store, jobs.dismiss, attempt.job)
    finish(store, attempt, id, late=True)
    assert (look(store, id).status, look(store, id).result) == ("dismissed", None)


def test_results_arrive_whole_or_not_at_all(store, tmp_path):
    days = day_files.write([[DAY], [DAY]]).rename(tmp_path / "days")
    id = submit(store)
    attempt = claim(store)
    with pytest.raises(Exception, match=r"(?i)unique"):
        write(store, results.commit, attempt, {id: results.Result(fields={}, days=days)})
    assert look(store, id).status == "running"
    assert write(store, catalogues.get_days, id, "2001-01-01", "2002-01-01") == {}


def test_a_day_is_read_as_its_newest_revision(store):
    id = submit(store)
    write(store, catalogues.add_days, id, [catalogues.as_row(DAY)], 1)
    write(store, catalogues.add_days, id, [catalogues.as_row(DAY | {"type": 3, "flags": []})], 0)
    assert write(store, catalogues.get_days, id, DAY["date"], DAY["date"]) == {DAY["date"]: DAY}


def test_one_job_can_make_several_resources_that_use_each_other(store):
    part = resources.Draft("dataset", None, {}, {})
    whole = resources.Draft("classification", None, {}, {part.id: "dataset"})
    write(store, resources.submit, "training", whole, part)
    attempt = claim(store)
    assert {row.id for row in write(store, resources.made_by, attempt)} == {whole.id, part.id}
    finish(store, attempt, part.id)
    assert look(store, part.id).status == "successful"
    assert len(write(store, resources.remove, "classification", whole.id)) == 2
    assert write(store, resources.find, "dataset", part.id) is None
