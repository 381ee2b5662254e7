"""Where a message's sections begin and end.

ecCodes aborts the process on a section of the wrong length. So the lengths are checked before it sees them.
"""

import hashlib
import os
from typing import BinaryIO, NamedTuple

from ctc_engine.errors import InputError

END = b"7777"
_FOLLOWERS = {0: {1}, 1: {2, 3}, 2: {3}, 3: {4}, 4: {5}, 5: {6}, 6: {7}, 7: {2, 3, 4}}
_LARGE, _LARGE_UNIT = 2**23, 120
"""With the top bit set, ECMWF counts a GRIB 1 message's length in larger units."""
_OWN_BITMAP, _EARLIER_BITMAP = b"\x00", b"\xfe"
_MEMBER_TEMPLATES, _MEMBER_OCTET = {1, 11, 60, 61}, 35


class Place(NamedTuple):
    offset: int
    sections: tuple[tuple[int, int], ...] = ()
    """NCEP packs several fields into one message. A later one has its sections' starts and lengths."""


class Frame(NamedTuple):
    place: Place
    codes: tuple[int, ...]
    """The parameter's discipline, category and number; in GRIB 1, its table and number."""
    likeness: bytes = b""
    """If not empty, the same for fields that differ only in their values and their member's number."""
    number: int = 0


def frames(stream: BinaryIO, offset: int) -> tuple[list[Frame], int]:
    """The fields of a GRIB 2 message, and where it ends."""
    sections = {0: _read(stream, offset, 16)}
    end = offset + int.from_bytes(sections[0][8:])
    if max(end, offset + 16) > os.fstat(stream.fileno()).st_size:
        raise truncated()
    found: list[Frame] = []
    spans: dict[int, tuple[int, int]] = {}
    bitmap = None
    at, number, last = offset + 16, 0, end - len(END)
    while at < last:
        head = _read(stream, at, 5)
        length = int.from_bytes(head[:4])
        if head[4] not in _FOLLOWERS[number] or not 5 <= length <= last - at:
            break
        number = head[4]
        spans[number] = at, length
        if number < 6:
            sections[number] = _read(stream, at, length)
        elif number == 6:
            indicator = _read(stream, at + 5, 1)
            bitmap = spans[6] if indicator == _OWN_BITMAP else bitmap
            spans[6] = bitmap if indicator == _EARLIER_BITMAP and bitmap else spans[6]
        else:
            found.append(
                _frame(Place(offset, tuple(spans[n] for n in sorted(spans)) if found else ()), sections)
            )
        at += length
    if (at, number) != (last, 7) or _read(stream, last, len(END)) != END:
        raise _uneven(offset)
    return found, end


def alone(stream: BinaryIO, place: Place) -> bytes:
    """One of a message's later fields, as a message of its own. ecCodes would decode all before it."""
    body = b"".join(_read(stream, *span) for span in place.sections)
    return _read(stream, place.offset, 8) + (16 + len(body) + len(END)).to_bytes(8) + body + END


def frame_1(stream: BinaryIO, offset: int) -> Frame:
    """The field of a GRIB 1 message. The sections before its values must lie within it."""
    if len(head := _read(stream, offset, 17)) < 17:
        raise truncated()
    length = int.from_bytes(head[4:7])
    if length > _LARGE:
        length = max(length, (length - _LARGE) * _LARGE_UNIT)
    at = offset + 8
    # The product's section, and the grid's and the bitmap's if it flags them.
    for _ in range(1 + (head[15] >> 6).bit_count()):
        if len(size := _read(stream, at, 3)) < 3:
            raise truncated()
        at += int.from_bytes(size)
        if at > offset + length:
            raise _uneven(offset)
    return Frame(Place(offset), (head[11], head[16]))


def _frame(place: Place, sections: dict[int, bytes]) -> Frame:
    product, packing = bytearray(sections[4]), sections[5]
    if len(product) < 11:
        raise _uneven(place.offset)
    codes = sections[0][6], product[9], product[10]
    if int.from_bytes(product[7:9]) not in _MEMBER_TEMPLATES or len(product) <= _MEMBER_OCTET:
        return Frame(place, codes)
    number = product[_MEMBER_OCTET]
    product[_MEMBER_OCTET] = bool(number)
    # The discipline, identity, local use and grid; then the product, and the packing's kind and scales.
    shared = sections[0][:8] + sections[1] + sections.get(2, b"") + sections[3]
    likeness = hashlib.sha256(shared + product + packing[9:11] + packing[15:20]).digest()
    return Frame(place, codes, likeness, number)


def _read(stream: BinaryIO, position: int, count: int) -> bytes:
    stream.seek(position)
    return stream.read(count)


def _uneven(offset: int) -> InputError:
    return damaged(f"the sections of the message at byte {offset:,} do not add up")


def truncated() -> InputError:
    return InputError("truncated_file", "It is truncated: it ends within a GRIB message. Download it again.")


def damaged(cause: str) -> InputError:
    return InputError("unreadable_file", f"It is truncated or damaged GRIB: {cause}. Download it again.")
