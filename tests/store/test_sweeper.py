import os
import socket
from contextlib import closing, nullcontext

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from ctc_store.db.database import is_outage
from ctc_store.files.volume import UNFINISHED
from ctc_store.queueing import jobs
from ctc_store.store import Store
from ctc_store.sweeper import sweep
from tests.servers import eventually, private_redis
from tests.store.drafts import claim, finish, look, submit, write


def test_a_sweep_publishes_for_a_job_whose_message_was_lost(store):
    submit(store)
    with store.broker.celery.connection_for_read() as connection:
        channel = connection.default_channel
        assert channel.basic_get("training") is None
        sweep(store)
        assert channel.basic_get("training", no_ack=True) is not None
        assert channel.basic_get("quick") is None
        assert channel.session.scalar(text("SELECT count(*) FROM kombu_message")) == 0


@pytest.mark.parametrize("redis", [False, True])
def test_a_queue_that_nobody_serves_holds_one_message(store, redis):
    submit(store)
    with private_redis() if redis else nullcontext() as server:
        settings = store.settings.model_copy(update={"broker_url": server and server.url})
        with closing(Store(settings)) as own, own.broker.celery.connection_for_read() as connection:
            for _ in range(2):
                for _ in range(3):
                    sweep(own)
                taken = [connection.default_channel.basic_get("training", no_ack=True) for _ in range(2)]
                assert [message is not None for message in taken] == [True, False]


@pytest.mark.parametrize("name", ["CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL"])
def test_another_programs_celery_settings_are_not_ours(store, monkeypatch, name):
    monkeypatch.setenv(name, "memory://")
    with closing(Store(store.settings)) as own:
        for connect in own.broker.celery.connection_for_read, own.broker.celery.connection_for_write:
            assert connect().hostname.endswith("broker.sqlite")


def test_a_broker_that_never_answers_neither_blocks_nor_loses_the_job(store, caplog):
    id = submit(store)
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        url = f"redis://127.0.0.1:{frozen.getsockname()[1]}"
        with closing(Store(store.settings.model_copy(update={"broker_url": url}))) as cut_off:
            cut_off.broker.dispatch()
    assert "could not be woken" in caplog.text
    assert look(store, id).status == "accepted"


def test_a_sweep_removes_only_what_nothing_owns(store):
    def start():
        id = submit(store)
        attempt = claim(store)
        folder = store.volume.root / look(store, id).location
        folder.mkdir()
        (folder / UNFINISHED).touch()
        return id, attempt, folder

    (id, attempt, finished), (_, _, running), (_, doomed, failed) = start(), start(), start()
    finish(store, attempt, id)
    write(store, jobs.fail, doomed, "bad", "Bad.")
    arriving, stalled = (store.volume.root / (store.volume.new_upload() + UNFINISHED) for _ in range(2))
    arriving.write_text("The first bytes")
    stalled.write_text("The first bytes")
    os.utime(stalled, (0, 0))
    sweep(store)
    assert set(store.volume.root.glob("*/*")) == {finished, running, arriving}
    assert not failed.exists()


def test_a_sweep_leaves_scratch_space_only_to_a_running_attempt(store):
    submit(store)
    lost = claim(store)
    write(store, jobs.lose, lost, "killed")
    old, new = (store.volume.scratch(one.job, one.number) for one in (lost, claim(store)))
    for folder in old, new:
        (folder / "unzipped").mkdir(parents=True)
    sweep(store)
    assert (old.exists(), new.exists()) == (False, True)


@pytest.mark.parametrize("store", ["postgres"], indirect=True)
def test_a_worker_frozen_in_a_write_holds_up_no_sweep_and_loses_its_lock(store):
    stuck, other = submit(store), submit(store)
    attempt, _ = claim(store, lease=-1), claim(store, lease=-1)

    def is_requeued(id):
        sweep(store)
        return look(store, id).status == "accepted"

    with store.database.write() as connection:
        jobs.succeed(connection, attempt)
        assert (is_requeued(other), is_requeued(stuck)) == (True, False)
        connection.rollback()

    with closing(Store(store.settings.model_copy(update={"lease_seconds": 0.5}))) as worker:
        with pytest.raises(DBAPIError) as caught, worker.database.write_leased() as connection:
            assert jobs.succeed(connection, attempt)
            eventually(lambda: is_requeued(stuck))
        assert is_outage(caught.value)


def test_an_attempt_does_not_reuse_a_folder_after_a_restore(store):
    id = submit(store)
    claim(store)
    first = look(store, id).location
    with store.database.write() as connection:
        connection.execute(text("UPDATE jobs SET status = 'accepted', attempts = 0"))
    claim(store)
    assert look(store, id).location != first
