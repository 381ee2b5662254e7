"""Weighs an answer, and makes it where it does no harm: a light one here, and any other in a helper."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from fastapi import Response
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, Finished
from ctc_api.bulk.lane import Lane
from ctc_api.bulk.workshop import Workshop
from ctc_store.files.volume import Volume
from ctc_store.store import Store

ANSWERING: ContextVar[Connection] = ContextVar("answering")
"""The snapshot from which an answer is being made. Any page reads its titles there."""


class Estimate(NamedTuple):
    weight: int
    version: Hashable = None
    """What changes whenever the answer does. Without it, clients share only work that has not begun."""


class Question(ABC):
    """What a client asks. A subclass is a frozen dataclass: it is the key for sharing, and is pickled."""

    @abstractmethod
    def estimate(self, connection: Connection) -> Estimate: ...

    @abstractmethod
    def answer(self, connection: Connection, volume: Volume) -> Content: ...


class Reader:
    def __init__(self, workshop: Workshop, processes: int) -> None:
        self._workshop = workshop
        self._lane: Lane[Finished] = Lane(processes)

    async def respond(self, question: Question) -> Response:
        found = await self._workshop.here(_answer_if_light, question)
        if isinstance(found, Estimate):
            found = await self._lane.share(
                (question, found.version),
                partial(self._workshop.apart, _answer, question),
                long=found.weight > weights.LONG,
                volatile=found.version is None,
            )
        return found.response()


def _answer_if_light(store: Store, question: Question) -> Finished | Estimate:
    with store.database.snapshot() as connection:
        estimate = question.estimate(connection)
        return estimate if estimate.weight > weights.LIGHT else _finished(store, connection, question)


def _answer(store: Store, question: Question) -> Finished:
    with store.database.snapshot() as connection:
        return _finished(store, connection, question)


def _finished(store: Store, connection: Connection, question: Question) -> Finished:
    token = ANSWERING.set(connection)
    try:
        return question.answer(connection, store.volume).finish()
    finally:
        ANSWERING.reset(token)
