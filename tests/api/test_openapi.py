"""A short run of schemathesis. `python -m tests.api.fuzzing.run` looks for longer."""

from tests.api.fuzzing.run import CHECKS, fuzz


def test_generated_requests_find_no_fault_and_no_breach_of_the_document(tmp_path):
    passed, statuses = fuzz(tmp_path, examples=2, phases="fuzzing", checks=(*CHECKS, "ignored_auth"))
    assert passed
    assert {200, 201, 202, 204, 404, 422} <= set(statuses)
