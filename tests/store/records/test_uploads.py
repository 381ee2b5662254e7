"""Uploads that nothing uses."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from sqlalchemy import update

from ctc_engine.errors import InputError
from ctc_store.db import tables
from ctc_store.records import resources, uploads
from ctc_store.sweeper import sweep
from tests.store.drafts import write

DAY = 86400


def send(store, id):
    (store.volume.root / (location := store.volume.new_upload())).write_text(id)
    fields = {"sha256": id, "name": None, "size": 1, "holder": None, "publisher": None}
    store.database.write_racing(partial(uploads.add, volume=store.volume, location=location, **fields))
    store.volume.discard([location])


def send_long_ago(store, *ids):
    for id in ids:
        send(store, id)
    aged = (
        update(tables.resources)
        .where(tables.resources.c.id.in_(ids))
        .values(created_at=tables.Now() - 9 * DAY)
    )
    write(store, lambda connection: connection.execute(aged))


def use(store, id):
    draft = resources.Draft("dataset", None, {}, {id: "file"})
    return store.database.write_racing(lambda connection: resources.submit(connection, "training", draft))


def on_disk(store):
    return {path.read_text() for path in store.volume.root.glob("uploads/*")}


def test_only_what_has_lain_idle_expires_and_only_if_the_operator_asks(store):
    send_long_ago(store, "idle", "used", "sent again", "lately used")
    send(store, "new")
    send(store, "sent again")
    use(store, "used")
    write(store, resources.remove, "dataset", use(store, "lately used"))
    sweep(store)
    assert len(on_disk(store)) == 5
    store.settings = store.settings.model_copy(update={"unused_upload_days": 7})
    sweep(store)
    assert on_disk(store) == {"used", "sent again", "lately used", "new"}
    assert {file.id for file in write(store, uploads.idle_for, 0)} == {"sent again", "lately used", "new"}


def test_a_purge_spares_what_is_sent_or_used_after_it_has_looked(store):
    send_long_ago(store, "idle", "used", "sent again")
    found = write(store, uploads.idle_for, DAY)
    use(store, "used")
    send(store, "sent again")
    assert [file.id for file in found if uploads.purge(store.database, store.volume, file)] == ["idle"]
    assert on_disk(store) == {"used", "sent again"}


def test_in_a_race_with_a_purge_no_accepted_request_loses_its_file(store):
    def send_and_use(id):
        send(store, id)
        return use(store, id)

    def use_if_there(id):
        try:
            return use(store, id)
        except InputError as error:
            assert error.code == "unknown_input"

    send_long_ago(store, *map(str, range(30)))
    with ThreadPoolExecutor(2) as pool:
        for file in write(store, uploads.idle_for, DAY):
            request = pool.submit(send_and_use if int(file.id) % 2 else use_if_there, file.id)
            pool.submit(uploads.purge, store.database, store.volume, file).result()
            assert bool(request.result()) == (file.id in on_disk(store))
