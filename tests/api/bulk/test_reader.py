import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from types import SimpleNamespace

import pytest

from ctc_api.app import create_app
from ctc_api.bulk import bodies, lane, weights
from ctc_api.bulk.workshop import Workshop
from ctc_store.records.days import catalogues
from ctc_store.settings import Settings
from ctc_worker import drawing
from tests.operation import WEATHER, fit, issue, publish
from tests.servers import eventually
from tests.service import refusal, serving

LONG = {"start": "1900-01-01", "end": "2099-12-31"}


@pytest.fixture
def second(service):
    """Another API on the service's data, in this process."""
    urls = {name: service.env.get(f"CTC_{name.upper()}") for name in ("database_url", "broker_url")}
    with serving(create_app(Settings(data_dir=service.data, **urls), drawing, loopback=True)) as client:
        yield client


@pytest.fixture
def helpers(monkeypatch):
    """Notes who joins and leaves a lane, and what goes to a helper, where it waits for `go`."""
    seen = SimpleNamespace(joined=[], left=[], begun=[], stopped=[], go=threading.Event())
    share = lane.Lane.share

    async def noted(self, key, do, **options):
        seen.joined.append(key)
        try:
            return await share(self, key, do, **options)
        finally:
            seen.left.append(key)

    async def apart(self, work, *args):
        if work.__name__ == "_warm_up":
            return None
        seen.begun.append(args[-1])
        try:
            while not seen.go.is_set():
                await asyncio.sleep(0.01)
        except asyncio.CancelledError:
            seen.stopped.append(args[-1])
            raise
        return await self.here(work, *args)

    monkeypatch.setattr(lane.Lane, "share", noted)
    monkeypatch.setattr(lane, "GRACE_SECONDS", 0)
    monkeypatch.setattr(Workshop, "apart", apart)
    monkeypatch.setattr(drawing, "draw", lambda drawing, evaluation: b"drawn")
    return seen


def test_an_answer_is_the_same_from_a_helper_and_in_any_batches(service, second, study, monkeypatch):
    id = fit(service)
    assignment = publish(service, id, WEATHER[365:380])["id"]
    forecast = issue(service, id, "2002-01-10", [range(12), range(1, 13)])["id"]
    own, evaluation = f"classifications/{id}", f"evaluations/{study['evaluation']}"
    addresses = [
        *(f"{own}/catalogue?start=2001-12-01&format={format}" for format in ("json", "csv", "cla")),
        *(f"assignments/{assignment}?format={format}" for format in ("json", "csv")),
        *(own, f"{own}/verification", f"{own}/forecasts", f"forecasts/{forecast}", "datasets?limit=2"),
        *(evaluation, f"{evaluation}?format=csv&table=comparisons", "jobs?status=successful&limit=2"),
        *(f"../{own}", f"../studies/{study['id']}", f"../datasets/{study['spec']['dataset']}", "../"),
    ]

    def answers(client, **headers):
        asked = (client.get(address, headers={"Host": "localhost", **headers}) for address in addresses)
        return [
            (one.raise_for_status().text, one.headers["content-type"], one.headers["etag"]) for one in asked
        ]

    expected = answers(service.http)
    with monkeypatch.context() as patch:
        patch.setattr(weights, "LIGHT", -1)
        assert answers(second) == expected
        refusal(second.get("classifications/absent/forecasts"), 404, "not_found")
    service.http.patch(f"{own}/types/1", json={"name": "West"}).raise_for_status()
    monkeypatch.setattr(weights, "LIGHT", 10**9)
    monkeypatch.setattr(catalogues, "BATCH_DAYS", 7)
    monkeypatch.setattr(bodies, "_PLAIN_BYTES", 500)
    assert answers(second) == answers(service.http) != expected


def test_a_long_range_arrives_whole_and_is_not_sent_again(service, classification):
    address = f"classifications/{classification['id']}/catalogue"
    first = service.http.get(address, params=LONG).raise_for_status()
    days = first.json()["days"]
    assert len(days) == 200 * 360
    assert all(one["date"] < other["date"] for one, other in pairwise(days))
    typed = service.get(address)["days"]
    assert days[101 * 360 :][: len(typed)] == typed
    assert service.http.get(address, params=LONG).content == first.content
    held = {"If-None-Match": first.headers["etag"]}
    assert service.http.get(address, params=LONG, headers=held).status_code == 304


@pytest.mark.only("embedded")
def test_a_crowd_shares_its_work_while_light_reads_and_figures_pass(service, helpers, second):
    own = f"classifications/{fit(service)}"
    with ThreadPoolExecutor(21) as clients:
        try:
            ranges = [clients.submit(second.get, f"{own}/catalogue", params=LONG) for _ in range(10)]
            reports = [clients.submit(second.get, f"{own}/report") for _ in range(10)]
            eventually(lambda: len(helpers.joined) == 20 and len(helpers.begun) == 2)
            for light in "catalogue/latest", "catalogue/2001-05-05", "catalogue?end=2001-02-01", "types":
                second.get(f"{own}/{light}").raise_for_status()
            figure = clients.submit(second.get, f"{own}/plots/spells.png")
            eventually(lambda: len(helpers.begun) == 3)
        finally:
            helpers.go.set()
    assert len({one.result().raise_for_status().content for one in ranges}) == 1
    assert {one.result().content for one in (*reports, figure)} == {b"drawn"}
    assert len(helpers.begun) == 3


@pytest.mark.only("embedded")
def test_work_that_began_before_a_change_is_not_shared_after_it(service, helpers, second):
    own = f"classifications/{fit(service)}"
    with ThreadPoolExecutor(2) as clients:
        try:
            clients.submit(second.get, f"{own}/catalogue", params=LONG)
            eventually(lambda: helpers.begun)
            second.patch(f"{own}/types/1", json={"name": "West"}).raise_for_status()
            clients.submit(second.get, f"{own}/catalogue", params=LONG)
            eventually(lambda: len(helpers.joined) == 2)
        finally:
            helpers.go.set()
    assert len(helpers.begun) == 2


@pytest.mark.only("embedded")
def test_work_is_dropped_when_its_clients_hang_up(service, helpers, second):
    own = f"/v1/classifications/{fit(service)}"
    ranges = [f"{own}/catalogue?start={year}-01-01" for year in range(1000, 1020)]
    with ExitStack() as clients:
        for address in *ranges, f"{own}/report":
            client = clients.enter_context(socket.create_connection(("127.0.0.1", second.base_url.port)))
            client.sendall(f"GET {address} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        eventually(lambda: len(helpers.joined) == 21 and len(helpers.begun) == 2)
    eventually(lambda: len(helpers.left) == 21 and len(helpers.stopped) == len(helpers.begun))
    assert not list(service.data.glob(f"results/{own.rpartition('/')[2]}.*/drawn-*"))
