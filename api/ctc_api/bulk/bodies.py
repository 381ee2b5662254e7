"""An answer's bytes: made in pieces, and kept compressed while they are many."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from fastapi import Response
from pydantic import BaseModel

PIECE_BYTES = 2**18
_PLAIN_BYTES = 2**22


@dataclass(frozen=True)
class Packed:
    """A long body. It passes through the layers as it is, and `Pacing` unpacks it."""

    blocks: Sequence[bytes]

    def __iter__(self) -> Iterator[bytes]:
        return map(zlib.decompress, self.blocks)

    def __len__(self) -> int:
        """The memory that it takes."""
        return sum(map(len, self.blocks))


class Finished(NamedTuple):
    """An answer that any number of clients may share."""

    body: bytes | Packed
    media_type: str
    headers: Mapping[str, str]

    def response(self) -> Response:
        response = Response(headers=self.headers, media_type=self.media_type)
        response.body = self.body  # type: ignore[assignment]
        return response


@dataclass
class Content:
    parts: Iterable[bytes]
    media_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict)

    def finish(self) -> Finished:
        digest, size = hashlib.sha256(), 0
        plain: list[bytes] = []
        blocks: list[bytes] = []
        for part in self.parts:
            digest.update(part)
            size += len(part)
            plain.append(part)
            if size > _PLAIN_BYTES:
                blocks += (zlib.compress(piece, 1) for piece in chain.from_iterable(map(pieces, plain)))
                plain.clear()
        headers = {**self.headers, "Content-Length": str(size), "ETag": tag(digest.hexdigest())}
        return Finished(Packed(blocks) if blocks else b"".join(plain), self.media_type, headers)


def tag(digest: str) -> str:
    return f'"{digest[:32]}"'


def pieces(body: bytes | Packed) -> Iterator[bytes]:
    if isinstance(body, Packed):
        return iter(body)
    return (body[start : start + PIECE_BYTES] for start in range(0, len(body), PIECE_BYTES))


def whole(response: Response) -> bytes:
    """The body of a `Finished` answer, for the API's own use."""
    return b"".join(pieces(response.body))  # type: ignore[arg-type]


def as_json(answer: BaseModel) -> Content:
    return Content([answer.model_dump_json(by_alias=True).encode()])


def as_long_json(answer: BaseModel, arrays: Iterable[bytes]) -> Content:
    """The answer's last field is an empty list, which is given the items of these JSON arrays."""

    def parts(frame: bytes) -> Iterator[bytes]:
        assert frame.endswith(b"[]}")
        yield frame[:-2]
        for number, items in enumerate(filter(None, (array[1:-1] for array in arrays))):
            yield b"," + items if number else items
        yield frame[-2:]

    return Content(parts(*as_json(answer).parts))
