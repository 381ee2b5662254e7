"""A page of any list."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.schemas.answers import Page, Stored
from ctc_store.db import paging
from ctc_store.files.volume import Volume


@dataclass(frozen=True)
class Listing(Question):
    model: type[Stored]
    rows: Callable[..., Select[Any]]
    """With its arguments, in place of the statement, which cannot be compared."""
    arguments: tuple[Hashable, ...]
    cursor: str | None
    limit: int

    def estimate(self, connection: Connection) -> Estimate:
        listed = paging.newest(self.rows(*self.arguments), self.cursor, self.limit)
        return Estimate(weights.of_rows(connection, listed))

    def answer(self, connection: Connection, volume: Volume) -> Content:
        return as_json(self.page(connection))

    def page(self, connection: Connection) -> Page[Any]:
        rows, next = paging.page(connection, self.rows(*self.arguments), self.cursor, self.limit)
        return Page[self.model](items=list(map(self.model.of, rows)), next=next)  # type: ignore[name-defined]
