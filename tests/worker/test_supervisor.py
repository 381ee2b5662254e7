import threading
from contextlib import closing

import pytest

from ctc_store.records import resources
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from ctc_worker import supervisor
from ctc_worker.job_process import JobProcess
from tests.store.drafts import claim, look, write


def attempt(folder, record, spec=None, **limit):
    """Read the record as one job. Return the dataset's row, and whether the process was kept."""
    settings = Settings(data_dir=folder, import_dir=record.parent, **limit)
    prepare(settings, migrate=True)
    with closing(Store(settings)) as store:
        draft = resources.Draft("dataset", None, {"paths": ["*.nc"], **(spec or {})}, {})
        id = write(store, resources.submit, "training", draft)
        process = JobProcess(settings)
        try:
            supervisor.supervise(store, claim(store), process, threading.Event())
            return look(store, id), process.is_alive()
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("limit", "code"),
    [({"job_seconds": 0.001}, "time_limit"), ({"job_memory_bytes": "1MiB"}, "memory_limit")],
)
def test_a_job_over_a_limit_is_killed_and_fails_at_once(tmp_path, record, limit, code):
    dataset, kept = attempt(tmp_path, record, **limit)
    assert (dataset.status, dataset.error["code"], kept) == ("failed", code, False)
    assert not list(tmp_path.glob("results/*"))


def test_a_process_is_not_kept_after_bad_input(tmp_path, record):
    dataset, kept = attempt(tmp_path, record, {"variable": "absent"})
    assert (dataset.status, kept) == ("failed", False)


def test_a_process_is_not_kept_if_it_holds_much_memory(tmp_path, record, monkeypatch):
    monkeypatch.setattr(supervisor, "_IDLE_BYTES", 2**20)
    dataset, kept = attempt(tmp_path, record)
    assert (dataset.status, kept) == ("successful", False)
