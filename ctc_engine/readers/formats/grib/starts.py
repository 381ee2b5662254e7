"""Where messages begin, among the headings, padding and trailers that files have around them."""

import re
from typing import BinaryIO

from ctc_engine.readers.formats.grib.framing import END, damaged, truncated
from ctc_engine.readers.maps import Source

# The edition, and the leading zeros of the length that follows it: text never has them.
_START = re.compile(rb"GRIB...(?:\x01\0|\x02\0\0\0)", re.S)
_START_LENGTH = 11
_CUT_START = re.compile(rb"(?<![A-Za-z ])G(R(I(B.{0,6})?)?)?\Z", re.S)
_BINARY = re.compile(rb"[\0\x04-\x08\x0e-\x1a]")
"""Bytes that are in no text, nor in a bulletin's heading."""
_FIRST_READ, _LARGEST_READ = 512, 2**20
_LONGEST_HEADING = 2**24


def is_grib(source: Source) -> bool:
    """Whether a message begins within the first 16 MiB. So it does in an archive of GRIB, if uncompressed."""
    head = source.head(_FIRST_READ)
    # A file that is cut or damaged within its first bytes must be refused, and not passed over.
    if head.startswith(b"GRIB") and (len(head) < _START_LENGTH or _BINARY.search(head)):
        return True
    return bool(_START.search(head) or _START.search(source.head(_LONGEST_HEADING)))


def next_start(stream: BinaryIO, position: int) -> tuple[int, int] | None:
    """The offset and edition of the message that follows this position, if one does.

    ecCodes would pass in silence over what is left of a message whose start is damaged.
    """
    at, size, is_binary = position, _FIRST_READ, False
    while True:
        stream.seek(at)
        chunk = stream.read(size)
        start = _START.search(chunk)
        gap, is_last = chunk[: start.start()] if start else chunk, bool(start) or len(chunk) < size
        # Text may hold the four sevens that end a message, as a part of any number.
        is_binary = is_binary or bool(_BINARY.search(gap))
        if END in gap and (is_binary or (is_last and gap.endswith(END))):
            raise damaged(f"the message after byte {position:,} has lost its start")
        if is_last:
            break
        # Reads overlap, as a start may lie across two.
        at, size = at + size - 2 * _START_LENGTH, min(8 * size, _LARGEST_READ)
    if _CUT_START.search(gap, max(0, len(gap) - _START_LENGTH)):
        raise damaged(f"the message after byte {position:,} is cut short") if start else truncated()
    return (at + start.start(), start[0][7]) if start else None
