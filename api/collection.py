"""What every collection does alike: accept a job, list, get with a wait, and delete."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from sqlalchemy import Connection, Row, Select

from api.parameters import PAGE_SIZE, Cursor, IdempotencyKey, Limit, PathId, TheStore, TheWatcher, Wait
from api.schemas import Page, Stored
from api.watcher import Watcher
from ctc_store import jobs, paging, resources
from ctc_store.idempotency import create_once
from ctc_store.store import Store

Answer = TypeVar("Answer", bound=Stored)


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

    async def get(self, store: Store, watcher: Watcher, id: str, wait: float) -> Answer:
        def fetch() -> Row[Any]:
            with store.database.read() as connection:
                return resources.get(connection, self.kind, id)

        resource = await run_in_threadpool(fetch)
        if wait and resource.status in jobs.ACTIVE:
            await watcher.wait(resource.job, wait)
            resource = await run_in_threadpool(fetch)
        return self.model.of(resource)

    def add_routes(self, router: APIRouter) -> None:
        page = Page[self.model]  # type: ignore[name-defined]

        @router.get(self.path, name=f"list_{self.path[1:]}", response_model=page)
        def list_all(store: TheStore, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Any:
            """Newest first."""
            return list_page(store, resources.of_kind(self.kind), self.model, cursor, limit)

        @router.get(self.path + "/{id}", name=f"get_{self.kind}", response_model=self.model)
        async def get(store: TheStore, watcher: TheWatcher, id: PathId, wait: Wait = 0) -> Any:
            return await self.get(store, watcher, id, wait)

        @router.delete(self.path + "/{id}", name=f"delete_{self.kind}", status_code=204)
        def delete(store: TheStore, id: PathId) -> None:
            """Refused while anything uses it. Its job is cancelled and its disk space freed."""
            with store.database.write() as connection:
                location = resources.remove(connection, self.kind, id)
            if location:
                store.volume.discard([location])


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

        def commit() -> str:
            asked = [self.request.url.path, body.model_dump(mode="json")]
            id = create_once(self.store.database, self.key, asked, add)
            self.store.broker.dispatch()
            return id

        id = await run_in_threadpool(commit)
        self.response.headers["Location"] = self.request.url_for(f"get_{collection.kind}", id=id).path
        return await collection.get(self.store, self.watcher, id, self.wait)


Post = Annotated[Creation, Depends()]
