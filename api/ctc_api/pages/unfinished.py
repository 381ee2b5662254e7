"""The page of anything that is waiting, running, failed or cancelled."""

from fastapi import Request, Response
from sqlalchemy import Connection

from ctc_api.pages.rendering import render
from ctc_api.schemas.answers import Computed
from ctc_api.schemas.jobs import Job
from ctc_store.queueing import jobs


def page(request: Request, connection: Connection, resource: Computed, kind: str, path: str) -> Response:
    """`path` is where its spec can be posted again."""
    job = Job.of(jobs.get(connection, resource.job))
    return render(request, "unfinished.html", resource=resource, kind=kind, path=path, job=job)
