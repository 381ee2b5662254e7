"""A bucket of S3, or of a server like it, with the endpoint and credentials that the AWS tools would use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import botocore.session
import httpx
from botocore import UNSIGNED
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from ctc_engine.remote.refusals import unusable_credentials

# Left to itself, botocore may ask the instance metadata address for credentials or for its defaults.
_NO_LOOK_UPS = Config(signature_version=UNSIGNED, defaults_mode="legacy")


class Amazon:
    def __init__(self, http: httpx.Client, bucket: str) -> None:
        self._session = botocore.session.Session()
        with _explained():
            usual = self._session.get_config_variable("region") or "us-east-1"
        # Any region says where a bucket is, even in a refusal.
        answer = http.head(f"{self._endpoint(usual)}/{bucket}")
        if answer.is_server_error:
            answer.raise_for_status()
        self._region = answer.headers.get("x-amz-bucket-region", usual)
        self.url = f"{self._endpoint(self._region)}/{bucket}"

    def has_credentials(self) -> bool:
        with _explained():
            # Off EC2 that address answers only with a wait, so it is asked only by those who say so.
            if os.environ.get("AWS_EC2_METADATA_DISABLED", "").lower() != "false":
                self._session.get_component("credential_provider").remove("iam-role")
            return self._session.get_credentials() is not None

    def signature(self, url: str) -> dict[str, str]:
        request = AWSRequest("GET", url)
        with _explained():
            credentials = self._session.get_credentials().get_frozen_credentials()
            S3SigV4Auth(credentials, "s3", self._region).add_auth(request)
        return dict(request.headers)

    def _endpoint(self, region: str) -> str:
        with _explained():
            return self._session.create_client("s3", region, config=_NO_LOOK_UPS).meta.endpoint_url.rstrip(
                "/"
            )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError, ValueError, RuntimeError, OSError) as error:
        raise unusable_credentials("AWS", error) from None
