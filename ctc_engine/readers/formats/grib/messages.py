"""A file's messages, as ecCodes reads them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import eccodes
import numpy as np

from ctc_engine.readers.formats.grib import framing, starts
from ctc_engine.readers.formats.grib.framing import Frame, Place


class Message:
    """One field's keys. A key that it lacks reads as the default."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self._integers: dict[str, int] = {}
        self._texts: dict[str, str] = {}

    @property
    def is_parsed(self) -> bool:
        """ecCodes stops at a template that it lacks, and gives the keys that came before."""
        return self.has("7777")

    def has(self, key: str) -> bool:
        return bool(eccodes.codes_is_defined(self.handle, key))

    def is_missing(self, key: str) -> bool:
        return bool(eccodes.codes_is_missing(self.handle, key))

    def integer(self, key: str, default: int = 0) -> int:
        if key not in self._integers:
            try:
                self._integers[key] = eccodes.codes_get_long(self.handle, key)
            except eccodes.KeyValueNotFoundError:
                return default
        return self._integers[key]

    def real(self, key: str) -> float:
        return eccodes.codes_get_double(self.handle, key)

    def text(self, key: str) -> str:
        if key not in self._texts:
            found = eccodes.codes_get_string(self.handle, key) if self.has(key) else ""
            self._texts[key] = "" if found in ("unknown", "~") else found
        return self._texts[key]

    def array(self, key: str) -> np.ndarray:
        return eccodes.codes_get_double_array(self.handle, key)

    def size(self, key: str) -> int:
        return eccodes.codes_get_size(self.handle, key)

    def set(self, key: str, value: str | float) -> None:
        self._integers.clear()
        self._texts.clear()
        eccodes.codes_set(self.handle, key, value)


class Messages:
    """Each message that it gives lasts until another is asked for."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._held: tuple[Place, Message] | None = None

    def frames(self) -> Iterator[Frame]:
        end = 0
        with Path(self._stream.name).open("rb", buffering=1024) as headers:
            while start := starts.next_start(headers, end):
                offset, edition = start
                if edition == 2:
                    found, end = framing.frames(headers, offset)
                else:
                    found = [framing.frame_1(headers, offset)]
                    # Only ecCodes knows the length of a large GRIB 1 message.
                    self.at(Place(offset))
                    end = self._stream.tell()
                yield from found

    def at(self, place: Place) -> Message:
        if self._held and self._held[0] == place:
            return self._held[1]
        self.release()
        self._stream.seek(place.offset)
        if place.sections:
            handle = eccodes.codes_new_from_message(framing.alone(self._stream, place))
        elif (handle := eccodes.codes_grib_new_from_file(self._stream)) is None:
            raise framing.damaged(f"the message at byte {place.offset:,} cannot be read")
        self._held = place, Message(handle)
        return self._held[1]

    def release(self) -> None:
        if self._held:
            eccodes.codes_release(self._held[1].handle)
            self._held = None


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
