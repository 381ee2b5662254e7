"""Files, datasets, classifications and the rest: made, found and deleted in one way."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, Select, delete, exists, func, insert, or_, select, update

from ctc_engine.errors import InputError
from ctc_engine.specs.classification import ClassificationSpec
from ctc_store.db import tables
from ctc_store.db.tables import aliases, inputs, resources
from ctc_store.errors import Busy, Conflict, NotFound
from ctc_store.queueing import jobs
from ctc_store.settings import QueueName

_WITH_STATUS = select(resources, tables.jobs.c.status, tables.jobs.c.error).outerjoin(tables.jobs)
# Days and runs outlive the requests that brought them, so nothing else shows that such a part is in use.
_HAS_PUBLISHED = or_(
    exists().where(tables.days.c.classification == resources.c.id, tables.days.c.posted_at.is_not(None)),
    exists().where(tables.runs.c.classification == resources.c.id),
)


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(8)}"


@dataclass
class Draft:
    """A resource that a job is to compute."""

    kind: str
    name: str | None
    spec: dict[str, Any]
    inputs: Mapping[str, str]
    """The id of each resource that it is made from, and the kind which that must be."""
    known: dict[str, Any] | None = None
    """What its answers hold from the start. The job's result takes the place of this."""
    id: str = field(init=False)

    def __post_init__(self) -> None:
        self.id = new_id(self.kind)


def of_kind(kind: str) -> Select[Any]:
    return _WITH_STATUS.where(resources.c.kind == kind)


def made_from(kind: str, input: str) -> Select[Any]:
    return of_kind(kind).where(resources.c.id.in_(select(inputs.c.resource).where(inputs.c.input == input)))


def outside_studies(kind: str) -> Select[Any]:
    """Those that are no study's parts."""
    study = resources.alias("study")
    return of_kind(kind).where(~exists().where(study.c.kind == "study", study.c.job == resources.c.job))


def study_of(connection: Connection, part: Row[Any]) -> Row[Any] | None:
    return connection.execute(of_kind("study").where(resources.c.job == part.job)).first()


def steps_of(connection: Connection, resource: Row[Any]) -> list[Row[Any]]:
    """What is made for it alone, each by a job of its own. They are cancelled and deleted with it."""
    if not (ids := (resource.result or {}).get("steps")):
        return []
    found = connection.execute(_WITH_STATUS.where(resources.c.id.in_(ids)))
    return sorted(found, key=lambda step: ids.index(step.id))


def datasets_of(spec: Mapping[str, Any]) -> list[str]:
    """The id of each variable's dataset, the main one first. An imported classification has none."""
    return [spec["dataset"], *spec["other_datasets"]] if spec.get("dataset") else []


def spec_of(classification: Row[Any]) -> ClassificationSpec:
    """The engine's part of its stored request."""
    own = classification.spec.keys() & ClassificationSpec.model_fields.keys()
    return ClassificationSpec.model_validate({name: classification.spec[name] for name in own})


def find(connection: Connection, kind: str, id: str) -> Row[Any] | None:
    return connection.execute(of_kind(kind).where(resources.c.id == id)).first()


def get(connection: Connection, kind: str, id: str) -> Row[Any]:
    resource = find(connection, kind, id)
    if resource is None:
        raise NotFound(kind, id)
    return resource


def get_finished(connection: Connection, kind: str, id: str) -> Row[Any]:
    resource = get(connection, kind, id)
    if resource.status in jobs.ACTIVE:
        raise Conflict("not_ready", f"{id} is still being computed. Wait for it with `?wait=` on its GET.")
    refuse_failed(resource)
    return resource


def get_input(connection: Connection, kind: str, id: str) -> Row[Any]:
    """A resource that a spec names. It may still be being computed."""
    resource = find(connection, kind, id)
    if resource is None:
        raise InputError("unknown_input", f"There is no {kind} {id!r}. Create it first, and give its `id`.")
    refuse_failed(resource)
    return resource


def refuse_failed(resource: Row[Any]) -> None:
    if resource.status == "failed":
        called = f"{resource.id} ({resource.name})" if resource.name else resource.id
        raise Conflict(f"{resource.kind}_failed", f"{called} failed: {resource.error['detail']}")
    if resource.status == "dismissed":
        raise Conflict(f"{resource.kind}_dismissed", f"{resource.id} was cancelled. Post it again.")


def made_by(connection: Connection, attempt: jobs.Attempt) -> Sequence[Row[Any]]:
    """What an attempt is to make: nothing, if it has lapsed."""
    return connection.execute(_WITH_STATUS.where(attempt.holds)).all()


def inputs_of(connection: Connection, ids: Sequence[str]) -> Sequence[Row[Any]]:
    used = select(inputs.c.input).where(inputs.c.resource.in_(ids))
    return connection.execute(_WITH_STATUS.where(resources.c.id.in_(used))).all()


def submit(connection: Connection, queue: QueueName, main: Draft, *parts: Draft) -> str:
    """Accept one job, of the main draft's kind, that computes all the drafts. They may use each other."""
    job = new_id("job")
    accepted = {"id": job, "kind": main.kind, "resource": main.id, "queue": queue}
    connection.execute(insert(tables.jobs), accepted)
    for draft in main, *parts:
        row = {"id": draft.id, "kind": draft.kind, "name": draft.name, "spec": draft.spec, "job": job}
        connection.execute(insert(resources), row | {"result": draft.known})
    for draft in main, *parts:
        for id, kind in draft.inputs.items():
            get_input(connection, kind, id)
            connection.execute(insert(inputs), {"resource": draft.id, "input": id})
    return main.id


def refuse_full_queue(connection: Connection, queue: QueueName, limit: int) -> None:
    """Queues count apart, so training never turns a forecast away."""
    waiting = select(func.count()).where(tables.jobs.c.status == "accepted", tables.jobs.c.queue == queue)
    if connection.execute(waiting).scalar_one() >= limit:
        raise Busy(
            "queue_full",
            f"The {queue} queue already has {limit:,} waiting jobs. "
            "Try again later, cancel some, or raise CTC_MAX_WAITING_JOBS.",
        )


def cancel(connection: Connection, job: str) -> None:
    """With the jobs of its resource's steps."""
    asked = jobs.get(connection, job)
    if jobs.dismiss(connection, job) and (resource := find(connection, asked.kind, asked.resource)):
        for step in steps_of(connection, resource):
            jobs.dismiss(connection, step.job)


def remove(connection: Connection, kind: str, id: str) -> list[str]:
    """Delete a resource and those of its parts that nothing else uses, cancelling its job.

    Return their locations, to be discarded after the commit.
    """
    resource = get(connection, kind, id)
    its_job = (resources.c.job == resource.job) & (tables.jobs.c.resource == id)
    parts = connection.execute(_WITH_STATUS.where(its_job, resources.c.id != id, ~_HAS_PUBLISHED)).all()
    # The job's row is locked before the resource's, in the same order as by a worker that is finishing.
    if resource.job:
        jobs.dismiss(connection, resource.job)
    if users := delete_unless_used(connection, id):
        more = f" and {len(users) - 20} more" if len(users) > 20 else ""
        raise Conflict("in_use", f"{id} is used by {', '.join(users[:20])}{more}. Delete those first.")
    # Parts use each other, so one that goes may free more.
    left = list(parts)
    while len(used := [part for part in left if delete_unless_used(connection, part.id)]) < len(left):
        left = used
    unused = ~exists().where(resources.c.job == resource.job)
    connection.execute(delete(tables.jobs).where(tables.jobs.c.id == resource.job, unused))
    steps = [
        place for one in steps_of(connection, resource) for place in remove(connection, one.kind, one.id)
    ]
    return steps + [row.location for row in (resource, *parts) if row.location and row not in left]


def delete_unless_used(connection: Connection, id: str) -> Sequence[str]:
    """Return its users."""
    connection.execute(select(resources.c.id).where(resources.c.id == id).with_for_update())
    names = connection.scalars(select(aliases.c.id).where(aliases.c.classification == id).order_by("id"))
    users = [f"the alias {name}" for name in names]
    direct = select(inputs.c.resource).where(inputs.c.input == id)
    # A step goes only with its whole, so that is named in its place.
    steps = select(resources.c.id).where(resources.c.id.in_(direct), resources.c.kind == "simulation")
    named = (inputs.c.input == id) & inputs.c.resource.not_in(steps) | inputs.c.input.in_(steps)
    users += connection.scalars(select(inputs.c.resource).where(named).distinct().order_by("resource"))
    if not users:
        _note_need_of_files(connection, id)
        connection.execute(delete(resources).where(resources.c.id == id))
    return users


def _note_need_of_files(connection: Connection, user: str) -> None:
    """Whoever deletes a dataset may mean to read its files again, so they must not expire at once."""
    used = resources.c.id.in_(select(inputs.c.input).where(inputs.c.resource == user))
    files = select(resources.c.id).where(used, resources.c.kind == "file")
    # Locked in order, as a rival may be deleting another user of the same files.
    connection.execute(files.order_by(resources.c.id).with_for_update(key_share=True))
    connection.execute(
        update(resources).where(used, resources.c.kind == "file").values(needed_at=tables.Now())
    )


def set_publisher(connection: Connection, id: str, key: str) -> None:
    connection.execute(update(resources).where(resources.c.id == id).values(publisher=key))
