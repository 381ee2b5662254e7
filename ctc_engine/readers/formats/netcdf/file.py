"""A NetCDF file as a CF group."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import netCDF4
import numpy as np

from ctc_engine.readers.formats import cf
from ctc_engine.readers.formats.netcdf import classic
from ctc_engine.readers.maps import File, Source
from ctc_engine.readers.refusals import as_damage
from ctc_engine.specs.dataset import Limits

# HDF5's and NetCDF's errors; those of attributes; and names or text that are not UTF-8.
_DAMAGE = OSError, RuntimeError, AttributeError, UnicodeError


def open_classic(source: Source, limits: Limits) -> AbstractContextManager[File]:
    classic.require_whole(source.path)
    return cf.opened(partial(_group, source.path), limits)


def open_hdf5(source: Source, limits: Limits) -> AbstractContextManager[File]:
    from ctc_engine.readers.formats.netcdf import hdf5  # NetCDF 3 need not wait for h5py.

    with as_damage(OSError, RuntimeError, KeyError, ValueError):
        hdf5.require_self_contained(source.path)
    return cf.opened(partial(_group, source.path), limits)


@contextmanager
def _group(path: Path) -> Iterator[cf.Group]:
    with as_damage(*_DAMAGE):
        # The library fetches whatever looks like a URL, and an absolute path never does.
        dataset = netCDF4.Dataset(path.resolve())
    with dataset:
        with as_damage(*_DAMAGE):
            dataset.set_auto_maskandscale(False)
            dataset.set_auto_chartostring(False)
            attributes = dataset.__dict__
        group = cf.Group(attributes, tuple(dataset.groups))
        group.arrays.update({name: _array(group, variable) for name, variable in dataset.variables.items()})
        yield group


def _array(group: cf.Group, variable: netCDF4.Variable) -> cf.Array:
    with as_damage(*_DAMAGE):
        name, attributes, chunking = variable.name, variable.__dict__, variable.chunking()
        sizes = dict(zip(variable.dimensions, variable.shape, strict=True))
    dtype = variable.datatype if isinstance(variable.datatype, np.dtype) else np.dtype(object)
    # Packing uses every small integer, so there the default for unwritten values is also a real one.
    packing = attributes.get("scale_factor", 1), attributes.get("add_offset", 0)
    taken = dtype.itemsize <= 2 and packing != (1, 0)
    unwritten = None if taken or "_FillValue" in attributes else netCDF4.default_fillvals.get(dtype.str[1:])
    chunks = dict(zip(variable.dimensions, chunking, strict=True)) if isinstance(chunking, list) else {}
    if sum(length > 1 for length in chunks.values()) > 3:
        # Chunks that span both members and times would otherwise be inflated again for each member.
        variable.set_var_chunk_cache(size=256 * 2**20)
    read = as_damage(*_DAMAGE)(variable.__getitem__)
    return cf.Array(attributes, group, name, sizes, chunks, dtype, unwritten, read)  # type: ignore[arg-type]
