"""The page of anything that is waiting, running, failed or cancelled."""

from fastapi import Request, Response
from sqlalchemy import Connection

from api.pages.rendering import render
from api.schemas.answers import Computed
from api.schemas.jobs import Job
from ctc_store import jobs


def page(request: Request, connection: Connection, resource: Computed, kind: str, path: str) -> Response:
    """`path` is where its spec can be posted again."""
    job = Job.of(jobs.get(connection, resource.job))
    return render(request, "unfinished.html", resource=resource, kind=kind, path=path, job=job)
