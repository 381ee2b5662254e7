"""The page of anything that is waiting, running, failed or cancelled."""

from sqlalchemy import Connection

from ctc_api.bulk.bodies import Content
from ctc_api.pages.forms import setup
from ctc_api.pages.rendering import Visit
from ctc_api.schemas.answers import Computed
from ctc_api.schemas.jobs import Job
from ctc_store.queueing import jobs


def page(visit: Visit, connection: Connection, resource: Computed, kind: str) -> Content:
    """One that has ended has its form again, unless it is a part of a study."""
    job = Job.of(jobs.get(connection, resource.job))
    again = visit.may_write and job.status not in jobs.ACTIVE and job.resource == resource.id
    form = setup.for_retry(connection, kind, resource) if again else None
    return visit.render("unfinished.html", resource=resource, kind=kind, job=job, setup=form)
