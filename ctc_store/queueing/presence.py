"""Which slots are alive. Each checks in again and again, and counts until its last check-in lapses."""

import socket
from typing import get_args

from sqlalchemy import Connection, delete, func, insert, select

from ctc_store.db.tables import Now, slots
from ctc_store.settings import QueueName


def check_in(connection: Connection, slot: str, queue: QueueName, seconds: float) -> None:
    check_out(connection, slot)
    where = {"id": slot, "host": socket.gethostname(), "queue": queue}
    connection.execute(insert(slots).values(**where, alive_until=Now() + seconds))


def check_out(connection: Connection, slot: str) -> None:
    """Forget this slot, and those that died without a word."""
    gone = select(slots.c.id).where((slots.c.id == slot) | (slots.c.alive_until < Now()))
    connection.execute(delete(slots).where(slots.c.id.in_(gone.with_for_update(skip_locked=True))))


def workers(connection: Connection, *, here: bool = False) -> dict[QueueName, int]:
    """The number of live slots of every queue, busy or idle. `here` keeps to this host."""
    live = select(slots.c.queue, func.count()).where(slots.c.alive_until >= Now()).group_by(slots.c.queue)
    if here:
        live = live.where(slots.c.host == socket.gethostname())
    return dict.fromkeys(get_args(QueueName), 0) | dict(connection.execute(live).all())
