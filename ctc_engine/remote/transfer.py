"""One object's bytes on their way to a file or a buffer, over as many answers as it takes."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

import httpx

from ctc_engine.errors import InputError

Span = tuple[int, int | None]
"""From a byte to before another, as a slice has them. A negative start counts from the end."""
Watcher = Callable[[int, int | None], None]
"""Is told the bytes so far and, if known, in all, before they are kept. It may raise to stop them."""


class Transfer:
    def __init__(self, out: BinaryIO, span: Span | None, watch: Watcher) -> None:
        self._out, self._span, self._watch = out, span, watch
        self._version = ""
        """The object's strong ETag, without which two answers' bytes are never joined."""

    @property
    def kept(self) -> int:
        """The bytes that the next attempt need not fetch again."""
        return self._out.tell() if self._version else 0

    def headers(self) -> dict[str, str]:
        if self._span:
            start, stop = self._span
            last = "" if stop is None else stop - 1
            return {"Range": f"bytes={start}" if start < 0 else f"bytes={start}-{last}"}
        return {"Range": f"bytes={self.kept}-", "If-Range": self._version} if self.kept else {}

    def receive(self, response: httpx.Response) -> Iterator[None]:
        """Keep a successful answer's body, yielding after each block."""
        is_encoded = response.headers.get("content-encoding", "identity") != "identity"
        tag = response.headers.get("etag", "")
        size: int | None
        if response.status_code == 206:
            size = self._continued(response, tag)
        elif self._span:
            raise InputError(
                "download_failed",
                "Its server does not send parts of a file, which shards need. Copy the store here.",
            )
        else:
            self._restart("" if is_encoded or tag.startswith("W/") else tag)
            length = response.headers.get("content-length")
            size = int(length) if length and not is_encoded else None
        self._watch(self._out.tell(), size)
        for block in response.iter_bytes():
            self._watch(self._out.tell() + len(block), size)
            self._out.write(block)
            yield
        if size not in (None, self._out.tell()):
            raise httpx.ReadError("The body is short.")

    def _continued(self, response: httpx.Response, tag: str) -> int:
        """The size that the output must reach, if this part is the one that was asked for."""
        given = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("content-range", ""))
        start, stop = self._span or (self.kept, None)
        if given and (self._span or tag == self._version):
            first, total = map(int, given.groups())
            if first == (start if start >= 0 else total + start):
                if not self._span:
                    return total
                self._restart("")
                return (total if stop is None else stop) - first
        self._restart("")
        raise httpx.ReadError("It is another part, or of another version.")

    def _restart(self, version: str) -> None:
        self._version = version
        self._out.seek(0)
        self._out.truncate()
