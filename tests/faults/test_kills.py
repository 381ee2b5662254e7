import signal
from contextlib import contextmanager

import pytest

from tests.faults.cluster import ENDLESS_ON_A_YEAR
from tests.faults.soak import soak
from tests.servers import eventually, is_gone
from tests.service import WARD, refusal

SLOW = {"name": "som", "rows": 4, "cols": 4, "epochs": 200, "restarts": 200}
"""A second or more, so that `held` finds its process between two looks."""


@contextmanager
def frozen(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def catalogue(cluster, resource):
    assert cluster.get(f"classifications/{resource['id']}", wait=60)["status"] == "successful"
    return cluster.get(f"classifications/{resource['id']}/catalogue")["days"]


def attempts(cluster, resource):
    return cluster.get(f"jobs/{resource['job']}")["attempts"]


@contextmanager
def held(cluster, dataset):
    """A fit whose process stands still until the block ends, and that process."""
    eventually(lambda: not cluster.holding(dataset))
    fit = cluster.submit("classifications", dataset=dataset, method=SLOW)
    (process,) = eventually(lambda: cluster.holding(dataset))
    with frozen(process):
        yield fit, process


@pytest.fixture(scope="module")
def undisturbed(cluster, year):
    return catalogue(cluster, cluster.submit("classifications", dataset=year, method=SLOW))


def test_a_frozen_worker_that_wakes_changes_nothing(cluster, year, undisturbed):
    with held(cluster, year) as (fit, process):
        slot = process.parent()
        if cluster.postgres:
            slot.suspend()
        else:
            with cluster.sqlite_locked():  # Frozen in a write, it would hold up everyone.
                slot.suspend()
    try:
        assert catalogue(cluster, fit) == undisturbed
        job, folders = cluster.get(f"jobs/{fit['job']}"), list(cluster.data.glob(f"results/{fit['id']}.*.2"))
    finally:
        slot.resume()
    cluster.printed(rf'"(Computed|Stopped|Failed: .*)", "job": "{fit["job"]}", "attempt": 1')
    eventually(lambda: cluster.stored(fit) == folders)
    assert (job["attempts"], len(folders)) == (2, 1)
    assert cluster.get(f"jobs/{fit['job']}") == job
    assert catalogue(cluster, fit) == undisturbed


@pytest.mark.only("deployed")
def test_a_database_outage_answers_503_and_costs_no_work(cluster, year, undisturbed):
    with held(cluster, year) as (fit, _):
        cluster.postgres.kill()
    try:
        for response in (
            cluster.http.get(f"classifications/{fit['id']}/catalogue"),
            cluster.http.get(f"jobs/{fit['job']}"),
            cluster.http.post("classifications", json={"dataset": year, "method": WARD}),
            cluster.http.get(f"{cluster.url}/readyz"),
        ):
            refusal(response, 503, "database_unavailable")
            assert int(response.headers["retry-after"]) > 0
        cluster.printed(rf'"Waiting for the database.*"job": "{fit["job"]}"')
    finally:
        cluster.postgres.start()
    assert catalogue(cluster, fit) == undisturbed
    assert attempts(cluster, fit) == 1


@pytest.mark.only("deployed")
def test_a_job_that_keeps_crashing_fails_and_names_the_signal(cluster, year):
    eventually(lambda: not cluster.holding(year))
    fit = cluster.submit("classifications", dataset=year, method=ENDLESS_ON_A_YEAR)
    for attempt in 1, 2, 3:
        process = cluster.working_on(fit, attempt)
        process.send_signal(signal.SIGSEGV)
        eventually(lambda process=process: is_gone(process))
    error = cluster.get(f"jobs/{fit['job']}", wait=60)["error"]
    assert error["code"] == "job_lost"
    assert "Segmentation fault" in error["detail"]


def test_no_job_is_lost_doubled_or_read_in_part_through_random_kills(cluster):
    kills = len(cluster.victims)
    soak(cluster, jobs=2 * kills, kills=kills, seed=0)
