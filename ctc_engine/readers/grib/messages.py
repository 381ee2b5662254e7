"""A file's messages, in order or by place, with any damage refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import eccodes
import numpy as np

from ctc_engine.errors import InputError

_MOST_PADDING = 512
"""Bytes between messages: ECMWF pads with zeros, and bulletins have a heading."""


class Place(NamedTuple):
    offset: int
    field: int
    """NCEP packs several fields into one message."""


class Message:
    """One field's keys. A key that it lacks reads as the default."""

    def __init__(self, handle: int) -> None:
        self.handle = handle

    def has(self, key: str) -> bool:
        return bool(eccodes.codes_is_defined(self.handle, key))

    def integer(self, key: str, default: int = 0) -> int:
        return eccodes.codes_get_long(self.handle, key) if self.has(key) else default

    def real(self, key: str) -> float:
        return eccodes.codes_get_double(self.handle, key)

    def text(self, key: str) -> str:
        found = eccodes.codes_get_string(self.handle, key) if self.has(key) else ""
        return "" if found in ("unknown", "~") else found

    def array(self, key: str) -> np.ndarray:
        return eccodes.codes_get_double_array(self.handle, key)

    def size(self, key: str) -> int:
        return eccodes.codes_get_size(self.handle, key)

    def set(self, key: str, value: str | float) -> None:
        eccodes.codes_set(self.handle, key, value)


class Messages:
    """Each message that it gives lasts until the next is asked for."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._handle: int | None = None

    def __iter__(self) -> Iterator[tuple[Place, Message]]:
        end, place = 0, Place(0, 0)
        while message := self._next():
            if self._stream.tell() == end:
                place = Place(place.offset, place.field + 1)
            else:
                place = Place(message.integer("offset"), 0)
                self._require_padding(end, place.offset)
                end = self._stream.tell()
            yield place, message
        self._require_padding(end, self._stream.seek(0, 2))

    def at(self, place: Place) -> Message:
        eccodes.codes_grib_multi_support_reset_file(self._stream)
        self._stream.seek(place.offset)
        for _ in range(place.field + 1):
            message = self._next()
        if message is None:
            raise damaged("it ends before a message that it had")
        return message

    def release(self) -> None:
        if self._handle is not None:
            eccodes.codes_release(self._handle)
            self._handle = None

    def _next(self) -> Message | None:
        self.release()
        self._handle = eccodes.codes_grib_new_from_file(self._stream)
        return None if self._handle is None else Message(self._handle)

    def _require_padding(self, start: int, stop: int) -> None:
        """ecCodes passes in silence over whatever does not begin as a message does."""
        if start == stop:
            return
        resume = self._stream.tell()
        self._stream.seek(start)
        between = self._stream.read(min(stop - start, _MOST_PADDING + 1))
        self._stream.seek(resume)
        if len(between) > _MOST_PADDING or b"7777" in between or between.lstrip(b"\0").startswith(b"G"):
            raise damaged(f"bytes {start:,} to {stop:,} are no whole message")


@contextmanager
def open_messages(path: Path) -> Iterator[Messages]:
    # Unbuffered, so that Python and ecCodes agree on the position.
    with path.open("rb", buffering=0) as stream:
        messages = Messages(stream)
        try:
            yield messages
        finally:
            messages.release()
            eccodes.codes_grib_multi_support_reset_file(stream)


@contextmanager
def decoding() -> Iterator[None]:
    """Surrounds any use of messages: ecCodes then sees every field of one, and its errors become ours."""
    eccodes.codes_grib_multi_support_on()
    try:
        yield
    except eccodes.PrematureEndOfFileError as error:
        raise InputError(
            "truncated_file", "It is truncated: it ends within a GRIB message. Download it again."
        ) from error
    except (eccodes.CodesInternalError, UnicodeDecodeError) as error:
        raise damaged(f"ecCodes says “{error}”") from error
    finally:
        eccodes.codes_grib_multi_support_off()


def damaged(cause: str) -> InputError:
    return InputError("unreadable_file", f"It is truncated or damaged GRIB: {cause}. Download it again.")
