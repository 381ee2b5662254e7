"""A NetCDF file as a CF group."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import netCDF4
import numpy as np

from ctc_engine.readers import cf
from ctc_engine.readers.maps import File, Source
from ctc_engine.readers.netcdf import classic, hdf5
from ctc_engine.specs.dataset import Limits


def open_classic(source: Source, limits: Limits) -> AbstractContextManager[File]:
    return cf.opened(partial(_group, source.path), limits, partial(classic.require_whole, source.path))


def open_hdf5(source: Source, limits: Limits) -> AbstractContextManager[File]:
    return cf.opened(partial(_group, source.path), limits, partial(hdf5.require_self_contained, source.path))


@contextmanager
def _group(path: Path) -> Iterator[cf.Group]:
    # The library fetches whatever looks like a URL, and an absolute path never does.
    with netCDF4.Dataset(path.resolve()) as dataset:
        dataset.set_auto_maskandscale(False)
        dataset.set_auto_chartostring(False)
        group = cf.Group(dataset.__dict__, tuple(dataset.groups))
        group.arrays.update({name: _array(group, variable) for name, variable in dataset.variables.items()})
        yield group


def _array(group: cf.Group, variable: netCDF4.Variable) -> cf.Array:
    attributes, names, chunking = variable.__dict__, variable.dimensions, variable.chunking()
    dtype = variable.datatype if isinstance(variable.datatype, np.dtype) else np.dtype(object)
    # Packing uses every small integer, so there the default for unwritten values is also a real one.
    taken = dtype.itemsize <= 2 and (attributes.get("scale_factor", 1), attributes.get("add_offset", 0)) != (
        1,
        0,
    )
    unwritten = None if taken or "_FillValue" in attributes else netCDF4.default_fillvals.get(dtype.str[1:])
    sizes = dict(zip(names, variable.shape, strict=True))
    chunks = dict(zip(names, chunking, strict=True)) if isinstance(chunking, list) else {}
    if sum(length > 1 for length in chunks.values()) > 3:
        # Chunks that span both members and times would otherwise be inflated again for each member.
        variable.set_var_chunk_cache(size=256 * 2**20)
    return cf.Array(attributes, group, variable.name, sizes, chunks, dtype, unwritten, variable.__getitem__)  # type: ignore[arg-type]
