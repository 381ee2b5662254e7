"""Which sets of a system's reforecasts correct its runs. A new set never removes an earlier one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

from sqlalchemy import Connection, Row, delete, select

from ctc_store.db import tables
from ctc_store.queueing import jobs
from ctc_store.records import resources

KIND = "reforecast"


def by_system(connection: Connection, classification: str) -> dict[str, list[Row[Any]]]:
    """In the order of their requests."""
    query = resources.made_from(KIND, classification).order_by(*tables.resources.c["created_at", "id"])
    found = defaultdict(list)
    for row in connection.execute(query):
        found[row.spec["system"]].append(row)
    return found


def in_use(sets: Sequence[Row[Any]]) -> list[Row[Any]]:
    """Of one system's, the successful ones from the last that was to replace the others."""
    ready = [row for row in sets if row.status == "successful"]
    return ready[max((place for place, row in enumerate(ready) if row.spec["replace"]), default=0) :]


def needed(sets: Sequence[Row[Any]]) -> dict[str, str]:
    """The inputs of a run that is posted now. It waits only for a system's first sets, and carried ones.

    Nobody watches the job that carries sets to a refit. If it failed, runs are refused with its error, rather
    than left uncorrected.
    """
    since = list(takewhile(lambda row: row.status != "successful", reversed(sets)))[::-1]
    waiting = [row for row in since if row.status in jobs.ACTIVE or row.spec.get("carried")]
    rows = waiting if any(row.spec.get("carried") for row in waiting) else in_use(sets) or waiting
    return {row.id: KIND for row in rows}


def remove(connection: Connection, id: str) -> list[str]:
    """As `resources.remove`. A job that has ended needs the set no more, and does not hold it."""
    ended = select(tables.resources.c.id).join(tables.jobs).where(tables.jobs.c.status.not_in(jobs.ACTIVE))
    uses = tables.inputs.c
    connection.execute(delete(tables.inputs).where(uses.input == id, uses.resource.in_(ended)))
    return resources.remove(connection, KIND, id)


def carry(connection: Connection, old: str, new: str) -> None:
    """Have a refit take over the sets of each system, unless its own are newer than any that was sent."""
    own = by_system(connection, new)
    for system, sets in by_system(connection, old).items():
        sources, held = _usable(sets), own.get(system)
        sent = [row.created_at for row in sets if row.id in sources and not row.spec.get("carried")]
        if sources and (not held or max(sent, default=0) > held[-1].created_at):
            spec = {"system": system, "replace": bool(held), "carried": sources}
            inputs = dict.fromkeys(sources, KIND) | {new: "classification"}
            resources.submit(
                connection, "quick", resources.Draft(KIND, None, spec, inputs, {"classification": new})
            )


def _usable(sets: Iterable[Row[Any]]) -> list[str]:
    return list(needed([row for row in sets if row.status in ("successful", *jobs.ACTIVE)]))
