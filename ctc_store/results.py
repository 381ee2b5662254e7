"""What a job gives back, and its arrival in the database."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, update

from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.evaluation import Evaluation
from ctc_store import catalogues, evaluations, jobs
from ctc_store.tables import resources

MODEL, COMPOSITES = "model.nc", "composites.nc"
"""The files in a classification's folder."""


class Checksum(BaseModel):
    name: str
    size: int
    sha256: str


class Provenance(BaseModel):
    """With the classification's own spec, all that is needed to make it again."""

    inputs: list[Checksum]
    dataset: dict[str, Any]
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
    days: list[catalogues.Day] = []
    evaluation: Evaluation | None = None


def commit(connection: Connection, attempt: jobs.Attempt, results: Mapping[str, Result]) -> None:
    """End the job with these results, by resource id. An attempt that has lapsed writes nothing."""
    if jobs.succeed(connection, attempt):
        for id, result in results.items():
            connection.execute(update(resources).where(resources.c.id == id).values(result=result.fields))
            catalogues.add_types(connection, id, result.types)
            catalogues.add_days(connection, id, result.days)
            if result.evaluation:
                evaluations.add(connection, id, result.evaluation)
