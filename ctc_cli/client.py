"""A client of a ctc server: upload, submit and wait."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from ctc_engine.errors import InputError

_PATIENCE = 30
"""Seconds for which one request waits on a job."""


class Client:
    """Outages are waited out until `seconds` have passed in all. Any other failure raises `InputError`."""

    def __init__(self, url: str, key: str | None, seconds: float, *, use_proxy: bool = True) -> None:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        base = f"{url.rstrip('/')}/v1"
        self._http = httpx.Client(base_url=base, headers=headers, timeout=4 * _PATIENCE, trust_env=use_proxy)
        self._deadline = time.monotonic() + seconds

    def get(self, path: str, **query: Any) -> dict[str, Any]:
        return self._answer(lambda: self._http.get(path, params=query))

    def put(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        return self._answer(lambda: self._http.put(path, json=body))

    def free(self, path: str) -> None:
        """Delete it, unless something else uses it or has deleted it."""
        try:
            self._answer(lambda: self._http.delete(path))
        except InputError as error:
            if error.code not in ("in_use", "not_found"):
                raise

    def upload(self, path: Path, holder: str | None = None) -> str:
        query = {"name": path.name} | ({"holder": holder} if holder else {})

        def send() -> httpx.Response:
            with path.open("rb") as content:
                return self._http.post("files", params=query, content=content)

        return self._answer(send)["id"]

    def compute(self, path: str, spec: dict[str, Any], key: str | None = None) -> dict[str, Any]:
        """Post, and give the resource once its job has succeeded. Under one key, posting again only waits."""
        headers = {"Idempotency-Key": key or secrets.token_hex(16)}

        def send() -> httpx.Response:
            wait = min(_PATIENCE, max(self._deadline - time.monotonic(), 0))
            return self._http.post(path, params={"wait": wait}, json=spec, headers=headers)

        while (resource := self._answer(send))["status"] in ("accepted", "running"):
            if time.monotonic() > self._deadline:
                raise InputError(
                    "timeout", f"{resource['id']} is still {resource['status']}. Raise --timeout."
                )
        if resource["status"] != "successful":
            cause = resource["error"]["detail"] if resource["error"] else "It was cancelled."
            raise InputError(resource["status"], f"{resource['id']} {resource['status']}: {cause}")
        return resource

    def _answer(self, send: Callable[[], httpx.Response]) -> dict[str, Any]:
        for pause in 1, 2, 4, 8, 15, 30, 0:
            try:
                response = send()
            except httpx.TransportError as error:
                failure = InputError("unreachable", f"{self._http.base_url} did not answer: {error}")
            else:
                if response.status_code == 204:
                    return {}
                if response.is_success and "json" in response.headers.get("content-type", ""):
                    return response.json()
                failure = _refusal(response)
                if response.status_code not in (429, 502, 503, 504):
                    break
            if time.monotonic() + pause > self._deadline:
                break
            time.sleep(pause)
        raise failure


def _refusal(response: httpx.Response) -> InputError:
    if response.headers.get("content-type") != "application/problem+json":
        return InputError("not_ctc", f"{response.status_code}: {response.url} is no ctc server.")
    problem = response.json()
    return InputError(problem["code"], f"{response.status_code}: {problem['detail']}")
