"""Keys, hosts and origins, on servers that listen only on loopback."""

import socket
from contextlib import closing

import pytest

from ctc_api.app import create_app
from ctc_store.records import keys
from ctc_store.settings import Settings
from ctc_store.store import Store
from ctc_worker import drawing
from tests.operation import documented
from tests.servers import PATIENCE, eventually
from tests.service import Service, refusal, serving

SERVE = ["ctc", "serve", "--no-worker"]


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def change_keys(service, change, *arguments):
    with closing(Store(Settings(data_dir=service.data))) as store, store.database.write() as connection:
        return change(connection, *arguments)


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("locked"), SERVE) as service:
        service.keys = {
            scope: change_keys(service, keys.create, scope, scope)[1] for scope in ("read", "write")
        }
        eventually(lambda: service.http.get("files").status_code == 401)
        yield service


pytestmark = pytest.mark.xdist_group("locked")


@pytest.mark.parametrize(
    "path", ["/", "/docs", "/openapi.json", "/metrics", "/v1/jobs", "/v1/classifications/a/catalogue", "/no"]
)
def test_all_but_the_probes_ask_for_a_key_as_a_browser_understands(locked, path):
    response = locked.http.get(locked.url + path)
    assert "Bearer" in refusal(response, 401, "key_required")
    assert response.headers["www-authenticate"] == 'Basic realm="ctc"'


@pytest.mark.parametrize("probe", ["/healthz", "/readyz"])
def test_probes_need_no_key(locked, probe):
    assert locked.http.get(locked.url + probe).status_code == 200


@pytest.mark.parametrize(
    "given", [b"Bearer", b"Bearer x", b"Bearer \xff", b"Basic", b"Basic =a", b"Basic /w=="]
)
def test_a_wrong_or_malformed_key_is_refused(locked, given):
    assert locked.http.get("files", headers={"Authorization": given}).status_code == 401


def test_a_read_key_reads_and_a_write_key_does_both(locked):
    for secret in locked.keys.values():
        assert locked.http.get("files", headers=bearer(secret)).status_code == 200
        assert locked.http.get("files", auth=("anyone", secret)).status_code == 200
    for method in "POST", "PUT", "PATCH", "DELETE":
        response = locked.http.request(method, "files", headers=bearer(locked.keys["read"]))
        refusal(response, 403, "read_only_key")
    assert locked.http.post("files", content=b"a", headers=bearer(locked.keys["write"])).status_code == 201
    assert not any(secret in locked.log.read_text() for secret in locked.keys.values())


def test_the_cron_recipe_sends_its_key(locked):
    (locked.folder / "push.sh").write_text(documented("forecasting.md", "With curl alone"))
    for key, cause in ("", "key_required"), (locked.keys["write"], "no classification 'absent'"):
        settings = f"CTC_URL={locked.url}", f"CTC_API_KEY={key}"
        assert cause in locked.run(["env", *settings, "sh", "push.sh", "absent", "final", "push.sh"]).stderr


@pytest.mark.parametrize("path", ["files", "datasets"])
def test_the_refusal_does_not_wait_for_the_body(locked, path):
    with socket.create_connection(("127.0.0.1", locked.http.base_url.port), PATIENCE) as client:
        client.sendall(f"POST /v1/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n".encode())
        assert client.recv(12) == b"HTTP/1.1 401"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write_with_a_browsers_password_or_without_keys(locked, idle, headers):
    for service in locked, idle:
        response = service.http.post("files", content=b"b", headers=headers, auth=("", locked.keys["write"]))
        refusal(response, 403, "foreign_origin")


def test_our_own_pages_may_write_and_any_site_may_link_to_them(locked):
    key = bearer(locked.keys["write"])
    for own in {"Origin": locked.url}, {"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}:
        assert locked.http.post("files", content=b"a", headers=key | own).status_code == 201
    assert locked.http.get("files", headers=key | {"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_only_a_key_opens_the_service_under_other_names(locked, idle):
    for host in "other.example", "127.0.0.1.example:80", "localhost.example", "a@localhost", "[":
        refusal(idle.http.get("files", headers={"Host": host}), 403, "foreign_host")
    for host in "localhost", "LOCALHOST:80", "127.0.0.1:80", "[::1]:80":
        assert idle.http.get("files", headers={"Host": host}).status_code == 200
    assert locked.http.get("files", headers=bearer(locked.keys["read"]) | {"Host": "ctc.example"}).is_success


@pytest.mark.parametrize(("loopback", "public"), [(False, None), (True, "https://ctc.example")])
def test_an_app_that_others_may_reach_is_shut_even_without_keys(idle, loopback, public):
    with serving(
        create_app(Settings(data_dir=idle.data, public_url=public), drawing, loopback=loopback)
    ) as client:
        refusal(client.get("files"), 401, "key_required")


@pytest.mark.parametrize(
    "header",
    [
        "Forwarded",
        "X-Forwarded-For",
        "X-Forwarded-Host",
        "X-Forwarded-Proto",
        "X-Real-IP",
        "Via",
        "CF-Connecting-IP",
    ],
)
def test_a_forwarded_request_needs_a_key(idle, locked, header):
    forwarded = {header: "127.0.0.1"}
    assert "ctc keys create" in refusal(idle.http.get("files", headers=forwarded), 403, "forwarded_request")
    assert idle.http.get(f"{idle.url}/readyz", headers=forwarded).status_code == 200
    assert locked.http.get("files", headers=forwarded | bearer(locked.keys["read"])).status_code == 200


def test_so_does_one_as_nginx_forwards_it_by_default(idle):
    host, port = idle.url.removeprefix("http://").split(":")
    with socket.create_connection((host, port), PATIENCE) as connection:
        connection.sendall(
            f"GET /v1/files HTTP/1.0\r\nHost: {host}:{port}\r\nConnection: close\r\n\r\n".encode()
        )
        assert connection.recv(1024).split()[1] == b"403"
