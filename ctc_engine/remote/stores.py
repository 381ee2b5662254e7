"""A Zarr store at an address: its metadata, and its chunks as bytes."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any
from urllib.parse import quote, unquote, urlencode
from xml.etree import ElementTree

from ctc_engine.errors import InputError
from ctc_engine.remote.refusals import Refused
from ctc_engine.remote.session import Session
from ctc_engine.remote.transfer import Span, Transfer
from ctc_engine.specs.address import BUCKETS, Address
from ctc_engine.specs.dataset import Limits
from ctc_engine.threads import outcome

Json = dict[str, Any]

ROOTS = "zarr.json", ".zmetadata", ".zgroup"
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|html|head|body|title|error|h1)", re.I)
_MAX_DOCUMENT_BYTES = 128 * 2**20
_MOST_LISTED = 10_000


def is_page(head: bytes) -> bool:
    """Whether it is nothing, or a server's own words, where data was expected."""
    return not head or bool(_PAGE.match(head))


@dataclass(frozen=True, eq=False)
class Store:
    session: Session
    address: Address
    limits: Limits
    root: str
    """The name of the document by which it was found."""
    documents: dict[str, Json] = field(default_factory=dict, repr=False)
    """Its metadata, by the paths that the files would have in a folder."""

    def get(self, key: str, span: Span | None = None) -> bytes | None:
        """None only for what was never written. Any thread may call it."""
        address, most = self.address / key, self.limits.max_chunk_bytes
        if (content := _read(self.session, address, most, span)) is None:
            # A proxy that has lost its server answers 404 to everything, and so does a store that has moved.
            if (span and span[0] > 0) or not _exists(self.session, self.address / self.root):
                raise InputError("download_failed", "The store vanished while it was being read. Try again.")
            content = _read(self.session, address, most, span)
        if content is not None and is_page(content):
            raise InputError(
                "download_failed",
                f"For `{key}`, its server sent a web page or nothing. Check the credentials.",
            )
        return content


def find(session: Session, address: Address, limits: Limits) -> Store | None:
    """The store there, if there is one."""
    refusal = None
    for name in ROOTS:
        try:
            content = _read(session, address / name, _MAX_DOCUMENT_BYTES)
        except Refused as error:
            refusal = refusal or error
            continue
        if content and content.lstrip().startswith(b"{"):
            store = Store(session, address, limits, name)
            try:
                return replace(store, documents=_documents(store, json.loads(content)))
            except InputError:
                raise
            except (ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError):
                raise InputError("unreadable_file", "Its metadata is damaged. Check the address.") from None
    if refusal:
        raise refusal
    return None


def _documents(store: Store, root: Json) -> dict[str, Json]:
    if store.root == ".zmetadata":
        return dict(root["metadata"])
    if store.root == "zarr.json" and (consolidated := root.get("consolidated_metadata")):
        inside = {f"{name}/zarr.json": node for name, node in consolidated["metadata"].items()}
        return inside | {"zarr.json": root}
    if store.address.scheme not in BUCKETS:
        raise InputError(
            "no_consolidated_metadata",
            "It is a Zarr store without consolidated metadata, and a web server cannot list its variables. "
            "Have its owner run `zarr.consolidate_metadata` on it, or give its s3:// or gs:// address. "
            "If this is an array or a group within a store, give the store's address, and set `variable`.",
        )
    names = ["zarr.json"] if store.root == "zarr.json" else [".zgroup", ".zarray", ".zattrs"]
    keys = [*names, *(f"{folder}/{name}" for folder in _folders(store) for name in names)]
    requests = {key: store.session.threads.submit(store.get, key) for key in keys}
    return {key: json.loads(content) for key, one in requests.items() if (content := outcome(one))}


def _folders(store: Store) -> Iterator[str]:
    """Both clouds answer S3's ListObjectsV2, with up to a thousand names a page."""
    prefix = f"{unquote(store.address.path).rstrip('/')}/".removeprefix("/")
    query = {"delimiter": "/", "list-type": "2", "prefix": prefix}
    for _ in range(_MOST_LISTED // 1000):
        listing = replace(store.address, path="", query=urlencode(query, quote_via=quote))
        page = ElementTree.fromstring(_read(store.session, listing, _MAX_DOCUMENT_BYTES) or b"")
        for folder in page.iterfind("{*}CommonPrefixes/{*}Prefix"):
            yield (folder.text or "").removeprefix(prefix).rstrip("/")
        if not (token := page.findtext("{*}NextContinuationToken")):
            return
        query["continuation-token"] = token
    raise InputError(
        "no_consolidated_metadata",
        f"It has over {_MOST_LISTED:,} entries. Have its owner run `zarr.consolidate_metadata` on it.",
    )


def _read(session: Session, address: Address, most: int, span: Span | None = None) -> bytes | None:
    def watch(done: int, size: int | None) -> None:
        # Values that do not compress grow a little.
        if max(done, size or 0) > most + most // 100 + 1024:
            raise InputError(
                "limit_exceeded",
                f"Its entry `{address.name}` has over {most:,} bytes. For a chunk, raise `max_chunk_bytes`.",
            )

    out = BytesIO()
    return out.getvalue() if session.copy(address, Transfer(out, span, watch)) else None


class _Begun(Exception):
    """Stops a transfer at its first bytes."""


def _exists(session: Session, address: Address) -> bool:
    def stop(done: int, size: int | None) -> None:
        raise _Begun

    try:
        return session.copy(address, Transfer(BytesIO(), None, stop))
    except _Begun:
        return True
