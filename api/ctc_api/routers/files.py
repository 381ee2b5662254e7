"""Uploads."""

import hashlib
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ByteSize

from ctc_api.access.publishers import Publisher, own
from ctc_api.bulk.listing import Listing
from ctc_api.collection import Collection
from ctc_api.jobs.posting import Post
from ctc_api.middleware.body_limit import chunks_within
from ctc_api.parameters import PAGE_SIZE, Cursor, Limit, PathId, TheReader, TheStore
from ctc_api.schemas.answers import Page
from ctc_api.schemas.files import Upload
from ctc_engine.errors import InputError
from ctc_store.errors import TooLarge
from ctc_store.files.volume import UNFINISHED, sync
from ctc_store.payloads.forms import WORD_PATTERN, Name
from ctc_store.records import resources, uploads

router = APIRouter(tags=["files"])
FILES = Collection("file", "/files", Upload)
_REMEDY = "Send the file's own bytes: `curl --data-binary @FILE`."
_RAW_BODY = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}
Holder = Annotated[
    str | None,
    Query(
        pattern=WORD_PATTERN,
        description="A word of your own, for a file that you need only for a while. Give it again to delete.",
    ),
]


class _Received(BaseModel):
    sha256: str
    size: int
    name: str | None


@router.post(FILES.path, status_code=201, openapi_extra={"requestBody": _RAW_BODY}, response_model=Upload)
async def upload_file(
    post: Post, name: Annotated[Name | None, Query()] = None, holder: Holder = None
) -> Response:
    """The body is the file itself, not a form. The id is its SHA-256, so the same bytes are kept once."""
    volume = post.store.volume
    location = volume.new_upload()
    chunks = _body(post.request, post.store.settings.max_upload_bytes)
    upload = await _save(chunks, volume.root / location, name)
    holder, publisher = own(post.publisher, holder), post.publisher.id if post.publisher else None
    add = partial(
        uploads.add, volume=volume, location=location, holder=holder, publisher=publisher, **dict(upload)
    )
    try:
        return await post.create(FILES, upload, add)
    finally:
        await run_in_threadpool(volume.discard, [location])


def _body(request: Request, limit: ByteSize) -> AsyncIterator[bytes]:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError("form_upload", f"The body is a form. {_REMEDY}")
    too_large = TooLarge(
        "upload_too_large",
        f"An upload may hold {limit.human_readable()}. Use `paths`, or raise CTC_MAX_UPLOAD_BYTES.",
    )
    return chunks_within(request, limit, too_large)


async def _save(chunks: AsyncIterator[bytes], path: Path, name: str | None) -> _Received:
    digest, size, arriving = hashlib.sha256(), 0, path.with_suffix(UNFINISHED)
    try:
        async with await anyio.open_file(arriving, "xb") as file:
            async for chunk in chunks:
                digest.update(chunk)
                size += await file.write(chunk)
        if not size:
            raise InputError("empty_upload", f"The body is empty. {_REMEDY}")
        await anyio.Path(arriving).rename(path)
        await run_in_threadpool(sync, path)
    except BaseException:
        # Without asking the database, which a full disk may have stopped too.
        for one in arriving, path:
            one.unlink(missing_ok=True)
        raise
    return _Received(sha256=digest.hexdigest(), size=size, name=name)


@router.delete(FILES.path + "/{id}", status_code=204)
def delete_file(store: TheStore, publisher: Publisher, id: PathId, holder: Holder = None) -> None:
    """Refused while anything uses it. With `holder`, it goes only if no other client needs the same bytes."""
    if (holder := own(publisher, holder)) is None:
        return FILES.delete(store, id)
    with store.database.write() as connection:
        locations = uploads.release(connection, id, holder)
    return store.volume.discard(locations)


@router.get(FILES.path, response_model=Page[Upload])
async def list_files(
    reader: TheReader,
    unused: Annotated[bool, Query(description="Only those that nothing is made from.")] = False,
    cursor: Cursor = None,
    limit: Limit = PAGE_SIZE,
) -> Response:
    """Newest first."""
    if unused:
        return await reader.respond(Listing(Upload, uploads.unused, (), cursor, limit))
    return await reader.respond(Listing(Upload, resources.of_kind, (FILES.kind,), cursor, limit))


FILES.add_get(router)
