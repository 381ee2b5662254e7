"""Whether a NetCDF 3 file is whole. The library reads zeros past its end, and they unpack to likely values.

It does not say where a variable begins, so the header is walked here, as the format's grammar gives it.
"""

import math
import os
from pathlib import Path
from typing import BinaryIO

from ctc_engine.errors import InputError

_TYPE_BYTES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 4, 6: 8, 7: 1, 8: 2, 9: 4, 10: 8, 11: 8}


def require_whole(path: Path) -> None:
    size = path.stat().st_size
    with path.open("rb") as stream:
        try:
            needed = _Header(stream).end_of_data()
        except (EOFError, LookupError, ValueError, OSError):
            detail = "Its header is truncated or damaged. Download it again."
            raise InputError("truncated_file", detail) from None
    if size < needed:
        raise InputError(
            "truncated_file", f"It is truncated: it has {size:,} of {needed:,} bytes. Download it again."
        )


def _padded(size: int) -> int:
    return size + -size % 4


class _Header:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        version = stream.read(4)[3]
        self._count_bytes = 8 if version == 5 else 4
        self._offset_bytes = 4 if version == 1 else 8

    def end_of_data(self) -> int:
        records = self._count()
        lengths = [self._dimension() for _ in self._list()]
        self._skip_attributes()
        variables = [self._variable(lengths) for _ in self._list()]
        sizes = [size for _, size, by_record in variables if by_record]
        record = sizes[0] if len(sizes) == 1 else sum(map(_padded, sizes))
        ends = (begin + size + by_record * (records - 1) * record for begin, size, by_record in variables)
        return max(ends, default=0)

    def _number(self, size: int) -> int:
        data = self._stream.read(size)
        if len(data) < size:
            raise EOFError
        return int.from_bytes(data)

    def _count(self) -> int:
        return self._number(self._count_bytes)

    def _list(self) -> range:
        self._number(4)
        return range(self._count())

    def _skip_values(self, item_bytes: int = 1) -> None:
        self._stream.seek(_padded(self._count() * item_bytes), os.SEEK_CUR)

    def _skip_attributes(self) -> None:
        for _ in self._list():
            self._skip_values()
            self._skip_values(_TYPE_BYTES[self._number(4)])

    def _dimension(self) -> int:
        self._skip_values()
        return self._count()

    def _variable(self, lengths: list[int]) -> tuple[int, int, bool]:
        """Where it begins, its bytes (in one record, if it has records), and whether it has."""
        self._skip_values()
        shape = [lengths[self._count()] for _ in range(self._count())]
        self._skip_attributes()
        size = _TYPE_BYTES[self._number(4)] * math.prod(filter(None, shape))
        self._count()
        return self._number(self._offset_bytes), size, 0 in shape
