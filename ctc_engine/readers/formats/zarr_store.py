"""A Zarr 2 or 3 store, in a folder or at an address, as a CF group.

Its metadata is read here and not by the library, which would build whatever codec is named, pickle too.
"""

import base64
import json
import lzma
import os
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import zarr
from zarr.storage import LocalStore, StorePath

from ctc_engine.errors import InputError
from ctc_engine.readers.formats import cf, zarr_chunks
from ctc_engine.readers.maps import File, Source
from ctc_engine.readers.refusals import as_damage
from ctc_engine.specs.dataset import Limits

if TYPE_CHECKING:
    from ctc_engine.remote.stores import Store

_CODECS = {
    *("blosc", "bz2", "gzip", "lz4", "lzma", "zlib", "zstd"),
    *("astype", "bitround", "delta", "fixedscaleoffset", "quantize", "shuffle"),
    *("adler32", "crc32", "crc32c", "fletcher32"),
    *("bytes", "sharding_indexed", "transpose", "vlen-utf8"),
}
_BAD_CHUNK = OSError, EOFError, RuntimeError, ValueError, SystemError, zlib.error, lzma.LZMAError
_BAD_METADATA = ValueError, LookupError, TypeError, AttributeError
"""What JSON of the wrong shape raises, in the library or on the way to it."""

Json = dict[str, Any]


def is_store(path: Path) -> bool:
    return (path / ".zgroup").is_file() or (path / "zarr.json").is_file()


def open_store(source: Source, limits: Limits) -> AbstractContextManager[File]:
    return cf.opened(partial(_group, _remote(source.store) if source.store else _local(source.path)), limits)


class _Tree(NamedTuple):
    """A store, wherever it is."""

    folders: list[str]
    document: Callable[[str], Json]
    """The metadata at a path, or none."""
    chunks: Callable[[str], StorePath]
    """Those in a folder."""


def _local(root: Path) -> _Tree:
    def document(path: str) -> Json:
        return json.loads((root / path).read_bytes()) if (root / path).is_file() else {}

    _require_self_contained(root)
    folders = [path.name for path in root.iterdir() if path.is_dir()]
    return _Tree(folders, document, lambda name: StorePath(LocalStore(root / name, read_only=True)))


def _remote(store: "Store") -> _Tree:
    from ctc_engine.readers.formats.zarr_remote import Chunks

    folders = {path.partition("/")[0] for path in store.documents if "/" in path}
    if not folders.isdisjoint(["", ".", ".."]):
        raise InputError("external_reference", "Its metadata names an array outside the store.")
    return _Tree(list(folders), lambda path: store.documents.get(path, {}), partial(StorePath, Chunks(store)))


def _require_self_contained(root: Path) -> None:
    folders: list[str | Path] = [root]
    while folders:
        for entry in list(os.scandir(folders.pop())):
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            elif not entry.is_file(follow_symlinks=False):
                raise InputError(
                    "external_reference",
                    f"Its entry `{Path(entry).relative_to(root)}` is a link or a device. "
                    "Save a copy that holds its own data.",
                )


@contextmanager
def _group(tree: _Tree) -> Iterator[cf.Group]:
    with as_damage(*_BAD_METADATA, what="Its metadata"):
        nodes = {name: _node(tree, f"{name}/") for name in sorted(tree.folders)}
        stored = {name: _stored(tree.chunks(name), node) for name, node in nodes.items() if "shape" in node}
        attributes = dict(_node(tree, "").get("attributes", {}))
    nested = tuple(name for name, node in nodes.items() if name not in stored and "zarr_format" in node)
    group = cf.Group(attributes, nested)
    group.arrays.update({name: _array(group, name, array) for name, array in stored.items()})
    yield group


def _node(tree: _Tree, folder: str) -> Json:
    def document(name: str) -> Json:
        return dict(tree.document(folder + name))

    attributes = {"attributes": document(".zattrs")}
    return document("zarr.json") or (document(".zarray") or document(".zgroup")) | attributes


def _require_plain_codecs(node: Json) -> None:
    listed = [node.get(key) or [] for key in ("compressor", "filters", "codecs", "index_codecs")]
    for codec in (one for entry in listed for one in (entry if isinstance(entry, list) else [entry])):
        # An `id` among a codec's settings takes the place of its name.
        settings = codec.get("configuration", {})
        given = codec.get("id"), codec.get("name"), settings.get("id")
        names = {str(name).removeprefix("numcodecs.") for name in given if name is not None}
        if unknown := names - _CODECS:
            raise InputError(
                "unsupported_codec",
                f"It uses the codec `{min(unknown)}`, and only those for plain numbers and text are run. "
                "Save it again with the default compression.",
            )
        _require_plain_codecs(settings)


def _stored(chunks: StorePath, node: Json) -> zarr.Array:
    _require_plain_codecs(node)
    return zarr.Array.from_dict(chunks, node)


def _array(group: cf.Group, name: str, array: zarr.Array) -> cf.Array:
    attributes: Json = dict(array.attrs)
    names = list(getattr(array.metadata, "dimension_names", None) or attributes.get("_ARRAY_DIMENSIONS", []))
    if len(names) != array.ndim:
        raise InputError("no_grid", f"`{name}` does not name its dimensions. Save it with xarray.")
    unwritten = None
    if array.dtype.kind in "iuf":
        attributes |= _declared_fill(array, attributes)
        if _is_lost_if_absent(name, names, array, attributes):
            unwritten = attributes.get("_FillValue", _spare(array.dtype))
            metadata = replace(array.metadata, fill_value=unwritten)
            array = zarr.Array(zarr.AsyncArray(metadata, array.store_path))
    sizes, chunks = (dict(zip(names, lengths, strict=True)) for lengths in (array.shape, array.chunks))
    select: Callable[..., Any] = array.get_orthogonal_selection if array.ndim else array.get_basic_selection

    whole = cache(lambda: np.asarray(select((slice(None),) * array.ndim)))
    direct = cache(lambda: zarr_chunks.direct(array))

    def read(at: cf.Index) -> np.ndarray:
        with as_damage(*_BAD_CHUNK):
            # Each of hundreds of variables asks for its levels, and each asking could be a request.
            if array.ndim <= 2 and all(isinstance(one, slice) and one == slice(None) for one in at):
                return whole().copy()
            if chunked := direct():
                with suppress(*_BAD_CHUNK):
                    return chunked.read(at)
            return np.asarray(select(at))

    return cf.Array(attributes, group, name, sizes, chunks, array.dtype, unwritten, read)


def _is_lost_if_absent(name: str, dimensions: list[str], array: zarr.Array, attributes: Json) -> bool:
    """An absent chunk is all the fill value, which is how dry days are saved. These are never so."""
    if dimensions == [name]:  # A label that is all 0, such as the lead of an analysis, is real.
        return array.chunks[0] > 1 and array.size > 1
    # The library's default of 0 would unpack to the middle of the range: a likely pressure.
    mid_range = bool(attributes.get("add_offset")) and not array.fill_value
    return array.ndim > 1 and (mid_range or str(attributes.get("units")).startswith("degree"))


def _declared_fill(array: zarr.Array, attributes: Json) -> Json:
    """xarray keeps `_FillValue` as the fill value in Zarr 2, and in Zarr 3 writes a float's in base 64."""
    if isinstance(code := attributes.get("_FillValue"), str):
        with as_damage(ValueError, struct.error, what="Its metadata"):
            return {"_FillValue": np.nan if code == "NaN" else struct.unpack("<d", base64.b64decode(code))[0]}
    fill = array.fill_value
    # 0 is also the library's default, and then a real value: the equator, or a dry day.
    is_only_code = array.metadata.zarr_format == 2 and "_FillValue" not in attributes
    if is_only_code and fill is not None and (fill or attributes.get("add_offset")):
        return {"_FillValue": fill}
    return {}


def _spare(dtype: np.dtype) -> float:
    return np.nan if dtype.kind == "f" else np.iinfo(dtype).min or np.iinfo(dtype).max
