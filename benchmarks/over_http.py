"""The same work over HTTP, on an idle embedded server, and in Python."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import product
from benchmarks.measure import alone, table, timed
from benchmarks.record import Record
from benchmarks.server import job, serving


def run(small: Record, large: Record) -> None:
    header = ["Record", "Work", "Python", "HTTP", "More"]
    table("Seconds, from the POST to its answer.", header, _rows(small, large))


def _rows(small: Record, large: Record) -> Iterator[tuple[object, ...]]:
    with serving(small.root.resolve()) as client:

        def dataset(record: Record) -> str:
            return job(client, "/datasets", {"paths": [str(Path(record.folder.name, "files/*.nc"))]})["id"]

        def over_http(path: str, body: dict[str, Any]) -> float:
            time.sleep(4)  # Until the service is idle.
            return timed(partial(job, client, path, body))[1]

        body = {"dataset": dataset(small), "preprocessing": {"area_weight": False}}
        job(client, "/classifications", body | {"method": {"name": "ward", "k": 2}})
        for name, (method, *_) in product.METHODS.items():
            (_, ours), _ = alone(product.fit, small, [method])
            took = over_http("/classifications", body | {"method": method})
            yield small, name, ours, took, f"{took - ours:.2f} s"

        spec = {"preset": "method_comparison"}
        (_, ours), _ = alone(product.study, large, spec)
        took = over_http("/studies", spec | {"dataset": dataset(large)})
        yield large, "`method_comparison`", ours, took, f"{took / ours - 1:.0%}"
