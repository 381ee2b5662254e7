"""Whether the days differ in a way that can be classified."""

from typing import get_args

import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.numerics.low_rank import spread_days
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.dataset import KnownQuantity

_SAMPLE = 40
_LEAST_SHARE = 1e-4
"""Of the usual days' squared distance from the mean. Differences below it are lost in float32 products."""


def require_no_spike(prepared: Prepared) -> None:
    """One huge value drags the mean so far that all other days look alike beside it.

    Only a quantity that we do not know can hold one, as the others' values are checked when they are read.
    """
    maps = prepared.maps
    if len(maps) < _SAMPLE or all(
        one.quantity.name in get_args(KnownQuantity) for one in prepared.preparation.variables
    ):
        return
    some = maps.dense(spread_days(len(maps), _SAMPLE), np.float64)
    squares = np.einsum("ij,ij->i", some, some)
    usual = np.argsort(squares)[:-2]
    if some[usual].var(axis=0).sum() < _LEAST_SHARE * squares[usual].mean():
        day = int(maps.project(maps.flat[None])[1].argmax())
        stored = np.concatenate([layer.values[layer.rows[day]] for layer in maps.layers])
        raise InputError(
            "implausible_values",
            f"The value {stored[np.abs(maps.dense(np.array([day]))).argmax()]:.6g} on "
            f"{dates.iso(prepared.dates[day])} dwarfs all differences between the other days. If it is a "
            "code for a missing value, declare it as `_FillValue`. Otherwise leave that day out.",
        )
