"""What every collection does alike: list, get with a wait, and delete."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from sqlalchemy import Connection, Row, Select

from ctc_api.jobs.watcher import Watcher
from ctc_api.parameters import PAGE_SIZE, Cursor, Limit, PathId, TheStore, TheWatcher, Wait
from ctc_api.schemas.answers import Page, Stored
from ctc_store.db import paging
from ctc_store.queueing import jobs
from ctc_store.records import resources
from ctc_store.store import Store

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

    async def get(self, store: Store, watcher: Watcher, id: str, wait: float) -> Answer:
        resource = await self._awaited(store, watcher, id, wait)
        return await run_in_threadpool(self._detailed, store, resource)

    async def export(
        self,
        store: Store,
        watcher: Watcher,
        id: str,
        wait: float,
        write: Callable[[Connection, Row[Any]], Response],
    ) -> Response:
        """What `write` makes of the resource, which must be successful by the end of the wait."""

        def written() -> Response:
            with store.database.read() as connection:
                return write(connection, resources.get_finished(connection, self.kind, id))

        await self._awaited(store, watcher, id, wait)
        return await run_in_threadpool(written)

    async def _awaited(self, store: Store, watcher: Watcher, id: str, wait: float) -> Row[Any]:
        def fetch() -> Row[Any]:
            with store.database.read() as connection:
                return resources.get(connection, self.kind, id)

        resource = await run_in_threadpool(fetch)
        if wait and resource.status in jobs.ACTIVE:
            await watcher.wait(resource.job, wait)
            resource = await run_in_threadpool(fetch)
        return resource

    def _detailed(self, store: Store, resource: Row[Any]) -> Answer:
        found: dict[str, Any] = {"files_gone": store.volume.has_lost(resource)}
        if self.details and resource.status == "successful":
            with store.database.read() as connection:
                found |= dict(self.details(connection, resource.id))
        return self.model.of(resource, **found)

    def delete(self, store: Store, id: str) -> None:
        with store.database.write() as connection:
            locations = resources.remove(connection, self.kind, id)
        store.volume.discard(locations)

    def add_routes(self, router: APIRouter) -> None:
        self.add_get(router)
        self.add_list_and_delete(router)

    def add_get(self, router: APIRouter) -> None:
        @router.get(self.path + "/{id}", name=f"get_{self.kind}", response_model=self.model)
        async def get(store: TheStore, watcher: TheWatcher, id: PathId, wait: Wait = 0) -> Any:
            return await self.get(store, watcher, id, wait)

    def add_list(self, router: APIRouter) -> None:
        @router.get(self.path, name=f"list_{self.path[1:]}", response_model=self._page)
        def list_all(store: TheStore, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Any:
            """Newest first."""
            return list_page(store, resources.of_kind(self.kind), self._listed, cursor, limit)

    def add_list_and_delete(self, router: APIRouter) -> None:
        self.add_list(router)

        @router.delete(self.path + "/{id}", name=f"delete_{self.kind}", status_code=204)
        def delete(store: TheStore, id: PathId) -> None:
            """Refused while anything uses it. Its job is cancelled and its disk space freed."""
            self.delete(store, id)

    def add_list_by_classification(self, router: APIRouter) -> None:
        path = "/classifications/{id}" + self.path

        @router.get(path, name=f"list_its_{self.path[1:]}", response_model=self._page)
        def list_its(store: TheStore, id: PathId, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Any:
            """Newest first."""
            with store.database.read() as connection:
                resources.get(connection, "classification", id)
            return list_page(store, resources.made_from(self.kind, id), self._listed, cursor, limit)

    @property
    def _listed(self) -> type[Stored]:
        return self.listed or self.model

    @property
    def _page(self) -> Any:
        return Page[self._listed]  # type: ignore[name-defined]
