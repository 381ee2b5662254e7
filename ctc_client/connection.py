"""Requests to one server, repeated through an outage."""

import math
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Self

import httpx

from ctc_client import encoding
from ctc_client.errors import ServiceError

_HOLD = 30
"""Seconds for which one request waits on a job."""
_PAUSES = 1, 2, 4, 8, 15, 30
_PASSING = 429, 502, 503, 504
_deadline = ContextVar("deadline", default=math.inf)


class Connection:
    def __init__(
        self, url: str, key: str | None = None, *, timeout: float = 1800, use_proxy: bool = True
    ) -> None:
        self.url, self.timeout = url.rstrip("/"), timeout
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        base = f"{self.url}/v1"
        self._http = httpx.Client(base_url=base, headers=headers, timeout=4 * _HOLD, trust_env=use_proxy)

    def __repr__(self) -> str:
        return f"<ctc client of {self._http.base_url.copy_with(userinfo=b'')}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the open connections. Jobs go on."""
        self._http.close()

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Let all the calls in this block wait for so many seconds between them."""
        token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
        try:
            yield
        finally:
            _deadline.reset(token)

    def request(
        self,
        method: str,
        path: str,
        body: dict[str, Any] | Path | None = None,
        *,
        idempotency_key: str | None = None,
        **query: Any,
    ) -> Any:
        """Make any request, with the client's retries and errors, and give its JSON.

        `path` is under `/v1`, as in `request("GET", "methods")`. `body` is JSON, or a file to send.
        Other keywords are the query, less those that are None.
        """
        # The same bytes are kept once, so an upload is safe to repeat without a key.
        keyed = method.upper() == "POST" and not isinstance(body, Path)
        key = idempotency_key or (secrets.token_hex(16) if keyed else None)
        response = self._send(method, path, body, {"Idempotency-Key": key} if key else {}, query)
        if response.status_code == 204:
            return None
        if "json" not in response.headers.get("content-type", ""):
            raise _refusal(response)
        return response.json()

    def _content(self, path: str, **query: Any) -> bytes:
        return self._send("GET", path, None, {}, query).content

    def _hold(self) -> float:
        """For how long the next request may wait on a job."""
        return min(_HOLD, max(_deadline.get() - time.monotonic(), 0))

    def _send(
        self,
        method: str,
        path: str,
        body: dict[str, Any] | Path | None,
        headers: dict[str, str],
        query: dict[str, Any],
    ) -> httpx.Response:
        params = {name: value for name, value in query.items() if value is not None}
        text = encoding.body(body) if isinstance(body, dict) else None
        headers = headers | ({"Content-Type": "application/json"} if text else {})
        deadline = min(_deadline.get(), time.monotonic() + self.timeout)
        for pause in *_PAUSES, None:
            try:
                with body.open("rb") if isinstance(body, Path) else nullcontext(text) as content:
                    response = self._http.request(
                        method, path, params=params, content=content, headers=headers
                    )
            except httpx.TransportError as error:
                failure = ServiceError("unreachable", f"{self._http.base_url} did not answer: {error}")
                if isinstance(error, httpx.UnsupportedProtocol):
                    break
            else:
                if response.is_success:
                    return response
                failure = _refusal(response)
                if response.status_code not in _PASSING:
                    break
            if pause is None or time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
            if "wait" in params:
                params["wait"] = min(params["wait"], max(deadline - time.monotonic(), 0))
        raise failure


def _refusal(response: httpx.Response) -> ServiceError:
    if response.headers.get("content-type") != "application/problem+json":
        return ServiceError("not_ctc", f"{response.url} is no ctc server.", response.status_code)
    problem = response.json()
    return ServiceError(problem["code"], problem["detail"], response.status_code)
