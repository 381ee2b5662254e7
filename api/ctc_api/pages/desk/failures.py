"""The requests that were to feed a classification, and failed. A trial that publishes nothing is none."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, select

from ctc_store.db import paging, tables
from ctc_store.records import resources
from ctc_store.records.desk import systems


def failures(connection: Connection, id: str) -> list[Row[Any]]:
    """The last of the pushed days, of the retypings and of each system's forecasts, if it failed."""
    spec, days, runs = tables.resources.c.spec, tables.days, tables.runs

    def failed(kind: str, asked: ColumnElement[bool], *own: ColumnElement[bool]) -> list[Row[Any]]:
        ended = tables.jobs.c.status.in_(["failed", "successful"])
        last = paging.page(connection, resources.made_from(kind, id).where(asked, ended), None, 1)[0]
        brought = days if kind == "assignment" else runs
        # A later one that succeeded may have been deleted.
        later = exists().where(brought.c.classification == id, *own)
        return [
            one
            for one in last
            if one.status == "failed"
            and one.result["classification"] == id  # Not a refit's, which only reads this one's maps.
            and not connection.scalar(select(later.where(brought.c.posted_at > one.created_at)))
        ]

    system, known = spec["system"].as_string(), systems.known(connection, id)
    return [
        *failed("assignment", spec["publish"].as_string().is_not(None)),
        *failed("assignment", spec["maps_of"].as_string().is_not(None)),
        *(one for name in known for one in failed("forecast", system == name, runs.c.system == name)),
        # A system without a run may be misspelt, so any later run settles its failure.
        *failed("forecast", system.not_in(known)),
    ]
