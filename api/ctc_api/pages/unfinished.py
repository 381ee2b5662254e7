"""The page of anything that is waiting, running, failed or cancelled."""

from sqlalchemy import Connection

from ctc_api.bulk.bodies import Content
from ctc_api.pages.rendering import Visit
from ctc_api.schemas.answers import Computed
from ctc_api.schemas.jobs import Job
from ctc_store.queueing import jobs


def page(visit: Visit, connection: Connection, resource: Computed, kind: str, path: str) -> Content:
    """`path` is where its spec can be posted again."""
    job = Job.of(jobs.get(connection, resource.job))
    return visit.render("unfinished.html", resource=resource, kind=kind, path=path, job=job)
