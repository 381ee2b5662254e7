import json
import logging
import sys

import pytest
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

import ctc_engine as ctc
from tests.engine.readers.files import assert_holds
from tests.remote.test_stores import refusal, small
from tests.web import Answer, Web


def test_a_private_bucket_is_signed_for_in_its_own_region(web, s3, monkeypatch, caplog):
    data, _ = small(web)
    data.to_netcdf(web.folder / "a b+c.nc")
    bucket = s3.publish(web.folder, "private")
    assert refusal(f"{bucket}/a.zarr").code == "access_denied"
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "reader")
    assert "PartialCredentials" in refusal(f"{bucket}/a.zarr").detail

    for name in "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN":
        monkeypatch.setenv(name, "s3cret")
    caplog.set_level(logging.DEBUG)
    for name in "a.zarr", "a b+c.nc":
        assert_holds(ctc.read(f"{bucket}/{name}"), data.msl / 100)
    assert "s3cret" not in caplog.text

    # Moto checks no signature, so this does, from what arrived.
    sent = s3.requests[-1].headers
    own = {name: text for name, text in sent.items() if name.startswith("x-amz")}
    request = AWSRequest("GET", f"{s3.url}/{bucket[5:]}/a%20b%2Bc.nc", own)
    request.context["timestamp"] = sent["x-amz-date"]
    auth = S3SigV4Auth(Credentials("reader", "s3cret", "s3cret"), "s3", "eu-west-2")
    signature = auth.signature(auth.string_to_sign(request, auth.canonical_request(request)), request)
    assert sent["authorization"].endswith(signature)


def test_a_public_bucket_is_read_in_spite_of_stale_credentials(web, monkeypatch):
    data, _ = small(web)
    monkeypatch.setenv("AWS_ENDPOINT_URL", web.url)
    for name in "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY":
        monkeypatch.setenv(name, "stale")
    web.meddle = lambda request, answer: (
        (answer.status == 404 or "authorization" in request.headers) and Answer(403)
    )
    assert_holds(ctc.read("s3://a.zarr/"), data.msl / 100)


def test_the_instance_metadata_server_is_asked_only_on_request(web, monkeypatch):
    web.meddle = lambda *_: Answer(403)
    with Web(web.folder) as metadata:
        monkeypatch.setenv("AWS_ENDPOINT_URL", web.url)
        monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", metadata.url)
        monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
        monkeypatch.delenv("AWS_EC2_METADATA_DISABLED")
        assert (refusal("s3://private/a.nc").code, metadata.asked()) == ("access_denied", [])
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "false")
        assert refusal("s3://private/a.nc").code == "access_denied"
        assert metadata.asked()


def test_a_bucket_follows_no_redirect(web, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", web.url)
    web.meddle = lambda *_: Answer(307, headers={"Location": "/other/a.nc"})
    assert "307" in refusal("s3://data/a.nc").detail
    assert not web.asked("other")


def test_google_is_given_a_token_only_once_it_has_refused(web, monkeypatch, tmp_path, caplog):
    from cryptography.hazmat.primitives import serialization as forms
    from cryptography.hazmat.primitives.asymmetric import rsa

    data, _ = small(web)
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", web.url.removeprefix("http://"))
    web.meddle = lambda request, _: request.headers.get("authorization") != "Bearer s3cret" and Answer(401)
    with monkeypatch.context() as patch:
        patch.delattr("google.auth.default")  # With no credentials named, it would search the network.
        assert refusal("gs://a.zarr/").code == "access_denied"

    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(path := tmp_path / "account.json"))
    path.write_text("s3cret")
    assert "cannot be used" in (detail := refusal("gs://a.zarr/").detail)
    caplog.set_level(logging.DEBUG)
    with Web(tmp_path) as tokens:
        granted = b'{"access_token": "s3cret", "expires_in": 3600}'
        tokens.meddle = lambda *_: Answer(200, granted, {"Connection": "close"})
        key = rsa.generate_private_key(65537, 2048)
        text = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption()).decode()
        account = {"type": "service_account", "client_email": "reader@example.org", "project_id": "test"}
        path.write_text(json.dumps(account | {"private_key": text, "token_uri": f"{tokens.url}/token"}))
        assert_holds(ctc.read("gs://a.zarr/"), data.msl / 100)
    assert tokens.asked() == ["/token"]
    assert "s3cret" not in caplog.text + detail


@pytest.mark.parametrize(("scheme", "module"), [("s3", "amazon"), ("gs", "google_cloud")])
def test_without_the_extra_a_bucket_says_what_to_install(monkeypatch, scheme, module):
    monkeypatch.delitem(sys.modules, f"ctc_engine.remote.{module}", raising=False)
    for library in "botocore.session", "google.auth":
        monkeypatch.setitem(sys.modules, library, None)
    assert "'.[remote]'" in refusal(f"{scheme}://data/a.zarr").detail
