import threading
from contextlib import closing

import pytest

from ctc_store import resources
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from tests.store.drafts import claim, look, write
from worker.job_process import JobProcess
from worker.supervisor import supervise


@pytest.mark.parametrize(
    ("limit", "code"),
    [({"job_seconds": 0.001}, "time_limit"), ({"job_memory_bytes": "1MiB"}, "memory_limit")],
)
def test_a_job_over_a_limit_is_killed_and_fails_at_once(tmp_path, record, limit, code):
    settings = Settings(data_dir=tmp_path, import_dir=record.parent, **limit)
    prepare(settings, migrate=True)
    with closing(Store(settings)) as store:
        id = write(
            store, resources.submit, "training", resources.Draft("dataset", None, {"paths": ["*.nc"]}, {})
        )
        process = JobProcess(settings)
        supervise(store, claim(store), process, threading.Event())
        assert (look(store, id).status, look(store, id).error["code"]) == ("failed", code)
    assert not process.is_alive()
    assert not list(tmp_path.glob("results/*"))
