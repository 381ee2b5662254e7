"""The connections and threads of one reading, and the repeating of requests that fail."""

import random
import socket
import weakref
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Event, Lock
from typing import Any

import httpx

from ctc_engine.errors import InputError
from ctc_engine.remote import refusals, web
from ctc_engine.remote.buckets import Bucket
from ctc_engine.remote.quiet import quietly
from ctc_engine.remote.transfer import Transfer
from ctc_engine.specs.address import BUCKETS, Address

_AT_ONCE = 16
_PAUSES: tuple[float, ...] = 0.25, 0.5, 1, 2, 4, 8, 16
_PAUSES_AT_FIRST = 3
"""Before any server has answered, a failure is more likely a mistyped name."""
_TIMEOUT = httpx.Timeout(30, connect=10)


class Session:
    def __init__(self) -> None:
        hooks = {"request": [lambda request: request.extensions.update(trace=self._note_socket)]}
        self._http = httpx.Client(
            timeout=_TIMEOUT, headers={"Accept-Encoding": "identity"}, event_hooks=hooks
        )
        self._sockets: list[weakref.ref[socket.socket]] = []
        self.threads = ThreadPoolExecutor(_AT_ONCE, "ctc-remote")
        self._buckets: dict[str, Bucket] = {}
        self._lock, self._answered, self._closed = Lock(), Event(), Event()

    def close(self) -> None:
        """Requests under way end too. Closing a socket would not wake a thread that waits on it."""
        self._closed.set()
        self.threads.shutdown(wait=False, cancel_futures=True)
        for one in filter(None, (reference() for reference in self._sockets)):
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
        self._http.close()

    def _note_socket(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
            self._sockets.append(weakref.ref(info["return_value"].get_extra_info("socket")))
            if self._closed.is_set():
                raise CancelledError

    def copy(self, address: Address, transfer: Transfer) -> bool:
        """Whether the object is there. Only a 404 says that it is not, and any other failure raises."""
        failures = furthest = 0
        while True:
            try:
                with quietly():
                    return self._attempt(address, transfer)
            except (httpx.InvalidURL, UnicodeError):
                raise InputError("invalid_address", "It is no address that can be requested.") from None
            except httpx.HTTPError as error:
                # A long download that goes on gaining may be dropped any number of times.
                failures = 0 if transfer.kept > furthest else failures + 1
                furthest = max(furthest, transfer.kept)
                if failures > len(pauses := _PAUSES[: None if self._answered.is_set() else _PAUSES_AT_FIRST]):
                    raise refusals.of_failure(error, failures) from None
            if self._closed.wait(pauses[failures - 1] * random.uniform(0.5, 1) if failures else 0):
                raise CancelledError

    def _attempt(self, address: Address, transfer: Transfer) -> bool:
        with closing(self._send(address, transfer.headers())) as response:
            self._answered.set()
            if response.is_server_error or response.status_code in (408, 429):
                response.raise_for_status()
            if response.status_code == 404:
                return False
            if response.status_code not in (200, 206):
                raise refusals.of_status(response.status_code)
            for _ in transfer.receive(response):
                if self._closed.is_set():
                    raise CancelledError
            return True

    def _send(self, address: Address, headers: dict[str, str]) -> httpx.Response:
        if address.scheme not in BUCKETS:
            return web.send(self._http, address, headers)
        with self._lock:
            if address.origin not in self._buckets:
                self._buckets[address.origin] = Bucket(self._http, address)
        return self._buckets[address.origin].send(address, headers)
