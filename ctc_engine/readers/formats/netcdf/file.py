"""A NetCDF file as a CF group."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import netCDF4
import numpy as np

from ctc_engine.readers.formats import cf
from ctc_engine.readers.formats.cf.handles import ALONE
from ctc_engine.readers.formats.netcdf import classic
from ctc_engine.readers.maps import File, Source
from ctc_engine.readers.refusals import as_damage
from ctc_engine.specs.dataset import Limits

# HDF5's and NetCDF's errors; those of attributes; and names or text that are not UTF-8.
_DAMAGE = OSError, RuntimeError, AttributeError, UnicodeError
_LEAST_CHUNK = 256
"""Values. HDF5 is quicker than we are on chunks of fewer."""


def open_classic(source: Source, limits: Limits) -> AbstractContextManager[File]:
    classic.require_whole(source.path)
    return cf.opened(partial(_group, source.path), limits)


def open_hdf5(source: Source, limits: Limits) -> AbstractContextManager[File]:
    from ctc_engine.readers.formats.netcdf import hdf5  # NetCDF 3 need not wait for h5py.

    with as_damage(OSError, RuntimeError, KeyError, ValueError):
        hdf5.require_self_contained(source.path)
    return cf.opened(partial(_inflating, source.path), limits)


@contextmanager
def _inflating(path: Path) -> Iterator[cf.Group]:
    from ctc_engine.readers.formats.netcdf.chunks import Inflater

    with _group(path) as group, Inflater(path) as inflater:
        for name, array in group.arrays.items():
            if (
                array.ndim > 1
                and array.dtype.kind in "iuf"
                and math.prod(array.chunks.values()) >= _LEAST_CHUNK
            ):
                read = partial(inflater.read, name, tuple(array.sizes.values()), array.read)
                group.arrays[name] = replace(array, read=read)
        yield group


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

    def read(index: cf.Index) -> np.ndarray:
        with ALONE, as_damage(*_DAMAGE):
            return cf.in_halves(variable.__getitem__, index)

    return cf.Array(attributes, group, name, sizes, chunks, dtype, unwritten, read)  # type: ignore[arg-type]
