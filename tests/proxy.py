"""A small reverse proxy on loopback. As nginx does, it takes its prefix off and rewrites `Host`."""

import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/weather/ctc"
_OF_ONE_HOP = "host", "transfer-encoding", "expect"


class _Forwarding(BaseHTTPRequestHandler):
    def forward(self):
        if not self.path.startswith(f"{PREFIX}/"):
            self.server.strays.append(self.path)
            return self.send_error(404)
        body = b"".join(self.pieces())
        headers = {name: value for name, value in self.headers.items() if name.lower() not in _OF_ONE_HOP}
        with closing(HTTPConnection("127.0.0.1", self.server.upstream)) as upstream:
            upstream.request(self.command, self.path.removeprefix(PREFIX), body, headers)
            answer = upstream.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in _OF_ONE_HOP:
                    self.send_header(name, value)
            self.end_headers()
            while piece := answer.read1():
                self.wfile.write(piece)
        return None

    def pieces(self):
        yield self.rfile.read(int(self.headers.get("Content-Length", 0)))
        size = self.headers.get("Transfer-Encoding") == "chunked"
        while size:
            size = int(self.rfile.readline(), 16)
            yield self.rfile.read(size + 2)[:size]

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = forward

    def log_message(self, *_):
        pass


@contextmanager
def proxying():
    """Set its `upstream` to a port. `strays` are the paths that were asked for outside the prefix."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Forwarding) as server:
        server.url, server.strays = f"http://127.0.0.1:{server.server_port}{PREFIX}", []
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()
