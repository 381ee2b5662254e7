"""What a job gives back, and its arrival in the database."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, delete, select, update

from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.evaluation import Evaluation
from ctc_store.db.tables import inputs, resources
from ctc_store.queueing import jobs
from ctc_store.records import aliases, evaluations
from ctc_store.records.days import catalogues, day_files, publishing, retyping
from ctc_store.records.desk import forecasts, skill


class Checksum(BaseModel):
    name: str
    size: int
    sha256: str


class Provenance(BaseModel):
    """With the classification's own spec, all that is needed to make it again."""

    inputs: list[Checksum]
    dataset: dict[str, Any] | None
    """None for an imported model."""
    other_datasets: list[dict[str, Any]] = []
    software: dict[str, str]


class EvaluationProvenance(BaseModel):
    inputs: dict[str, list[Checksum]]
    """The files of each dataset."""
    software: dict[str, str]


class Result(BaseModel):
    """The rows of one computed resource. Its arrays are already in its folder."""

    fields: dict[str, Any]
    """What the resource gains in the API's answers."""
    types: list[TypeInfo] = []
    spec: dict[str, Any] | None = None
    """In place of the request's, where only the job can tell it."""
    days: Path | None = None
    """From `day_files.write`."""
    publish_to: str | None = None
    """The classification whose catalogue those days extend."""
    offer: publishing.Offer | None = None
    """The maps that come with them. A new classification's are those of the one that it matched."""
    frees: list[str] = []
    """Inputs that it no longer needs, and that may now be deleted."""
    merged_from: str | None = None
    """The classification whose types this one groups."""
    issue: forecasts.Issue | None = None
    evaluation: Evaluation | None = None


def commit(connection: Connection, attempt: jobs.Attempt, results: Mapping[str, Result]) -> None:
    """End the job with these results, by resource id. An attempt that has lapsed writes nothing."""
    if jobs.succeed(connection, attempt):
        for id, result in results.items():
            _add(connection, id, result)


def _add(connection: Connection, id: str, result: Result) -> None:
    posted_at = connection.execute(select(resources.c.created_at).where(resources.c.id == id)).scalar_one()
    fields = dict(result.fields)
    catalogues.add_types(connection, id, result.types)
    if result.days:
        catalogues.add_days(connection, id, day_files.rows(result.days))
    if result.publish_to:
        published = publishing.publish(
            connection, result.publish_to, None if result.publish_to == id else id, posted_at, result.offer
        )
        fields["published"] = published.model_dump(mode="json")
    connection.execute(delete(inputs).where(inputs.c.resource == id, inputs.c.input.in_(result.frees)))
    if result.issue:
        forecasts.add(connection, id, result.issue, posted_at)
        skill.calibrate_arrivals(connection, id, result.issue)
    if fed := result.issue.classification if result.issue else result.publish_to:
        aliases.pass_on(connection, fed, posted_at)
    if result.evaluation:
        evaluations.add(connection, id, result.evaluation)
    columns = {"result": fields} | ({"spec": result.spec} if result.spec else {})
    connection.execute(update(resources).where(resources.c.id == id).values(columns))
    if result.merged_from:
        retyping.carry_to_merge(connection, result.merged_from, id)
