"""A classification's forecast systems: their names, and which is preferred."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from ctc_engine.errors import InputError
from ctc_store.db.tables import resources, runs, updates
from ctc_store.errors import NotFound
from ctc_store.records import editions
from ctc_store.records.updates import Change, record

CURRENT = timedelta(days=3)
"""By how much a system's run may be older than another's, and still be preferred for its members."""


def choose(newest: Collection[Row[Any]], order: Sequence[str]) -> Row[Any]:
    """Of each system's newest run: the first in `order`, else the current one with the most members.

    No clock and no time of arrival counts, so the choice changes only when the runs or the order do.
    """
    if listed := [run for run in newest if run.system in order]:
        return min(listed, key=lambda run: order.index(run.system))
    last = _moment(max(run.start for run in newest))
    current = (run for run in newest if last - _moment(run.start) <= CURRENT)
    return max(sorted(current, key=lambda run: run.system), key=lambda run: (run.members, run.start))


def _moment(start: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(start)
    return _moment(f"{start[:8]}{int(start[8:10]) - 1:02}{start[10:]}")  # Such as a model's 30 February.


def with_runs(connection: Connection, classification: str) -> list[str]:
    """Withdrawn runs count. It takes a step through the index for each system, not for each run."""
    following = select(func.min(runs.c.system)).where(runs.c.classification == classification)
    names = [""]
    while name := connection.scalar(following.where(runs.c.system > names[-1])):
        names.append(name)
    return names[1:]


def order(connection: Connection, classification: str, as_of: float | None = None) -> list[str]:
    """The classification's `systems`, as they stood at a time."""
    lists = [
        row.facts["systems"]
        for row in _settings(connection, classification)
        if as_of is None or row.arrived_at <= as_of
    ]
    return lists[-1] if lists else []


def set_at(connection: Connection, classification: str) -> float:
    """When its `systems` last changed, or 0."""
    return max((row.arrived_at for row in _settings(connection, classification)), default=0)


def _settings(connection: Connection, classification: str) -> Sequence[Row[Any]]:
    """Oldest first. In two steps, or SQLite would walk the whole log rather than use the index."""
    own = updates.c.classification == classification
    numbers = select(updates.c.number).where(own, updates.c.kind == "systems")
    return connection.execute(
        select(updates).where(own, updates.c.number.in_(numbers)).order_by(updates.c.number)
    ).all()


def known(connection: Connection, classification: str) -> list[str]:
    """Those that are listed, and then any other that has had a run."""
    return list(dict.fromkeys([*order(connection, classification), *with_runs(connection, classification)]))


def require_known(connection: Connection, classification: str, system: str) -> None:
    if system not in (names := known(connection, classification)):
        remedy = f"Its systems are {', '.join(names)}." if names else "Post a forecast first."
        raise NotFound(f"system {system!r} in", classification, remedy)


def admit(connection: Connection, classification: str, system: str) -> None:
    """Once there is a list, a run starts no new system, as it is more likely a misspelt one."""
    if order(connection, classification) and system not in (names := known(connection, classification)):
        raise InputError(
            "unknown_system",
            f"The systems of {classification} are {', '.join(names)}, and {system!r} is none of them. "
            "Check its spelling, or add it to the classification's `systems`.",
        )


def prefer(connection: Connection, classification: str, names: Sequence[str]) -> None:
    """A name without runs is a new system only if the list leaves out none that it could stand for."""
    editions.advance(connection, classification)
    new = [name for name in names if name not in known(connection, classification)]
    if new and (left_out := [name for name in with_runs(connection, classification) if name not in names]):
        raise InputError(
            "unknown_system",
            f"{new[0]!r} has no runs, and the list leaves out {', '.join(left_out)}. Check its spelling. "
            "To add a system before its first run, list it together with all that have runs.",
        )
    set_order(connection, classification, names)


def set_order(connection: Connection, classification: str, names: Sequence[str]) -> None:
    if list(names) != order(connection, classification):
        shown = update(resources).where(resources.c.id == classification).values(systems=list(names) or None)
        connection.execute(shown)
        record(connection, classification, [Change("systems", {"systems": names})])
