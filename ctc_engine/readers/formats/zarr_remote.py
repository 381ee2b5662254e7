"""A remote store, as the zarr library reads one. It asks for a selection's chunks several at once."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any, NoReturn

from zarr.abc.store import ByteRequest, OffsetByteRequest, RangeByteRequest, Store
from zarr.core.buffer import Buffer, BufferPrototype

from ctc_engine import threads
from ctc_engine.remote import stores
from ctc_engine.remote.transfer import Span


class Chunks(Store):
    supports_writes = supports_deletes = supports_listing = False

    def __init__(self, store: stores.Store) -> None:
        super().__init__(read_only=True)
        self._store = store

    def __eq__(self, other: object) -> bool:
        return self is other

    async def get(
        self, key: str, prototype: BufferPrototype, byte_range: ByteRequest | None = None
    ) -> Buffer | None:
        span = _span(byte_range) if byte_range else None
        request = asyncio.wrap_future(self._store.session.threads.submit(self._store.get, key, span))
        while not request.done():
            if threads.is_abandoned():
                request.cancel()
            await asyncio.wait([request], timeout=0.1)
        return None if (content := request.result()) is None else prototype.buffer.from_bytes(content)

    async def get_ranges(
        self, key: str, byte_ranges: Sequence[ByteRequest | None], *, prototype: BufferPrototype, **_: int
    ) -> AsyncIterator[list[tuple[int, Buffer | None]]]:
        """Newer zarr calls this for a shard, and by default fetches what lies between the chunks too."""
        yield list(enumerate(await asyncio.gather(*(self.get(key, prototype, one) for one in byte_ranges))))

    def _unused(self, *arguments: Any, **options: Any) -> NoReturn:
        raise NotImplementedError

    get_partial_values = exists = set = delete = list = list_prefix = list_dir = _unused


def _span(request: ByteRequest) -> Span:
    if isinstance(request, RangeByteRequest):
        return int(request.start), int(request.end)
    return (request.offset if isinstance(request, OffsetByteRequest) else -request.suffix), None
