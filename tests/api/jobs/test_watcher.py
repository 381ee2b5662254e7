import asyncio
import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from sqlalchemy.exc import OperationalError

from ctc_api.jobs.watcher import Watcher
from ctc_store.queueing import jobs
from tests.servers import PATIENCE
from tests.store.drafts import look, submit, write


def test_a_client_waits_through_a_database_outage(store, monkeypatch):
    job = look(store, submit(store)).job
    write(store, jobs.dismiss, job)

    def away():
        monkeypatch.undo()
        raise OperationalError(None, None, ConnectionRefusedError())

    async def statuses():
        return [state.status async for state in Watcher(store.database, lambda: False).follow(job)]

    monkeypatch.setattr(store.database, "read", away)
    assert asyncio.run(statuses()) == ["dismissed"]


def test_reads_are_right_while_jobs_run_and_200_clients_wait(service, dataset, classification, endless):
    catalogue = f"classifications/{classification['id']}/catalogue"
    days = [day for day in service.get(catalogue)["days"] if day["type"]]
    service.working_on(endless)
    waits = [f"classifications/{endless['id']}?wait=3600", f"jobs/{endless['job']}/events"] * 100
    with ExitStack() as stack:
        clients = []
        for path in waits:
            client = http.client.HTTPConnection("127.0.0.1", service.http.base_url.port, timeout=PATIENCE)
            stack.enter_context(closing(client)).request("GET", f"/v1/{path}")
            clients.append(client)
        streams = [client.getresponse() for client in clients[1::2]]

        def read(day):
            assert service.get(f"{catalogue}/{day['date']}") == day | {"classification": classification["id"]}
            assert service.get(catalogue, start=day["date"], end=day["date"])["days"] == [day]

        with ThreadPoolExecutor(8) as readers:
            job = readers.submit(service.compute, "datasets", files=dataset["spec"]["files"])
            list(readers.map(read, days[::8]))
        service.http.delete(f"datasets/{job.result()['id']}").raise_for_status()

        # That each client hears of the end shows that it was still waiting during the reads.
        service.http.delete(f"jobs/{endless['job']}").raise_for_status()
        assert {json.load(client.getresponse())["status"] for client in clients[::2]} == {"dismissed"}
        assert all(b'"dismissed"' in stream.read() for stream in streams)
