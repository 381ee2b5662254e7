"""One request to a bucket. It is anonymous until refused, so public data never waits for credentials."""

from threading import Lock
from typing import Protocol

import httpx

from ctc_engine.errors import InputError
from ctc_engine.remote.refusals import DENIED
from ctc_engine.specs.address import Address


class Cloud(Protocol):
    """What a cloud's own library knows of one bucket."""

    url: str

    def has_credentials(self) -> bool: ...

    def signature(self, url: str) -> dict[str, str]:
        """The headers that authorise a GET."""


class Bucket:
    def __init__(self, http: httpx.Client, address: Address) -> None:
        self._http, self._cloud = http, _cloud(http, address)
        self._is_private, self._lock = False, Lock()

    def send(self, address: Address, headers: dict[str, str]) -> httpx.Response:
        """The answer, with its body unread. No redirect is followed."""
        url = self._cloud.url + address.target
        if not self._is_private:
            response = self._get(url, headers)
            with self._lock:
                if response.status_code not in DENIED or not self._cloud.has_credentials():
                    return response
            response.close()
        with self._lock:
            signature = self._cloud.signature(url)
        response = self._get(url, headers | signature)
        # A public bucket that cannot be listed denies what it lacks, so a refusal alone proves nothing.
        self._is_private |= response.is_success
        return response

    def _get(self, url: str, headers: dict[str, str]) -> httpx.Response:
        return self._http.send(self._http.build_request("GET", url, headers=headers), stream=True)


def _cloud(http: httpx.Client, address: Address) -> Cloud:
    try:
        if address.scheme == "s3":
            from ctc_engine.remote.amazon import Amazon

            return Amazon(http, address.host)
        from ctc_engine.remote.google_cloud import GoogleCloud

        return GoogleCloud(address.host)
    except ImportError as error:
        raise InputError(
            "invalid_address",
            "It is in a bucket. Install ctc with its `remote` extra: `pip install '.[remote]'`.",
        ) from error
