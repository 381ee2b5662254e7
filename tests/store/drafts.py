"""One transaction for each step, as the API and the workers take them."""

from ctc_store.queueing import jobs
from ctc_store.records import resources, results


def write(store, change, *arguments):
    with store.database.write() as connection:
        return change(connection, *arguments)


def submit(store, *inputs, queue="training"):
    draft = resources.Draft("dataset", None, {}, dict.fromkeys(inputs, "dataset"))
    return write(store, resources.submit, queue, draft)


def look(store, id):
    return write(store, resources.get, "dataset", id)


def claim(store, queue="training", lease=60):
    return write(store, jobs.claim, queue, lease)


def finish(store, attempt, id, **fields):
    write(store, results.commit, attempt, {id: results.Result(fields=fields)})
