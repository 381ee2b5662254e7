"""What every POST does alike: commit once, wake a worker, and answer with the resource."""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Annotated, NamedTuple

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from sqlalchemy import Connection

from ctc_api.access import publishers
from ctc_api.changing import hold_alias
from ctc_api.collection import Collection
from ctc_api.parameters import IdempotencyKey, TheReader, TheStore, TheWatcher, Wait
from ctc_store import logs
from ctc_store.records import resources
from ctc_store.records.idempotency import Once
from ctc_store.records.resources import Draft
from ctc_store.settings import QueueName

log = logging.getLogger(__name__)


class Plan(NamedTuple):
    """A job to accept."""

    queue: QueueName
    main: Draft
    parts: Sequence[Draft] = ()
    steps: Sequence[Draft] = ()
    """Inputs of `main` that are made for it alone, each by a job of its own."""


@dataclass
class Creation:
    """A POST in hand."""

    request: Request
    store: TheStore
    watcher: TheWatcher
    reader: TheReader
    publisher: publishers.Publisher
    key: IdempotencyKey = None
    wait: Wait = 0

    async def submit(
        self, collection: Collection, body: BaseModel, plan: Callable[[Connection], Plan]
    ) -> Response:
        """Accept the job that `plan` gives, unless this is a retry."""

        def accept() -> str:
            # Planning may walk a whole archive, and on SQLite a write would hold up heartbeats meanwhile.
            with self.store.database.read() as connection:
                if id := self._once(body).recall(connection):
                    return id
                if self.publisher:
                    publishers.admit_job(connection, self.publisher, body)
                planned = plan(connection)
            id = self._commit(body, partial(self._add_job, planned))
            self.store.broker.dispatch()
            return id

        return await self._answer(collection, await run_in_threadpool(accept))

    async def create(
        self, collection: Collection, body: BaseModel, add: Callable[[Connection], str]
    ) -> Response:
        """Commit a resource that needs no job, unless this is a retry."""
        return await self._answer(collection, await run_in_threadpool(self._commit, body, add))

    def _once(self, body: BaseModel) -> Once:
        # The path as the client wrote it, so that a retry is known for one even if its alias has moved.
        path = self.request.scope["raw_path"].decode("latin-1")
        return Once(publishers.own(self.publisher, self.key), path, body)

    def _commit(self, body: BaseModel, add: Callable[[Connection], str]) -> str:
        return self.store.database.write_racing(partial(self._once(body).create, add=add))

    def _add_job(self, plan: Plan, connection: Connection) -> str:
        resources.refuse_full_queue(connection, plan.queue, self.store.settings.max_waiting_jobs)
        hold_alias(connection, self.request)
        for step in plan.steps:
            resources.submit(connection, plan.queue, step)
        id = resources.submit(connection, plan.queue, plan.main, *plan.parts)
        if self.publisher:
            resources.set_publisher(connection, id, self.publisher.id)
        with logs.bound(job=resources.get(connection, plan.main.kind, id).job):
            log.info("Accepting %s", id)
        return id

    async def _answer(self, collection: Collection, id: str) -> Response:
        # If the key ends, so does the wait. The request was accepted, and its answer still says so.
        key = self.request.scope.get("auth")
        with self.request.state.keyring.while_working(key) if key else nullcontext():
            await collection.wait(self.store, self.watcher, id, self.wait)
        response = await self.reader.respond(collection.one(id))
        response.status_code = self.request.scope["route"].status_code
        response.headers["Location"] = self.request.url_for(f"get_{collection.kind}", id=id).path
        del response.headers["ETag"]
        return response


Post = Annotated[Creation, Depends()]
