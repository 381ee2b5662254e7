"""What one classification's numbers mean in another, and what the other takes over."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Row, func, insert, literal, select, update

from ctc_store.db import tables
from ctc_store.db.tables import days, packed_runs, runs
from ctc_store.records import editions, resources, updates
from ctc_store.records.days import catalogues, retyping
from ctc_store.records.desk import forecasts, skill, systems
from ctc_store.records.desk.forecasts import InForce

Numbers = dict[int, int]
"""Each old type's number in the new classification."""

_BY_TYPE = "probabilities", "calibrated", "climatology"


def numbers(connection: Connection, old: Row[Any], new: Row[Any]) -> Numbers | None:
    """None unless every old type is known to be one of the new."""
    own = range(1, old.result["summary"]["k"] + 1)
    forth, back = _ancestry(connection, new), _ancestry(connection, old)
    if common := next((id for id in forth if id in back), None):
        found = {back[common][number]: forth[common][number] for number in back[common]}
        if found.keys() == set(own):
            return found
    same = _merged_alike(connection, old, new) or _agree(connection, old, new)
    return {number: number for number in own} if same else None


def _merged_alike(connection: Connection, old: Row[Any], new: Row[Any]) -> bool:
    """Whether they are the same groups of parents whose numbers mean the same, and no group has ended."""
    first, second = (
        resources.find(connection, "classification", one.spec.get("merged_from", "")) for one in (old, new)
    )
    if not (first and second and old.result["summary"]["merge"] == new.result["summary"]["merge"]):
        return False
    pairs = zip(*(catalogues.get_types(connection, one.id) for one in (old, new)), strict=True)
    found = numbers(connection, first, second)
    return bool(found and list(found) == list(found.values()) and all(b.days for a, b in pairs if a.days))


def _ancestry(connection: Connection, row: Row[Any]) -> dict[str, Numbers]:
    """For itself and each that it descends from by `match`, nearest first: that one's numbers in it."""
    found = {row.id: {number: number for number in range(1, row.result["summary"]["k"] + 1)}}
    while parent := resources.find(connection, "classification", row.spec.get("match") or ""):
        pairs = {one["was"]: one["type"] for one in row.result["summary"].get("match") or () if one["was"]}
        last = parent.result["summary"]["k"]
        step = {number: pairs.get(number, number) for number in range(1, last + 1)}
        found[parent.id] = {number: found[row.id][step[number]] for number in step}
        row = parent
    return found


def _agree(connection: Connection, old: Row[Any], new: Row[Any]) -> bool:
    """Whether they give the same number to all training days that they share, as a fixed rule does."""
    if any(old.result["summary"][key] != new.result["summary"][key] for key in ("k", "calendar")):
        return False
    one, other = days.alias("one"), days.alias("other")
    shared = select(one.c.type, other.c.type).join(other, one.c.date == other.c.date).distinct()
    for table, row in (one, old), (other, new):
        shared = shared.where(table.c.classification == row.id, table.c.revision == 0, table.c.type > 0)
    pairs = set(map(tuple, connection.execute(shared)))
    return pairs == {(info.type, info.type) for info in catalogues.get_types(connection, old.id) if info.days}


def carry_published(connection: Connection, old: Row[Any], new: Row[Any], numbers: Numbers) -> None:
    """Bring the new one up to date with the old one. Both are locked, and it is safe to repeat."""
    retyping.carry_days(connection, old, new, numbers)
    _carry_runs(connection, old, new, numbers)
    skill.carry_outcomes(connection, old.id, new.id, numbers)


def _carry_runs(connection: Connection, old: Row[Any], new: Row[Any], numbers: Numbers) -> None:
    """With their withdrawals.

    It keeps any run that it was sent itself, and that the old one never had.
    """
    theirs, own = _requests(connection, old.id), _requests(connection, new.id)
    offered = {(run.system, run.start): run for run in InForce(connection, old.id).listed()}
    held = {(run.system, run.start): run for run in InForce(connection, new.id).listed()}
    k, now, changes = new.result["summary"]["k"], editions.arrival(connection), []
    renumbered = numbers != {number: number for number in range(1, k + 1)}
    fresh = {
        "classification": literal(new.id),
        "arrived_at": literal(now),
        "first_arrived_at": forecasts.FIRST_ARRIVAL,
        "typed_by": func.coalesce(runs.c.typed_by, old.id),
    }
    copy = select(*(fresh.get(column.name, column) for column in runs.c))
    for key in sorted(key for key in theirs if not own[key] or own[key][-1] in theirs[key]):
        if (run := offered.get(key)) is None:
            if key in held:
                forecasts.withdraw(connection, new.id, *key)
        elif run.forecast not in own[key]:
            same = runs.c.forecast == run.forecast, runs.c.start == run.start
            source = copy.where(*same, runs.c.classification == old.id)
            connection.execute(insert(runs).from_select(runs.c.keys(), source))
            if renumbered:
                carried = *same, runs.c.classification == new.id
                document = connection.execute(select(runs.c.document).where(*carried)).scalar_one()
                document["days"] = [_renumbered(day, numbers, k) for day in document["days"]]
                connection.execute(update(runs).where(*carried).values(document=document))
            else:  # Or the next run to arrive would pack years of them again.
                packed = select(literal(new.id), *packed_runs.c["forecast", "start", "rows"])
                source = packed.where(
                    packed_runs.c.classification == old.id,
                    packed_runs.c.forecast == run.forecast,
                    packed_runs.c.start == run.start,
                )
                connection.execute(insert(packed_runs).from_select(packed_runs.c.keys(), source))
            changes.append(forecasts.change("run", run, held.get(key)))
    updates.record(connection, new.id, changes)


def carry_names(connection: Connection, old: Row[Any], new: Row[Any], numbers: Numbers) -> None:
    """Of a type's two names, the one that was given later stands, unless another type keeps that name."""
    theirs, own = _names(connection, old), _names(connection, new)
    later = {
        numbers[number]: name
        for number, (name, at) in theirs.items()
        if name != own[numbers[number]][0] and at > own[numbers[number]][1]
    }
    while taken := [
        number
        for number, name in later.items()
        if any(name.casefold() == own[other][0].casefold() for other in own.keys() - later.keys())
    ]:
        del later[taken[0]]
    if later:
        catalogues.rename_types(connection, new.id, later)


def _names(connection: Connection, row: Row[Any]) -> dict[int, tuple[str, float]]:
    """Each type's name, and when it was last given: here, or where a match took it from. If never, 0."""
    lineage, log = _ancestry(connection, row), tables.updates.c
    renamings = select(log.classification, log.facts, log.arrived_at).order_by(log.arrived_at)
    given = {
        (lineage[id][facts["type"]], facts["name"]): at
        for id, facts, at in connection.execute(
            renamings.where(log.classification.in_(lineage), log.kind == "name")
        )
    }
    types = catalogues.get_types(connection, row.id)
    return {info.type: (info.name, given.get((info.type, info.name), 0)) for info in types}


def carry_systems(connection: Connection, old: Row[Any], new: Row[Any]) -> None:
    """Unless the new one's own list was set later."""
    if systems.set_at(connection, old.id) > systems.set_at(connection, new.id):
        systems.set_order(connection, new.id, systems.order(connection, old.id))


def _requests(connection: Connection, classification: str) -> dict[tuple[str, str], list[str]]:
    """Those that brought a run, in force or not, by its system and start. The last posted is last."""
    found = defaultdict(list)
    own = select(*runs.c["system", "start", "forecast"]).where(runs.c.classification == classification)
    for system, start, forecast in connection.execute(own.order_by(runs.c.posted_at, runs.c.forecast)):
        found[system, start].append(forecast)
    return found


def _renumbered(day: dict[str, Any], numbers: Numbers, k: int) -> dict[str, Any]:
    def by_type(figures: Mapping[str, Any]) -> dict[str, Any]:
        return {str(numbers[int(key)]) if key.isdigit() else key: figure for key, figure in figures.items()}

    none = {str(number): 0.0 for number in range(1, k + 1)}
    return day | {
        "type": numbers[day["type"]],
        "member_types": {member: numbers[number] for member, number in day["member_types"].items()},
        **{key: none | by_type(day[key]) for key in _BY_TYPE if day.get(key)},
        **{key: by_type(day[key]) for key in ["member_indices"] if day.get(key)},
    }
