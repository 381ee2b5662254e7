"""Probes for whatever runs the service."""

from fastapi import APIRouter
from sqlalchemy import select

from api.parameters import TheStore
from ctc_store.tables import identity

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def check_alive() -> dict[str, str]:
    """The process answers."""
    return {"status": "ok"}


@router.get("/readyz")
def check_ready(store: TheStore) -> dict[str, str]:
    """The database answers too; otherwise 503. Reading and accepting jobs need no broker."""
    with store.database.read() as connection:
        connection.execute(select(identity)).one()
    return {"status": "ok"}
