"""Names for classifications, which move only on request, and the history of their moves."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, insert, select, update

from ctc_store.db.tables import alias_moves, aliases
from ctc_store.errors import Busy, Conflict, NotFound
from ctc_store.records import editions, resources, updates
from ctc_store.records.days import catalogues
from ctc_store.records.desk import reforecasts, succession


def every() -> Select[Any]:
    return select(aliases, aliases.c.id.label("name"))


def target(reference: ColumnElement[str] | str) -> ColumnElement[str]:
    """The id behind an alias. Anything else stands for itself."""
    named = select(aliases.c.classification).where(aliases.c.id == reference)
    return func.coalesce(named.scalar_subquery(), reference)


def resolve(connection: Connection, reference: str) -> str:
    return connection.execute(select(target(reference))).scalar_one()


def get(connection: Connection, name: str) -> Row[Any]:
    alias = connection.execute(every().where(aliases.c.id == name)).first()
    if alias is None:
        raise NotFound("alias", name, "`/aliases` lists them.")
    return alias


def history(connection: Connection, name: str) -> Sequence[Row[Any]]:
    """Oldest first. It is empty for anything but an alias."""
    own = select(alias_moves).where(alias_moves.c.alias == name)
    return connection.execute(own.order_by(alias_moves.c.number)).all()


def named_at(connection: Connection, name: str, as_of: float) -> str | None:
    """Before it was made, the first that it named, whose own past is the alias's."""
    moves = history(connection, name)
    made = [move for move in moves if move.arrived_at <= as_of] or moves[:1]
    return made[-1].classification if made else None


def put(connection: Connection, name: str, reference: str, force: bool = False) -> Row[Any]:
    """Only a finished classification will do, so that a move never leaves readers without answers."""
    id = resources.get_input(connection, "classification", resolve(connection, reference)).id
    new = resources.get_finished(connection, "classification", id)
    left = connection.scalar(select(aliases.c.classification).where(aliases.c.id == name).with_for_update())
    if left == id:
        return get(connection, name)
    # No change to either can now fall between the two feeds. Rival moves lock in the same order.
    for one in sorted({id, left or id}):
        editions.advance(connection, one)
    forced = bool(left) and _hand_over(connection, name, left, new, force)
    moves, (joined_after, changed_at) = history(connection, name), updates.last(connection, id)
    at = max(editions.arrival(connection), changed_at, *(move.arrived_at for move in moves[-1:]))
    if left:
        connection.execute(
            update(aliases).where(aliases.c.id == name).values(classification=id, updated_at=at)
        )
        ending = update(alias_moves).where(alias_moves.c.alias == name, alias_moves.c.number == len(moves))
        connection.execute(ending.values(left_after=updates.last(connection, left)[0]))
    else:
        connection.execute(
            insert(aliases), {"id": name, "classification": id, "created_at": at, "updated_at": at}
        )
    move = {"alias": name, "number": len(moves) + 1, "classification": id, "arrived_at": at}
    connection.execute(insert(alias_moves), move | {"forced": forced, "joined_after": joined_after})
    return get(connection, name)


def _hand_over(connection: Connection, name: str, left: str, new: Row[Any], force: bool) -> bool:
    """Give the new classification what it can take of the old one's. Return whether that needed force."""
    old = resources.get(connection, "classification", left)
    numbers = succession.numbers(connection, old, new)
    if (change := _change_of_meaning(connection, old, new, numbers)) and not force:
        raise Conflict("renumbers_types", f"Moving {name} would change what its numbers mean: {change}")
    if numbers:
        succession.carry_published(connection, old, new, numbers)
        succession.carry_names(connection, old, new, numbers)
    succession.carry_systems(connection, old, new)
    reforecasts.carry(connection, old.id, new.id)
    return bool(change)


def pass_on(connection: Connection, classification: str, posted_at: float) -> None:
    """After a job has published: an alias that left while the job was on its way must not lose by it."""
    left, following = alias_moves.alias("left"), alias_moves.alias("following")
    named = (
        select(aliases.c.classification)
        .distinct()
        .where(
            aliases.c.classification != classification,
            (left.c.alias == aliases.c.id) & (left.c.classification == classification),
            (following.c.alias == aliases.c.id) & (following.c.number == left.c.number + 1),
            following.c.arrived_at >= round(posted_at, 3),
        )
    )
    for id in connection.scalars(named.order_by(aliases.c.classification)).all():
        editions.advance(connection, id)
        old, new = (resources.get(connection, "classification", one) for one in (classification, id))
        if numbers := succession.numbers(connection, old, new):
            succession.carry_published(connection, old, new, numbers)


def hold(connection: Connection, reference: str, classification: str) -> None:
    """Keep an alias in its place until the commit, so that a move finds this change or job."""
    named = select(aliases.c.classification).where(aliases.c.id == reference).with_for_update(read=True)
    if connection.scalar(named) not in (None, classification):
        raise Busy("alias_moved", f"{reference} moved while this request was on its way. Send it again.")


def _change_of_meaning(
    connection: Connection, old: Row[Any], new: Row[Any], numbers: succession.Numbers | None
) -> str | None:
    if numbers is None and "merge" in new.spec:
        return (
            f"{new.id} has other groups of types than {old.id}. Give it an alias of its own, or set `force` "
            "to move without the forecasts. After a refit with `match`, merge the same types as before."
        )
    if numbers is None:
        return (
            f"not every type of {old.id} is known to be one of {new.id}. Fit again with `match`, which keeps "
            "the numbers, published days and forecasts, or set `force` to move without them."
        )
    changes = [f"type {was} becomes {now}" for was, now in numbers.items() if was != now]
    if match := new.result["summary"].get("match"):
        held = {one["type"] for one in match}
        used = (info.type for info in catalogues.get_types(connection, old.id) if info.days)
        changes += [f"type {was} ends, and its days go to others" for was in used if numbers[was] not in held]
    return f"{', '.join(changes)}. Set `force` once its readers expect that." if changes else None


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(aliases).where(aliases.c.id == get(connection, name).id))
