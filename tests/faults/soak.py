"""Jobs on synthetic weather, run once in peace and once through random kills, must give the same.

python -m tests.faults.soak --jobs 200 --kills 50
"""

import argparse
import json
import os
import secrets
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import httpx
import numpy as np

from tests.faults.cluster import running
from tests.operation import WEATHER, YEAR, assert_same_days, dated, upload
from tests.servers import eventually
from tests.service import WARD

_BLOCK_DAYS = 5
_KINDS = 5
_REGIMES = {"preprocessing": {"low_pass": 6, "sequence": 2}, "regimes": {"min_days": 3}}


class Run:
    """Fits, readings, and assignments that each publish days of their own.

    Some go to a plain catalogue. Others bring a day each, in no order, to one with a filter and life cycles.
    """

    def __init__(self, service, jobs):
        self.service, self.ids = service, {}
        year = upload(service, WEATHER.sel(time=YEAR))
        dataset = service.compute("datasets", files=[year])["id"]
        base = service.compute("classifications", dataset=dataset, method=WARD)
        self.base = f"classifications/{base['id']}"
        filtered = service.compute("classifications", dataset=dataset, method=WARD, **_REGIMES)
        self.filtered = f"classifications/{filtered['id']}"
        self.following = dated(WEATHER[np.arange(jobs // _KINDS) % 400], "2002-01-01")
        shuffled = np.random.default_rng(jobs).permutation(len(self.following))

        def request(number):
            if number % _KINDS == 4:
                day = self.following[shuffled[[number // _KINDS]]]
                return f"{self.filtered}/assignments", {"files": [upload(service, day)], "publish": "final"}
            if number % _KINDS == 1:
                maps = dated(WEATHER[number % 400 :][:_BLOCK_DAYS], _first_day(number))
                return f"{self.base}/assignments", {"files": [upload(service, maps)], "publish": "final"}
            if number % _KINDS == 3:
                return "datasets", {"files": [year]}
            method = {"name": "kmeans", "k": 3 + number % 7, "restarts": 100}
            return "classifications", {"dataset": dataset, "method": method, "seed": number}

        self.requests = list(map(request, range(jobs)))

    def ask(self, method, path, **options):
        """Try again through an outage, as a client should. Any other error is a fault."""

        def answered():
            try:
                response = self.service.http.request(method, path, **options)
            except httpx.TransportError:
                return None
            if response.status_code == 503:
                assert "retry-after" in response.headers
                return None
            assert response.is_success or response.json()["code"] == "not_ready", response.text
            return response

        return eventually(answered)

    def submit(self, numbers):
        for number in numbers:
            path, spec = self.requests[number]
            response = self.ask("POST", path, json=spec, headers={"Idempotency-Key": secrets.token_hex(8)})
            self.ids[number] = response.headers["location"].partition("/v1/")[2]

    def finish(self, numbers):
        for number in numbers:
            eventually(lambda number=number: self._has_succeeded(number))

    def _has_succeeded(self, number):
        resource = self.ask("GET", self.ids[number], params={"wait": 1}).json()
        assert resource["status"] in ("accepted", "running", "successful"), resource
        return resource["status"] == "successful"

    def result(self, number):
        """What a reader can see of a job now, or None."""
        path, kind = self.ids[number], self.requests[number][0]
        if kind == "datasets":
            return self.ask("GET", path).json().get("report")
        if kind == "classifications":
            days = self.ask("GET", f"{path}/catalogue")
            if not days.is_success:
                return None
            return days.json()["days"], self.ask("GET", f"{path}/types").json()["types"]
        if kind.startswith(self.filtered):
            return (self.ask("GET", path).json()["published"] or {}).get("added")
        span = {"start": str(_first_day(number)), "end": str(_first_day(number) + _BLOCK_DAYS - 1)}
        days = self.ask("GET", f"{self.base}/catalogue", params=span).json()["days"]
        typed = [day for day in days if day["type"]]
        return (typed, self.ask("GET", path).json()["published"]["added"]) if typed else None

    def check_filtered(self):
        at_once = self.service.compute(
            f"{self.filtered}/assignments", files=[upload(self.service, self.following)]
        )
        assert_same_days(
            self.service.get(f"{self.filtered}/catalogue", start="2002-01-01")["days"], at_once["days"]
        )

    def jobs(self):
        found, query = [], {}
        while True:
            page = self.service.get("jobs", **query)
            found += page["items"]
            if not page["next"]:
                return found
            query = {"cursor": page["next"]}


def _first_day(number):
    return np.datetime64("2002-01-01") + number // _KINDS * _BLOCK_DAYS


def _read_on(run, expected, stop):
    """Keep reading each job until its result shows, which must then be whole. Return the number of reads."""
    reads, seen = 0, set()
    while not stop.wait(0.02):
        for number in set(run.ids) - seen:
            reads += 1
            if result := run.result(number):
                assert result == expected[number], f"{run.ids[number]} was read partial or wrong"
                seen.add(number)
    return reads


def soak(cluster, jobs, kills, seed):
    random, everything = Random(seed), range(jobs)
    calm = Run(cluster, jobs)
    calm.submit(everything)
    calm.finish(everything)
    expected = list(map(calm.result, everything))
    assert all(expected)

    run = Run(cluster, jobs)
    earlier = {job["id"] for job in run.jobs()}
    victims = (cluster.victims * kills)[:kills]
    random.shuffle(victims)
    stop, before = threading.Event(), []
    with ThreadPoolExecutor(2) as clients:
        reader = clients.submit(_read_on, run, expected, stop)
        try:
            for victim, batch in zip(victims, np.array_split(everything, kills), strict=True):
                posting = clients.submit(run.submit, batch.tolist())
                time.sleep(random.uniform(0, 0.5))
                cluster.kill(victim, random)
                posting.result()
                # So no job meets more than two kills. A third may rightly fail it.
                run.finish(before)
                before = batch.tolist()
            run.finish(before)
        finally:
            stop.set()

    assert list(map(run.result, everything)) == expected
    made = [job for job in run.jobs() if job["id"] not in earlier]
    assert [job["status"] for job in made] == ["successful"] * jobs
    for path in run.ids.values():
        resource = cluster.get(path)
        eventually(lambda resource=resource: len(cluster.stored(resource)) == 1)
    eventually(lambda: not list(cluster.data.glob("scratch/*")))
    run.check_filtered()
    attempts = Counter(job["attempts"] for job in made)
    return {"jobs": jobs, "kills": Counter(victims), "jobs_by_attempts": attempts, "reads": reader.result()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["deployed", "embedded"], default="deployed")
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("CTC_")]:
        del os.environ[name]  # They may name a real database.
    with tempfile.TemporaryDirectory() as folder, running(options.mode, Path(folder)) as cluster:
        try:
            print(json.dumps(soak(cluster, options.jobs, options.kills, options.seed)))
        except BaseException:
            print(cluster.log.read_text()[-20_000:])
            raise


if __name__ == "__main__":
    main()
