"""Servers of files on loopback, which note each request and fail when told to."""

import re
import socket
import threading
import time
import warnings
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote

import httpx


class Request(NamedTuple):
    path: str
    query: str
    headers: dict


class Answer(NamedTuple):
    status: int
    body: bytes = b""
    headers: dict | None = None
    cut: int | None = None
    """Hang up after so many bytes of the body; or if negative, before any answer."""


class Web(ThreadingHTTPServer):
    """Serves a folder, or relays another server. `meddle(request, answer)` may give another answer."""

    request_queue_size = 64

    def __init__(self, folder=None, upstream=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.upstream = upstream and httpx.Client(base_url=upstream, trust_env=False)
        self.requests, self.meddle, self.latency = [], lambda request, answer: None, 0
        self.waiting, self.most_at_once = set(), 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up."""

    def asked(self, pattern=""):
        return [request.path for request in self.requests if re.search(pattern, request.path)]

    def answer(self, request):
        path = self.folder / request.path.lstrip("/")
        if path.is_dir():
            return Answer(200, b"<!DOCTYPE html><title>Index</title>")
        if not path.is_file():
            return Answer(404, b"<html>Not found</html>")
        body = path.read_bytes()
        tag = f'"{zlib.crc32(body)}"'
        if "range" not in request.headers or request.headers.get("if-range", tag) != tag:
            return Answer(200, body, {"ETag": tag})
        parts = []
        for span in request.headers["range"].removeprefix("bytes=").split(","):
            first, last = span.split("-")
            start = int(first) if first else len(body) - int(last)
            part = body[start : int(last) + 1 if first and last else None]
            parts.append((f"bytes {start}-{start + len(part) - 1}/{len(body)}", part))
        if len(parts) == 1:
            return Answer(206, parts[0][1], {"ETag": tag, "Content-Range": parts[0][0]})
        pieces = (
            f"--part\r\nContent-Range: {span}\r\n\r\n".encode() + part + b"\r\n" for span, part in parts
        )
        kind = {"Content-Type": "multipart/byteranges; boundary=part"}
        return Answer(206, b"".join(pieces) + b"--part--\r\n", kind)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web, (path, _, query) = self.server, self.path.partition("?")
        request = Request(unquote(path), query, {name.lower(): text for name, text in self.headers.items()})
        self.rfile.read(int(request.headers.get("content-length", 0)))
        web.requests.append(request)
        web.waiting.add(self)
        web.most_at_once = max(web.most_at_once, len(web.waiting))
        time.sleep(web.latency)
        web.waiting.remove(self)
        answer = self._relayed(request) if web.upstream else web.answer(request)
        answer = web.meddle(request, answer) or answer
        if (answer.cut or 0) >= 0:
            self.send_response(answer.status)
            own = {"Content-Length": len(answer.body), "Accept-Ranges": "bytes"}
            for name, text in (own | (answer.headers or {})).items():
                self.send_header(name, text)
            self.end_headers()
            self.wfile.write(answer.body[: answer.cut] if self.command != "HEAD" else b"")
        if answer.cut is not None:
            self.close_connection = True
            with suppress(OSError):
                self.connection.shutdown(socket.SHUT_RDWR)

    do_HEAD = do_POST = do_GET

    def _relayed(self, request):
        theirs = self.server.upstream.request(self.command, self.path, headers=request.headers)
        kept = "etag", "content-range", "x-amz-bucket-region"
        return Answer(
            theirs.status_code, theirs.content, {k: v for k, v in theirs.headers.items() if k in kept}
        )

    def log_message(self, *_):
        pass


def dropping(pattern):
    """A `meddle` under which each such object fails in three ways before it comes."""
    seen = []

    def meddle(request, answer):
        if not re.search(pattern, request.path) or answer.status >= 300:
            return None
        seen.append(key := (request.path, "if-range" in request.headers or request.headers.get("range")))
        faults = answer._replace(cut=-1), Answer(503), answer._replace(cut=len(answer.body) // 2)
        return dict(enumerate(faults, 1)).get(seen.count(key)) if key[1] is not True else None

    return meddle


def save_store(data, path, version=2, consolidated=True, **options):
    with warnings.catch_warnings(action="ignore"):  # That Zarr 3 has yet to specify consolidation.
        data.to_zarr(path, zarr_format=version, consolidated=consolidated, **options)


@contextmanager
def moto():
    """An S3 server's URL."""
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        yield "http://{}:{}".format(*server.get_host_and_port())
    finally:
        server.stop()
