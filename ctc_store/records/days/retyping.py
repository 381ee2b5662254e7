"""Published days that are typed again from their maps: around a withdrawn day, and for a matched refit."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Row, func, select

from ctc_engine.text.exports import Day
from ctc_store.db.tables import days
from ctc_store.records import editions, resources
from ctc_store.records.days import catalogues, maps, publishing


def withdraw(connection: Connection, classification: Row[Any], date: str) -> None:
    """A job then retypes the days that its map bore on."""
    publishing.withdraw(connection, classification.id, date)
    if _needs_neighbours(classification):
        _submit(connection, classification.id, classification.id, date, date, f"Around the withdrawn {date}")


def record_of(classification: Row[Any]) -> dict[str, str]:
    """The datasets that its forecasts may have to continue from, as inputs."""
    datasets = resources.datasets_of(classification.spec)
    return dict.fromkeys(datasets if datasets and _needs_neighbours(classification) else [], "dataset")


def _needs_neighbours(classification: Row[Any]) -> bool:
    return any(resources.spec_of(classification).reach)


def carry_days(connection: Connection, old: Row[Any], new: Row[Any], numbers: Mapping[int, int]) -> None:
    """Bring the new one up to date with the old one's published days. It is safe to repeat.

    So that no reader misses a day, any that it lacks are copied at once. A job retypes those that have maps.
    """
    published = days.c.classification == old.id, days.c.posted_at.is_not(None)
    start, end = connection.execute(
        select(func.min(days.c.date), func.max(days.c.date)).where(*published)
    ).one()
    if not start or old.result["summary"]["calendar"] != new.result["summary"]["calendar"]:
        return
    theirs, ours = (maps.held(connection, one.id, start, end) for one in (old, new))
    rows, held = (catalogues.get_days(connection, one.id, start, end) for one in (old, new))
    copies: dict[str, Day] = {}
    for date, standing in theirs.days.items():
        own = ours.days.get(date)
        if standing.posted_at is None or (own and own.posted_at in (None, standing.posted_at)):
            continue
        if standing.withdrawn and own and (own.posted_at or 0) < standing.posted_at and not own.withdrawn:
            withdraw(connection, new, date)
        elif standing.typed and standing.displaces(own):
            # Its own type serves until the job ends, unless a final day would turn provisional meanwhile.
            as_good = date in ours.maps and own and own.typed and own.status == standing.status
            copies |= {} if as_good else {date: _renumbered(rows[date], numbers)}
    if copies := {date: day for date, day in copies.items() if not publishing.same(day, held.get(date))}:
        revision, first = (
            editions.advance(connection, new.id),
            min(theirs.days[date].posted_at or 0 for date in copies),
        )
        catalogues.add_days(connection, new.id, map(catalogues.as_row, copies.values()), revision, first)
    taken = ours.taken(list(theirs.maps.values()))
    if newer := [date for date, one in taken.items() if one != ours.maps.get(date)]:
        _submit(connection, new.id, old.id, min(newer), max(newer), f"The published days of {old.id}")


def carry_to_merge(connection: Connection, parent: str, merge: str) -> None:
    """The published days that its job did not type: those without a map, and those that came meanwhile."""
    old, new = (resources.get(connection, "classification", id) for id in (parent, merge))
    groups = enumerate(new.result["summary"]["merge"], 1)
    carry_days(connection, old, new, {was: number for number, types in groups for was in types})


def _renumbered(day: Day, numbers: Mapping[int, int]) -> Day:
    """Figures that belong to a type are left out, as they were measured against the old one."""
    first, second = numbers[day["type"]], numbers.get(day["runner_up"])
    types = {"type": first, "runner_up": None if second == first else second}
    flags = [flag for flag in day["flags"] if flag != "carried_over"] + ["carried_over"]
    return {key: day[key] for key in catalogues.DAY_KEYS} | types | {"distance": None, "flags": flags}


def _submit(connection: Connection, target: str, source: str, start: str, end: str, name: str) -> None:
    spec = {"maps_of": source, "period": {"start": start, "end": end}}
    inputs = dict.fromkeys([target, source], "classification")
    resources.submit(
        connection, "quick", resources.Draft("assignment", name, spec, inputs, {"classification": target})
    )
