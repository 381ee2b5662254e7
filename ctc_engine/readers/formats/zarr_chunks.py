"""A local Zarr array's chunks, decoded here: the library spends longer on each than it takes to decompress.

Whatever is out of the ordinary is left to the library: other codecs, shards, and absent or damaged chunks.
"""

import math
from pathlib import Path
from typing import Any

import numcodecs
import numpy as np
import zarr
from zarr.storage import LocalStore

from ctc_engine.readers.formats.chunked import Chunked, joined

_COMPRESSORS = {
    "blosc": numcodecs.Blosc,
    "zstd": numcodecs.Zstd,
    "zlib": numcodecs.Zlib,
    "lz4": numcodecs.LZ4,
}


def direct(array: zarr.Array) -> Chunked | None:
    stated: dict[str, Any] = array.metadata.to_dict()
    store = array.store_path.store
    if not isinstance(store, LocalStore) or array.ndim < 2 or array.dtype.kind not in "iuf":
        return None
    if stated["zarr_format"] == 2:
        is_plain, dtype = stated["order"] == "C" and not stated["filters"], array.dtype
        names = [codec.codec_id for codec in array.compressors]  # type: ignore[union-attr]
    else:
        (layout, *names), dtype = stated["codecs"], array.dtype.newbyteorder("<")
        is_plain = layout == {"name": "bytes", "configuration": {"endian": "little"}}
        names = [codec["name"] for codec in names]
    if not is_plain or len(names) != 1 or names[0] not in _COMPRESSORS:
        return None
    codec, size = _COMPRESSORS[names[0]](), math.prod(array.chunks) * dtype.itemsize

    def decoded(numbers: list[tuple[int, ...]]) -> np.ndarray:
        paths = (Path(store.root, array.metadata.encode_chunk_key(one)) for one in numbers)
        return joined([codec.decode(path.read_bytes()) for path in paths], size).view(dtype)

    return Chunked(array.shape, array.chunks, decoded)
