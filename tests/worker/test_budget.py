import threading

import pytest

from ctc_store.queueing import jobs
from ctc_worker.budget import Budget, OverBudget
from ctc_worker.supervisor import supervise
from tests.operation import WEATHER, dated, ensemble, examples, fit, publish, upload
from tests.servers import PATIENCE, eventually
from tests.service import ENDLESS, Service
from tests.store.drafts import claim, look, submit, write

QUICK_DAYS = 150


@pytest.fixture(scope="module")
def thrifty(tmp_path_factory):
    """A service on whose quick queue a job may read `QUICK_DAYS` of the weather."""
    settings = {"quick_bytes": 4 * WEATHER[:QUICK_DAYS].size, "max_field_bytes": 10**8}
    with Service(tmp_path_factory.mktemp("thrifty"), ["ctc", "serve"], **settings) as service:
        yield service


def job_of(service, resource):
    job = service.get(f"jobs/{resource['job']}")
    return job["queue"], job["status"], job["attempts"], job["error"]


def test_a_small_file_that_is_costly_to_read_moves_with_what_is_made_of_it(thrifty):
    id, files = fit(thrifty), [upload(thrifty, WEATHER[:5])]
    assert job_of(thrifty, thrifty.compute("datasets", files=files)) == ("quick", "successful", 1, None)
    fine = thrifty.submit("datasets", files=files, resolution=0.5)
    composite = thrifty.compute(f"classifications/{id}/composites", dataset=fine["id"])
    assert job_of(thrifty, fine) == job_of(thrifty, composite) == ("training", "successful", 1, None)
    assert len(thrifty.stored(fine)) == 1


@pytest.mark.parametrize(
    ("spec", "queue"),
    [
        ({"resolution": 0.01, "region": {"south": -50, "north": 50, "west": -50, "east": 50}}, "quick"),
        ({"resolution": 0.03}, "training"),
    ],
)
def test_a_job_past_a_limit_fails_where_it_is_unless_finding_that_out_is_costly(thrifty, spec, queue):
    """The first has too many points. The second's field proves too large once its grid is planned."""
    refused = thrifty.submit("datasets", PATIENCE, files=[upload(thrifty, WEATHER[:20])], **spec)
    assert (job_of(thrifty, refused)[0], refused["error"]["code"]) == (queue, "limit_exceeded")


def test_a_push_passes_moved_jobs_which_then_cannot_replace_its_day(thrifty):
    id = fit(thrifty)
    address, rows = f"classifications/{id}", examples(thrifty, id)
    endless = thrifty.submit(
        "classifications", dataset=thrifty.get(address)["spec"]["dataset"], method=ENDLESS | {"rows": 15}
    )
    backlog = upload(thrifty, dated(WEATHER[[rows[1]] * (QUICK_DAYS + 1)], "2002-01-01"))
    earlier = thrifty.submit(f"{address}/assignments", files=[backlog], publish="final")
    run = upload(thrifty, ensemble("2002-06-01", [range(QUICK_DAYS)] * 2))
    large = thrifty.submit(f"{address}/forecasts", files=[run])

    pushed = publish(thrifty, id, dated(WEATHER[[rows[2]]], "2002-01-01"))
    assert job_of(thrifty, pushed)[0] == "quick"
    assert job_of(thrifty, earlier) == job_of(thrifty, large) == ("training", "accepted", 0, None)

    thrifty.http.delete(f"jobs/{endless['job']}").raise_for_status()
    eventually(lambda: job_of(thrifty, large) == ("training", "successful", 1, None))
    assert thrifty.get(f"assignments/{earlier['id']}")["published"]["added"] == QUICK_DAYS
    days = thrifty.get(f"{address}/catalogue", start="2002-01-01", end="2002-01-02")["days"]
    assert [day["type"] for day in days] == [2, 1]


def test_the_readings_of_one_job_count_together():
    budget = Budget(quick_bytes=100)
    budget.charge(240, 60)
    with pytest.raises(OverBudget):
        budget.charge(400, 1)
    with pytest.raises(OverBudget):
        Budget(quick_bytes=100).charge(1, 1, records=501)
    Budget(quick_bytes=None).charge(10**15, 10**15)


class Slow:
    """A job's process that never ends. `meanwhile` happens at its fifth silence."""

    def __init__(self, meanwhile):
        self.meanwhile, self.silences, self.killed = meanwhile, 0, False

    def send(self, order):
        pass

    def receive(self, timeout):
        threading.Event().wait(timeout)
        self.silences += 1
        if self.silences == 5:
            self.meanwhile()

    def memory(self):
        return 0

    def kill(self):
        self.killed = True


def test_a_slow_quick_job_moves_only_once_another_waits_for_it(store):
    store.settings = store.settings.model_copy(update={"quick_seconds": 0.01, "lease_seconds": 3})
    slow, waiting = submit(store, queue="quick"), []
    process, first = Slow(lambda: waiting.append(submit(store, queue="quick"))), claim(store, "quick")
    supervise(store, first, process, threading.Event())
    assert process.killed
    assert claim(store, "quick").job == look(store, waiting[0]).job
    assert claim(store, "training").job == look(store, slow).job
    write(store, jobs.move_to_training, first)  # The first attempt has lapsed.
    job = write(store, jobs.get, first.job)
    assert (job.status, job.moves, job.losses) == ("running", 1, 0)
