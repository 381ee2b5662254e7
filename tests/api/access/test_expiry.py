"""Nothing that a key has opened outlasts it."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from ctc_store.db.tables import Now, api_keys
from ctc_store.records import keys
from tests.desk import bearer
from tests.servers import PATIENCE, eventually
from tests.service import ENDLESS, refusal

pytestmark = pytest.mark.xdist_group("desk")


def expire(connection, id):
    connection.execute(update(api_keys).where(api_keys.c.id == id).values(expires_at=Now() + 1.5))


@pytest.mark.parametrize(("end", "code"), [(expire, "expired_key"), (keys.revoke, "invalid_key")])
def test_waits_streams_and_uploads_end_with_their_key(desk, end, code):
    id, secret = desk.new_key("write", seconds=3600)
    held = {"headers": bearer(secret), "params": {"wait": 3600}}
    spec = {"dataset": desk.ids["DATASET_ID"], "method": ENDLESS, "name": code}
    with (
        ThreadPoolExecutor() as pool,
        socket.create_connection(("127.0.0.1", desk.proxy.upstream), PATIENCE) as slow,
    ):
        head = f"POST /v1/files HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {secret}\r\n"
        slow.sendall(f"{head}Content-Length: 2\r\n\r\na".encode())
        posting = pool.submit(desk.http.post, "classifications", json=spec, **held)
        (made,) = eventually(
            lambda: [one for one in desk.get("classifications")["items"] if one["name"] == code]
        )
        try:
            waiting = pool.submit(desk.http.get, f"classifications/{made['id']}", **held)
            with desk.http.stream("GET", f"jobs/{made['job']}/events", headers=bearer(secret)) as stream:
                desk.change(end, id)
                assert made["id"] in stream.read().decode()
            refusal(waiting.result(), 401, code)
            # It was accepted, so its client must learn of it.
            assert (posting.result().status_code, posting.result().json()["id"]) == (202, made["id"])
            assert desk.get(f"jobs/{made['job']}")["ended_at"] is None
        finally:
            desk.http.delete(f"classifications/{made['id']}")
        slow.sendall(b"b")
        assert slow.recv(12) == b"HTTP/1.1 401"
    refusal(desk.http.get("files", headers=bearer(secret)), 401, code)
    assert list(desk.data.glob("uploads/*.unfinished")) == []
    assert '"ERROR"' not in desk.log.read_text()
