"""An embedded server on a free loopback port, and jobs posted to it."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx


@contextmanager
def serving(import_dir: Path) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(Path(sys.executable).with_name("ctc")), "serve", "--port", str(port)]
    with TemporaryDirectory() as data:
        settings = {"CTC_DATA_DIR": data, "CTC_IMPORT_DIR": str(import_dir), "CTC_LOG_LEVEL": "WARNING"}
        server = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL)
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}/v1", timeout=700) as client:
                for _ in range(300):
                    with suppress(httpx.ConnectError):
                        client.get("/methods")
                        break
                    time.sleep(0.1)
                yield client
        finally:
            server.terminate()
            server.wait()


def job(client: httpx.Client, path: str, body: dict[str, Any]) -> dict[str, Any]:
    """Post, and wait for success."""
    found = client.post(path, params={"wait": 600}, json=body).raise_for_status().json()
    if found["status"] != "successful":
        raise RuntimeError(found["error"])
    return found
