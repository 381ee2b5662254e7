"""A file's messages, as ecCodes reads them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import eccodes
import numpy as np

from ctc_engine.readers.grib import framing
from ctc_engine.readers.grib.framing import Frame, Place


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
    """Each message that it gives lasts until another is asked for."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._held: tuple[Place, Message] | None = None

    def frames(self) -> Iterator[Frame]:
        end = 0
        with Path(self._stream.name).open("rb", buffering=1024) as headers:
            while start := framing.next_start(headers, end):
                offset, edition = start
                if edition == 2:
                    found, end = framing.frames(headers, offset)
                else:
                    framing.check_edition_1(headers, offset)
                    # Only ecCodes knows the length of a large GRIB 1 message.
                    self.at(Place(offset))
                    found, end = [Frame(Place(offset))], self._stream.tell()
                yield from found

    def at(self, place: Place) -> Message:
        if self._held and self._held[0] == place:
            return self._held[1]
        self._stream.seek(place.offset)
        if not place.field:
            return self._next(place)
        # The switch is the whole process's, so it is on for no longer than it must be.
        eccodes.codes_grib_multi_support_on()
        try:
            return [self._next(place._replace(field=field)) for field in range(place.field + 1)][-1]
        finally:
            eccodes.codes_grib_multi_support_reset_file(self._stream)
            eccodes.codes_grib_multi_support_off()

    def release(self) -> None:
        if self._held:
            eccodes.codes_release(self._held[1].handle)
            self._held = None

    def _next(self, place: Place) -> Message:
        self.release()
        if (handle := eccodes.codes_grib_new_from_file(self._stream)) is None:
            raise framing.damaged(f"the message at byte {place.offset:,} cannot be read")
        self._held = place, Message(handle)
        return self._held[1]


@contextmanager
def open_messages(path: Path) -> Iterator[Messages]:
    # Unbuffered, so that Python and ecCodes agree on the position.
    with path.open("rb", buffering=0) as stream:
        messages = Messages(stream)
        try:
            yield messages
        finally:
            messages.release()


@contextmanager
def decoding() -> Iterator[None]:
    """Turns ecCodes' errors into refusals."""
    try:
        yield
    except eccodes.PrematureEndOfFileError as error:
        raise framing.truncated() from error
    except (eccodes.CodesInternalError, UnicodeDecodeError) as error:
        raise framing.damaged(f"ecCodes says “{error}”") from error
