import os
import socket
from contextlib import closing

from sqlalchemy import text

from ctc_store import jobs
from ctc_store.store import Store
from ctc_store.sweeper import sweep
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
        return id, attempt, folder

    (id, attempt, finished), (_, _, running), (_, doomed, failed) = start(), start(), start()
    finish(store, attempt, id)
    write(store, jobs.fail, doomed, "bad", "Bad.")
    arriving, stalled = (store.volume.root / store.volume.new_upload() for _ in range(2))
    arriving.touch()
    stalled.touch()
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
