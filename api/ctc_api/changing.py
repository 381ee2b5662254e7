"""A change to a classification, which never lands on one that the request's alias has just left."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Request
from sqlalchemy import Connection

from ctc_store.records import aliases


def hold_alias(connection: Connection, request: Request) -> None:
    if edition := request.scope.get("edition"):
        aliases.hold(connection, request.scope["reference"], edition.classification)


@contextmanager
def changing(request: Request) -> Iterator[Connection]:
    with request.state.store.database.write() as connection:
        hold_alias(connection, request)
        yield connection
