"""Retries and guards, against a scripted server in this process."""

import httpx
import pytest

from ctc_client import Client, ServiceError

ID = "dataset_0123456789abcdef"


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr("ctc_client.connection._PAUSES", (0, 0, 0))

    def make(*answers):
        waiting, seen = list(answers), []

        def answer(request):
            seen.append(request)
            if isinstance(found := waiting.pop(0), Exception):
                raise found
            return found

        client = Client("http://127.0.0.1", "secret", use_proxy=False)
        client._http._transport = httpx.MockTransport(answer)
        return client, seen

    return make


def problem(status, code):
    headers = {"content-type": "application/problem+json"}
    return httpx.Response(status, json={"code": code, "detail": "Why."}, headers=headers)


def job(status):
    return httpx.Response(202, json={"id": ID, "status": status})


def test_a_lost_answer_is_asked_for_again_in_full_and_under_the_same_key(scripted, tmp_path):
    (path := tmp_path / "a.nc").write_bytes(b"maps")
    lost, uploaded = httpx.ReadError("reset"), httpx.Response(201, json={"id": "file"})
    client, seen = scripted(
        lost, uploaded, lost, problem(429, "queue_full"), job("running"), job("successful")
    )
    assert client.create_dataset(path)["status"] == "successful"
    assert [request.content for request in seen[:2]] == [b"maps"] * 2
    assert len({request.headers["Idempotency-Key"] for request in seen[2:5]}) == 1
    assert (seen[5].method, seen[5].url.path) == ("GET", f"/v1/datasets/{ID}")
    assert {request.headers["Authorization"] for request in seen} == {"Bearer secret"}


@pytest.mark.parametrize(
    ("answers", "code"),
    [
        ([problem(401, "invalid_key")], "invalid_key"),
        ([problem(503, "database_unavailable")] * 4, "database_unavailable"),
        ([httpx.ConnectError("refused")] * 4, "unreachable"),
        ([httpx.Response(200, html="Welcome")], "not_ctc"),
    ],
)
def test_only_what_may_pass_is_tried_again(scripted, answers, code):
    client, seen = scripted(*answers)
    with pytest.raises(ServiceError) as caught:
        client.get(ID)
    assert (caught.value.code, len(seen)) == (code, len(answers))


@pytest.mark.parametrize("date", ["..", "", "../.."])
def test_a_bad_date_never_becomes_the_deletion_of_something_else(scripted, date):
    client, seen = scripted(httpx.Response(204))
    with pytest.raises(ServiceError, match="is no id"):
        client.withdraw_day("europe", date)
    assert not seen
