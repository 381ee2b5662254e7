"""What the methods' tests share, and the record of which methods are held to an answer known beforehand."""

import inspect
from dataclasses import replace

import numpy as np

from ctc_engine.data.grid import Grid

ANSWERED = set()
_REAL_FILES = {"shared", "record", "era", "cost733", "any_field"}


def known_answer(*names):
    """Mark a test whose answer is not ours, and which runs without the real files."""

    def mark(test):
        assert not _REAL_FILES & set(inspect.signature(test).parameters), "a known answer needs no real file"
        ANSWERED.update(names)
        return test

    return mark


def names_of(found, catalogue=None):
    return np.array([info.name for info in found.types])[(catalogue or found.catalogue).types - 1]


def mirrored(field):
    maps = field.values.reshape(-1, *field.grid.shape)[:, ::-1]
    return replace(
        field, values=maps.reshape(len(maps), -1).copy(), grid=Grid(-field.grid.lat[::-1], field.grid.lon)
    )
