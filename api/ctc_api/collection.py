"""What every collection does alike: list, get with a wait, and delete."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection, Row, update

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.listing import Listing
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.downloads import attachment, csv_table, table_query
from ctc_api.jobs.watcher import Watcher
from ctc_api.parameters import PAGE_SIZE, Cursor, Limit, PathId, TheReader, TheStore, TheWatcher, Wait
from ctc_api.schemas.answers import Page, Stored
from ctc_engine.text.exports import table_as_csv
from ctc_store.db import tables
from ctc_store.files.volume import Volume
from ctc_store.payloads.parts import Named
from ctc_store.queueing import jobs
from ctc_store.records import resources
from ctc_store.store import Store

Rows = Iterable[dict[str, Any]]


@dataclass(frozen=True)
class One(Question):
    """A resource as JSON. A subclass adds what a successful one holds beyond its own row."""

    kind: str
    model: type[Stored]
    id: str

    def estimate(self, connection: Connection) -> Estimate:
        row = resources.get(connection, self.kind, self.id)
        # What is posted to a classification shows the names of its types.
        owner = resources.find(connection, "classification", (row.result or {}).get("classification", ""))
        weight = weights.of_resource(connection, self.id) + self.weigh_details(connection)
        return Estimate(weight, (row.status, row.name, row.edition, owner and owner.edition))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, self.kind, self.id)
        details = self.details(connection, volume, row) if row.status == "successful" else {}
        return as_json(self.model.of(row, files_gone=volume.has_lost(row), **details))

    def weigh_details(self, connection: Connection) -> int:
        return 0

    def details(self, connection: Connection, volume: Volume, row: Row[Any]) -> Mapping[str, Any]:
        return {}

    def rows(self, connection: Connection, volume: Volume, row: Row[Any], table: str) -> Rows:
        """One of a successful resource's tables, for `Collection.add_get_with_tables`."""
        raise NotImplementedError


@dataclass(frozen=True)
class _AsCsv(Question):
    one: One
    table: str

    def estimate(self, connection: Connection) -> Estimate:
        return self.one.estimate(connection)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get_finished(connection, self.one.kind, self.one.id)
        rows = self.one.rows(connection, volume, row, self.table)
        return attachment(f"{row.id}_{self.table}.csv", [table_as_csv(rows)])


@dataclass
class Collection:
    kind: str
    path: str
    model: type[Stored]
    listed: type[Stored] | None = None
    """A lighter model for lists."""
    question: type[One] = One

    def one(self, id: str) -> One:
        return self.question(self.kind, self.model, id)

    async def wait(self, store: Store, watcher: Watcher, id: str, seconds: float) -> None:
        """Until its job has ended, or the time is up."""

        def fetch() -> Row[Any]:
            with store.database.read() as connection:
                return resources.get(connection, self.kind, id)

        if seconds and (resource := await run_in_threadpool(fetch)).status in jobs.ACTIVE:
            await watcher.wait(resource.job, seconds)

    def delete(self, store: Store, id: str) -> None:
        with store.database.write() as connection:
            locations = resources.remove(connection, self.kind, id)
        store.volume.discard(locations)

    def add_routes(self, router: APIRouter) -> None:
        self.add_get(router)
        self.add_list_and_delete(router)

    def add_get(self, router: APIRouter) -> None:
        @router.get(self.path + "/{id}", name=f"get_{self.kind}", response_model=self.model)
        async def get(
            store: TheStore, watcher: TheWatcher, reader: TheReader, id: PathId, wait: Wait = 0
        ) -> Response:
            await self.wait(store, watcher, id, wait)
            return await reader.respond(self.one(id))

    def add_get_with_tables(self, router: APIRouter, names: Sequence[str]) -> None:
        @router.get(self.path + "/{id}", name=f"get_{self.kind}", response_model=self.model)
        async def get(
            store: TheStore,
            watcher: TheWatcher,
            reader: TheReader,
            id: PathId,
            wait: Wait = 0,
            format: Literal["json", "csv"] = "json",
            table: Annotated[str | None, table_query(names)] = None,
        ) -> Response:
            """All of it as JSON, or one table as CSV."""
            name = csv_table(format, table, names)
            await self.wait(store, watcher, id, wait)
            return await reader.respond(_AsCsv(self.one(id), name) if name else self.one(id))

    def add_rename(self, router: APIRouter) -> None:
        @router.patch(self.path + "/{id}", name=f"change_{self.kind}", response_model=self.model)
        async def change(store: TheStore, reader: TheReader, id: PathId, body: Named) -> Response:
            """Rename it. Null takes its name away, and its `spec` keeps the one that was posted."""
            await run_in_threadpool(store.database.write_racing, lambda one: self.rename(one, id, body))
            return await reader.respond(self.one(id))

    def rename(self, connection: Connection, id: str, body: Named) -> None:
        resources.get(connection, self.kind, id)
        if "name" in body.model_fields_set:
            connection.execute(
                update(tables.resources).where(tables.resources.c.id == id).values(name=body.name)
            )

    def add_list(self, router: APIRouter) -> None:
        @router.get(self.path, name=f"list_{self.path[1:]}", response_model=self._page)
        async def list_all(reader: TheReader, cursor: Cursor = None, limit: Limit = PAGE_SIZE) -> Response:
            """Newest first."""
            return await reader.respond(Listing(self._listed, resources.of_kind, (self.kind,), cursor, limit))

    def add_list_and_delete(self, router: APIRouter) -> None:
        self.add_list(router)

        @router.delete(self.path + "/{id}", name=f"delete_{self.kind}", status_code=204)
        def delete(store: TheStore, id: PathId) -> None:
            """Refused while anything uses it. Its job is cancelled and its disk space freed."""
            self.delete(store, id)

    def add_list_by_classification(self, router: APIRouter) -> None:
        path = "/classifications/{id}" + self.path

        @router.get(path, name=f"list_its_{self.path[1:]}", response_model=self._page)
        async def list_its(
            reader: TheReader, id: PathId, cursor: Cursor = None, limit: Limit = PAGE_SIZE
        ) -> Response:
            """Newest first."""
            return await reader.respond(
                _PostedTo(self._listed, resources.made_from, (self.kind, id), cursor, limit, id)
            )

    @property
    def _listed(self) -> type[Stored]:
        return self.listed or self.model

    @property
    def _page(self) -> Any:
        return Page[self._listed]  # type: ignore[name-defined]


@dataclass(frozen=True)
class _PostedTo(Listing):
    classification: str

    def page(self, connection: Connection) -> Page[Any]:
        resources.get(connection, "classification", self.classification)
        return super().page(connection)
