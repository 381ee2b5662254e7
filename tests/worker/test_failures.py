from prometheus_client import generate_latest

from ctc_api.metrics import JobMetrics
from ctc_engine.errors import InputError
from ctc_store.queueing import jobs
from ctc_worker.failures import explain
from ctc_worker.orders import Failure
from tests.store.drafts import claim, look, submit, write


def test_a_cause_that_quotes_broken_text_is_still_told_and_counted(store):
    id, attempt = submit(store), claim(store)
    sent = explain(InputError("unknown_units", "It has `a\0b\udce9`."), attempt.job).model_dump_json()
    failure = Failure.model_validate_json(sent)
    write(store, jobs.fail, attempt, failure.code, failure.detail)
    assert look(store, id).error["detail"] == "It has `a\ufffdb\ufffd`."
    with store.database.read() as connection:
        assert b'code="unknown_units"' in generate_latest(JobMetrics(connection))
