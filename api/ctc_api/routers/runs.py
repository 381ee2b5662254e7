"""Forecast runs, each known by its system and its start."""

from typing import Annotated

from fastapi import APIRouter, Path

from ctc_api.parameters import AsOf, PathId, TheStore
from ctc_api.schemas.text import START_PATTERN
from ctc_store.payloads.forms import WORD_PATTERN
from ctc_store.records import forecasts, resources
from ctc_store.records.forecasts import InForce, IssuedRun

router = APIRouter(prefix="/classifications/{id}/runs", tags=["forecasts"])
System = Annotated[str, Path(pattern=WORD_PATTERN)]
Start = Annotated[str, Path(pattern=START_PATTERN, description="In UTC.", examples=["2012-09-20T00:00"])]
_MINUTES = len("YYYY-MM-DDTHH:MM")


@router.get("/{system}/{start}")
def get_run(store: TheStore, id: PathId, system: System, start: Start, as_of: AsOf = None) -> IssuedRun:
    with store.database.read() as connection:
        resources.get_finished(connection, "classification", id)
        return InForce(connection, id, system, as_of).starting(system, start[:_MINUTES])


@router.delete("/{system}/{start}", status_code=204)
def withdraw_run(store: TheStore, id: PathId, system: System, start: Start) -> None:
    """Take it out of the timeline and of verification. An earlier `as_of` still shows it."""
    with store.database.write() as connection:
        resources.get_finished(connection, "classification", id)
        forecasts.withdraw(connection, id, system, start[:_MINUTES])
