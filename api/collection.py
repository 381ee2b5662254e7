"""What every collection does alike: accept a job, list, get with a wait, and delete."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from sqlalchemy import Connection, Row, Select

from api.parameters import PAGE_SIZE, Cursor, IdempotencyKey, Limit, PathId, TheStore, TheWatcher, Wait
from api.schemas.answers import Page, Stored
from api.watcher import Watcher
from ctc_store import jobs, logs, paging, resources
from ctc_store.idempotency import create_once
from ctc_store.store import Store

log = logging.getLogger(__name__)
Answer = TypeVar("Answer", bound=Stored)
Details = Callable[[Connection, str], BaseModel | Mapping[str, Any]]


def list_page(
    store: Store, query: Select[Any], model: type[Answer], cursor: str | None, limit: int
) -> Page[Answer]:
    with store.database.read() as connection:
        rows, next = paging.page(connection, query, cursor, limit)
    return Page[model](items=[model.of(row) for row in rows], next=next)  # type: ignore[valid-type]


@dataclass
class Collection(Generic[Answer]):
    kind: str
    path: str
    model: type[Answer]
    listed: type[Stored] | None = None
    """A lighter model for lists."""
    details: Details | None = None
    """Reads what a successful resource holds beyond its own row."""

    async def awaited(self, store: Store, watcher: Watcher, id: str, wait: float) -> Row[Any]:
        def fetch() -> Row[Any]:
            with store.database.read() as connection:
                return resources.get(connection, self.kind, id)

        resource = await run_in_threadpool(fetch)
        if wait and resource.status in jobs.ACTIVE:
            await watcher.wait(resource.job, wait)
            resource = await run_in_threadpool(fetch)
        return resource

    async def get(self, store: Store, watcher: Watcher, id: str, wait: float) -> Answer:
        resource = await self.awaited(store, watcher, id, wait)
        if self.details and resource.status == "successful":
            return await run_in_threadpool(self._detailed, store, resource, self.details)
        return self.model.of(resource)

    def _detailed(self, store: Store, resource: Row[Any], details: Details) -> Answer:
        with store.database.read() as connection:
            return self.model.of(resource, **dict(details(connection, resource.id)))

    def add_routes(self, router: APIRouter) -> None:
        @router.get(self.path + "/{id}", name=f"get_{self.kind}", response_model=self.model)
        async def get(store: TheStore, watcher: TheWatcher, id: PathId, wait: Wait = 0) -> Any:
            return await self.get(store, watcher, id, wait)

        self.add_list_and_delete(router)

    def add_list_and_delete(self, router: APIRouter) -> None:
        listed = self.listed or self.model
        page = Page[listed]  # type: ignore[valid-type]

        @router.get(self.path, name=f"list_{self.path[1:]}", response_model=page)
        def list_all(store: TheStore, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Any:
            """Newest first."""
            return list_page(store, resources.of_kind(self.kind), listed, cursor, limit)

        @router.delete(self.path + "/{id}", name=f"delete_{self.kind}", status_code=204)
        def delete(store: TheStore, id: PathId) -> None:
            """Refused while anything uses it. Its job is cancelled and its disk space freed."""
            with store.database.write() as connection:
                locations = resources.remove(connection, self.kind, id)
            store.volume.discard(locations)

    def add_list_by_classification(self, router: APIRouter) -> None:
        listed = self.listed or self.model
        page = Page[listed]  # type: ignore[valid-type]

        @router.get(
            "/classifications/{id}" + self.path, name=f"list_its_{self.path[1:]}", response_model=page
        )
        def list_its(store: TheStore, id: PathId, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Any:
            """Newest first."""
            with store.database.read() as connection:
                resources.get(connection, "classification", id)
            return list_page(store, resources.made_from(self.kind, id), listed, cursor, limit)


@dataclass
class Creation:
    """A POST in hand."""

    request: Request
    response: Response
    store: TheStore
    watcher: TheWatcher
    key: IdempotencyKey = None
    wait: Wait = 0

    async def create(
        self, collection: Collection[Answer], body: BaseModel, add: Callable[[Connection], str]
    ) -> Answer:
        """Commit what `add` writes, unless this is a retry; wake a worker; and answer with the resource."""

        def add_if_room(connection: Connection) -> str:
            id = add(connection)
            if job := resources.get(connection, collection.kind, id).job:
                resources.refuse_long_queue(connection, job, self.store.settings.max_waiting_jobs)
                with logs.bound(job=job):
                    log.info("Accepting %s", id)
            return id

        def commit() -> str:
            # As the client wrote it, so that a retry is known for one even if its alias has moved.
            asked = [self.request.scope["raw_path"].decode("latin-1"), body.model_dump(mode="json")]
            id = create_once(self.store.database, self.key, asked, add_if_room)
            self.store.broker.dispatch()
            return id

        id = await run_in_threadpool(commit)
        self.response.headers["Location"] = self.request.url_for(f"get_{collection.kind}", id=id).path
        return await collection.get(self.store, self.watcher, id, self.wait)


Post = Annotated[Creation, Depends()]
