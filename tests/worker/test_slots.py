import sys

import pytest

from tests.servers import eventually, is_gone
from tests.service import ENDLESS, WARD

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finding a job's process needs /proc")


def test_a_job_outlives_a_crash_a_killed_worker_and_a_restart(service, endless, classification):
    catalogue = f"classifications/{classification['id']}/catalogue"
    before = service.get(catalogue)
    service.working_on(endless).kill()

    second = service.working_on(endless, attempt=2)
    second.parent().kill()
    eventually(lambda: is_gone(second))

    # One more loss would fail the job, so a fourth attempt shows that the restart handed it back.
    service.working_on(endless, attempt=3)
    everything = service.descendants()
    service.restart()
    eventually(lambda: all(map(is_gone, everything)))
    service.working_on(endless, attempt=4)
    assert [folder.suffix for folder in service.stored(endless)] == [".4"]
    assert service.get(catalogue) == before


def test_quick_jobs_pass_a_training_job_until_it_is_cancelled(service, endless, record):
    process = service.working_on(endless)
    imported = service.compute("datasets", paths=["*.nc"])
    assert imported["inputs"][0]["sha256"] == service.upload(record.read_bytes())
    assert service.get(f"jobs/{endless['job']}", wait=0.05)["status"] == "running"

    assert service.http.delete(f"jobs/{endless['job']}").json()["status"] == "dismissed"
    eventually(lambda: is_gone(process) and not service.stored(endless))
    assert service.get(f"classifications/{endless['id']}")["status"] == "dismissed"


@pytest.mark.only("embedded")
def test_a_process_serves_further_jobs_and_lets_go_of_their_data(service, record):
    dataset = service.compute("datasets", paths=[record.name])["id"]
    service.compute("classifications", dataset=dataset, method=WARD)
    before = service.descendants()
    # An idle process must not keep a deleted dataset's space in use.
    eventually(lambda: not service.holding(dataset))
    held = service.submit("classifications", dataset=dataset, method=ENDLESS)
    assert service.working_on(held) in before
    service.http.delete(f"classifications/{held['id']}").raise_for_status()
