import hashlib
import socket

from tests.service import WARD, Service, refusal

SERVE = ["ctc", "serve", "--no-worker"]


def test_a_key_is_kept_hashed_and_once_revoked_opens_nothing_in_any_process(tmp_path, record):
    (tmp_path / "second").mkdir()
    with (
        Service(tmp_path, ["ctc", "serve"]) as first,
        Service(tmp_path / "second", SERVE, data_dir=first.data) as second,
    ):
        dataset = first.submit("datasets", files=[first.upload(record.read_bytes())])
        fitted = first.compute("classifications", dataset=dataset["id"], method=WARD)
        first.http.put("aliases/main", json={"classification": fitted["id"]}).raise_for_status()
        kept = "classifications/main/catalogue"

        secret = first.run(["ctc", "keys", "create", "a reader"]).stdout.strip()
        for api in first, second:
            assert api.http.get(kept, auth=("", secret)).status_code == 200
            refused = api.http.get(kept, headers={"If-None-Match": "*"})
            refusal(refused, 401, "key_required")
            assert "ctc-classification" not in refused.headers
        stored = b"".join(path.read_bytes() for path in first.data.glob("ctc.sqlite*"))
        assert secret.encode() not in stored
        assert hashlib.sha256(secret.encode()).hexdigest().encode() in stored

        id, scope, _, state, name = first.run(["ctc", "keys", "list"]).stdout.strip().split(maxsplit=4)
        assert (scope, state, name) == ("read", "active", "a reader")
        first.run(["ctc", "keys", "revoke", id]).check_returncode()
        for api in first, second:
            refusal(api.http.get(kept, auth=("", secret)), 401, "invalid_key")
            refusal(api.http.get(kept), 401, "key_required")


def test_revoking_an_unknown_key_fails_and_says_where_to_look(tmp_path):
    result = Service(tmp_path).run(["ctc", "keys", "revoke", "key_0"])
    assert result.returncode != 0
    assert "ctc keys list" in result.stderr


def test_without_a_key_the_server_refuses_any_address_but_loopback(tmp_path):
    # The port is held, so that even a broken guard would open nothing.
    with socket.create_server(("127.0.0.1", 0)) as held:
        result = Service(tmp_path, port=held.getsockname()[1]).run([*SERVE, "--host", "0.0.0.0"])
    assert result.returncode != 0
    assert "ctc keys create" in result.stderr
