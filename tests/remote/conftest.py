import os
import socket
import tempfile

import boto3
import pytest

from ctc_engine.remote import session
from tests.servers import free_port
from tests.web import Web, moto


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No credentials, no proxy, and no endpoint or metadata address off loopback. Nothing is left behind."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "GOOGLE_", "GCE_", "CLOUDSDK_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    resolve = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host == "127.0.0.1"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    closed = f"http://127.0.0.1:{free_port()}"
    for name in "AWS_ENDPOINT_URL", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "STORAGE_EMULATOR_HOST":
        monkeypatch.setenv(name, closed)
    for name in "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG":
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setattr(session, "_PAUSES", (0.002,) * len(session._PAUSES))
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.glob("ctc-*"))


@pytest.fixture
def web(tmp_path):
    (folder := tmp_path / "www").mkdir()
    with Web(folder) as server:
        yield server


@pytest.fixture(scope="session")
def s3_server():
    with moto() as url:
        yield url


@pytest.fixture
def s3(s3_server, monkeypatch, isolated):
    """Moto, behind a relay that can drop connections. `publish` copies a folder to a new bucket."""
    keys = {"aws_access_key_id": "owner", "aws_secret_access_key": "owner"}
    owner = boto3.Session(**keys).client("s3", "eu-west-2", endpoint_url=s3_server)

    def publish(folder, acl="public-read"):
        bucket = f"data.{os.urandom(4).hex()}"
        owner.create_bucket(Bucket=bucket, CreateBucketConfiguration={"LocationConstraint": "eu-west-2"})
        for path in filter(os.path.isfile, folder.rglob("*")):
            owner.put_object(
                Bucket=bucket, Key=str(path.relative_to(folder)), Body=path.read_bytes(), ACL=acl
            )
        return f"s3://{bucket}"

    with Web(upstream=s3_server) as relay:
        relay.publish = publish
        monkeypatch.setenv("AWS_ENDPOINT_URL", relay.url)
        yield relay
