from sqlalchemy import select

from ctc_store.db.tables import slots
from ctc_store.queueing import presence
from tests.store.drafts import write


def test_a_slot_counts_once_until_it_leaves_or_lapses(store):
    for slot, seconds in ("a", 60), ("a", 60), ("b", 60), ("silent", -1):
        write(store, presence.check_in, slot, "quick", seconds)
    assert write(store, presence.workers) == {"training": 0, "quick": 2}
    write(store, presence.check_out, "a")
    assert write(store, presence.workers) == {"training": 0, "quick": 1}
    with store.database.read() as connection:
        assert connection.scalars(select(slots.c.id)).all() == ["b"]
