"""How long work tells its caller where it is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Listener = Callable[[float, str], None]


class _Span(NamedTuple):
    listener: Listener | None = None
    start: float = 0
    width: float = 1
    name: str = ""


_NOBODY = _Span()
_span = ContextVar("span", default=_NOBODY)


@contextmanager
def _within(span: _Span) -> Iterator[None]:
    token = _span.set(span)
    try:
        yield
    finally:
        _span.reset(token)


@contextmanager
def listen(listener: Listener) -> Iterator[None]:
    """Call `listener(fraction, stage)` as the work inside advances. The fraction never falls."""
    furthest = 0.0

    def forward(fraction: float, stage: str) -> None:
        nonlocal furthest
        furthest = min(max(furthest, fraction), 1)
        listener(furthest, stage)

    with _within(_Span(forward)):
        yield


def advance(fraction: float) -> None:
    """Say that this fraction of the current stage is done."""
    span = _span.get()
    if span.listener:
        span.listener(span.start + fraction * span.width, span.name)


@contextmanager
def stage(name: str, start: float, end: float) -> Iterator[None]:
    """Let the work inside fill `start` to `end` of the current stage. An empty name keeps that stage's."""
    outer = _span.get()
    width = (end - start) * outer.width
    with _within(_Span(outer.listener, outer.start + start * outer.width, width, name or outer.name)):
        advance(0)
        yield
        advance(1)


def steps(items: Sequence[T]) -> Iterator[T]:
    """Yield the items, and let the work on each fill an equal part of the current stage."""
    outer = _span.get()
    width = outer.width / max(len(items), 1)
    for done, item in enumerate(items):
        # If the work fails, the stage around this loop puts its own span back.
        _span.set(outer._replace(start=outer.start + done * width, width=width))
        yield item
        advance(1)
    _span.set(outer)


def counted(items: Sequence[T]) -> Iterator[T]:
    """Yield the items, advancing the current stage after each."""
    for done, item in enumerate(items, 1):
        yield item
        advance(done / len(items))
