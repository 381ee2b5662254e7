"""Probes and metrics, for whatever runs the service."""

import logging
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel, Field
from sqlalchemy import select

from ctc_api.freshness import Freshness
from ctc_api.metrics import JobMetrics
from ctc_api.parameters import TheStore
from ctc_store.db.tables import identity
from ctc_store.queueing import presence
from ctc_store.settings import QueueName
from ctc_store.store import Store

router = APIRouter(tags=["health"])
log = logging.getLogger(__name__)


class Readiness(BaseModel):
    status: Literal["ok", "degraded"] = Field(description="Degraded: jobs are accepted, but some must wait.")
    database: Literal["ok"]
    broker: Literal["ok", "unavailable"]
    workers: dict[QueueName, int] = Field(description="Each queue's live slots.")


@router.get("/healthz")
async def check_alive() -> dict[str, str]:
    """The process answers."""
    return {"status": "ok"}


@router.get("/readyz")
def check_ready(store: TheStore) -> Readiness:
    """The database answers too; otherwise 503. Reading and accepting jobs need no broker or worker."""
    with store.database.read() as connection:
        connection.execute(select(identity)).one()
        workers = presence.workers(connection)
    broker = _broker_state(store)
    status = "ok" if broker == "ok" and all(workers.values()) else "degraded"
    return Readiness(status=status, database="ok", broker=broker, workers=workers)


def _broker_state(store: Store) -> Literal["ok", "unavailable"]:
    try:
        with store.broker.celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:  # Each transport has errors of its own.
        log.warning("The broker is unavailable: %s", error)
        return "unavailable"
    return "ok"


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(store: TheStore) -> Response:
    """Queues, workers, job times and failures, and the ages of the newest days and runs, for Prometheus."""
    with store.database.read() as connection:
        text = generate_latest(JobMetrics(connection)) + generate_latest(Freshness(connection))
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
