"""Which of an assignment's days enter its classification's catalogue, and their withdrawal."""

from collections import Counter
from datetime import UTC, datetime
from math import isclose

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from ctc_engine.errors import InputError
from ctc_engine.text.exports import Day, untyped
from ctc_store.errors import Conflict, NotFound
from ctc_store.records import editions
from ctc_store.records.days import catalogues, maps
from ctc_store.records.days.maps import WITHDRAWN, Held, Maps, Standing


class Overtaken(Exception):
    """Days that a job built on have changed since it read them, so it must run again."""


class Offer(BaseModel):
    """The maps that come with published days, and what they make of the catalogue."""

    maps: Maps
    seen: Held | None = None
    """What the job built on, if a day depends on others."""
    retyped: list[Day] = []
    """All published days within their reach, from the maps that will then be in force."""


class Published(BaseModel):
    added: int = Field(0, description="Days that were new to the catalogue.")
    replaced: int = Field(0, description="Days that have a new revision.")
    kept: int = Field(0, description="Days that the catalogue already had, as good or better.")
    refused: int | None = Field(None, description="Those of the kept that differ from the day that was sent.")
    revised: int = Field(0, description="Other days, which have a new revision because of these.")
    arrived_at: datetime = Field(description="The first `as_of` that shows them.")


def publish(
    connection: Connection,
    classification: str,
    assignment: str | None,
    posted_at: float,
    offer: Offer | None = None,
) -> Published:
    """A new classification has no assignment, and no rival. It takes only the offer's retyped days."""
    offered = catalogues.get_days(connection, assignment) if assignment else {}
    revision = editions.advance(connection, classification)
    seen = offer and offer.seen
    span = (seen.start, seen.end) if seen else (min(offered), max(offered))
    if (last := max(offered, default="")) > (now := editions.minute(editions.arrival(connection))):
        raise InputError(
            "in_the_future",
            f"{last} lies in the future, so it has no analysis: today is {now[:10]} in UTC. Check the "
            "dates. Post a forecast as one, and a climate model's days without `publish`.",
        )
    held = maps.held(connection, classification, *span)
    if assignment and seen and seen != held:
        raise Overtaken
    mapped = {one.date: one for one in offer.maps.days if one.published} if offer else {}
    wanted = {
        date: day
        for date, day in offered.items()
        if mapped.get(date, _standing(day, posted_at)).displaces(held.days.get(date))
    }
    if offer:
        maps.put(connection, classification, offer.maps, held.taken(offer.maps.days))
        wanted |= {day["date"]: day for day in offer.retyped}

    before = catalogues.get_days(connection, classification, *span)
    changed = {date: day for date, day in wanted.items() if not same(day, before.get(date))}
    rows = map(catalogues.as_row, changed.values())
    arrived_at = catalogues.add_days(connection, classification, rows, revision, posted_at)
    # Otherwise an earlier request whose job is still running could replace them.
    repeated = [date for date, day in offered.items() if date not in changed and same(day, before.get(date))]
    catalogues.confirm(connection, classification, repeated, posted_at)
    counts = Counter(
        ("replaced" if date in before else "added") if date in changed else "kept" for date in offered
    )
    return Published(
        arrived_at=datetime.fromtimestamp(arrived_at, UTC),
        refused=counts["kept"] - len(repeated),
        revised=len(changed.keys() - offered.keys()),
        **counts,
    )


def withdraw(connection: Connection, classification: str, date: str) -> None:
    """Add a revision that has no type, and forget its map. Withdrawing again adds none."""
    revision = editions.advance(connection, classification)
    held = maps.held(connection, classification, date, date).days.get(date)
    if held is None:
        raise NotFound("published day", date, "A day that a forecast gives goes with its run.")
    if held.posted_at is None:
        raise Conflict(
            "training_day", f"{date} is a training day, which never changes. Fit again without it."
        )
    if not held.withdrawn:
        blank = untyped(date, WITHDRAWN)
        now = editions.arrival(connection)
        catalogues.add_days(connection, classification, [catalogues.as_row(blank)], revision, now)
        maps.remove(connection, classification, [date])


def _standing(day: Day, posted_at: float) -> Standing:
    return Standing(status=day["status"], posted_at=posted_at, typed=bool(day["type"]))


def same(new: object, old: object) -> bool:
    """A day's figures may differ in their last rounded digit with the batch that it came in."""
    if isinstance(new, dict) and isinstance(old, dict):
        return new.keys() == old.keys() and all(same(new[key], old[key]) for key in new)
    if isinstance(new, float) and isinstance(old, float):
        return isclose(new, old, abs_tol=0.0011)
    return new == old
