"""The maps of a classification's published days, and of the days that came with them, on its own grid.

They are rows and not files, so that a day and its map change in one transaction.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import from_json, to_json
from sqlalchemy import Connection, bindparam, delete, select

from ctc_engine.specs.day import Reason
from ctc_store.db.database import insert_many
from ctc_store.db.tables import days, maps

WITHDRAWN: Reason = "withdrawn"
Status = Literal["provisional", "final"] | None
_RANKS = {None: 0, "provisional": 1, "final": 2}


class Standing(BaseModel):
    """What decides between two versions of a day."""

    status: Status
    """That of its data, though its type may wait for other days."""
    posted_at: float | None
    """None for a training day."""
    typed: bool = True
    withdrawn: bool = False

    def displaces(self, old: "Standing | None") -> bool:
        if old is None or old.posted_at is None or (old.typed and not self.typed):
            return old is None
        if self.status != old.status and not old.withdrawn:
            return _RANKS[self.status] > _RANKS[old.status]
        # By the order of the requests, as jobs may finish in any order.
        return (self.posted_at or 0) >= old.posted_at


class Map(Standing):
    date: str
    published: bool
    """Otherwise it only serves the days around it."""
    samples: list[int | None]
    """For each variable, the instants that it was made of."""


class Maps(BaseModel):
    days: list[Map]
    file: Path
    """Each day's variables in turn, as little-endian float32."""


class Held(BaseModel):
    """What a classification has in a range of dates."""

    start: str
    end: str
    days: dict[str, Standing]
    maps: dict[str, Map]

    def taken(self, offers: Sequence[Map]) -> dict[str, Map]:
        """Those that it would keep. One that cannot be published may still fill a gap."""
        taken = {}
        for offer in offers:
            day, old = self.days.get(offer.date), self.maps.get(offer.date)
            beside = offer.model_copy(update={"published": False, "typed": True})
            if offer.published and offer.displaces(day):
                taken[offer.date] = offer
            elif not ((day and day.withdrawn) or (old and old.published)) and beside.displaces(old):
                taken[offer.date] = beside
        return taken


def held(connection: Connection, classification: str, start: str, end: str) -> Held:
    columns = select(*maps.c["date", "status", "posted_at", "published", "samples"])
    rows = connection.execute(columns.where(*_within(classification, start, end)).order_by(maps.c.date))
    stored = {row.date: Map(**row._asdict() | {"samples": from_json(row.samples)}) for row in rows}
    own = days.c.classification == classification, days.c.date.between(start, end)
    revisions = select(*days.c["date", "type", "status", "reason", "posted_at"]).where(*own)
    standings = {}
    for row in {row.date: row for row in connection.execute(revisions.order_by(days.c.revision))}.values():
        data: Any = found if (found := stored.get(row.date)) and found.published else row
        standings[row.date] = Standing(
            status=data.status,
            posted_at=data.posted_at,
            typed=bool(row.type),
            withdrawn=row.reason == WITHDRAWN,
        )
    return Held(start=start, end=end, days=standings, maps=stored)


def export(connection: Connection, classification: str, found: Held, file: Path) -> Maps:
    """In the snapshot that gave `found`."""
    values = select(maps.c.map).where(*_within(classification, found.start, found.end)).order_by(maps.c.date)
    with file.open("wb") as out:
        out.writelines(connection.scalars(values.execution_options(yield_per=16)))
    return Maps(days=list(found.maps.values()), file=file)


def values(connection: Connection, classification: str, date: str) -> bytes:
    """Of a day that `held` lists, in the form of `Maps.file`."""
    return connection.execute(select(maps.c.map).where(*_within(classification, date, date))).scalar_one()


def put(connection: Connection, classification: str, offered: Maps, taken: dict[str, Map]) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        size = offered.file.stat().st_size // len(offered.days)
        with offered.file.open("rb") as file:
            for offer in offered.days:
                values = file.read(size)
                if one := taken.get(offer.date):
                    samples = to_json(one.samples).decode()
                    yield classification, one.date, one.status, one.posted_at, one.published, samples, values

    if taken:
        remove(connection, classification, list(taken))
        insert_many(connection, maps, rows())


def remove(connection: Connection, classification: str, dates: Sequence[str]) -> None:
    its = delete(maps).where(maps.c.classification == classification, maps.c.date == bindparam("day"))
    connection.execute(its, [{"day": date} for date in dates])


def _within(classification: str, start: str, end: str) -> tuple[Any, ...]:
    return maps.c.classification == classification, maps.c.date.between(start, end)
