"""How closely days were sampled. One map is no daily mean, and now and then has another type."""

import numpy as np

from ctc_engine.data.field import Field

_IN_A_MEAN = 4
"""A producer's daily mean is of at least so many instants."""


def usual(field: Field, days: np.ndarray) -> int:
    """The instants in the typical one of these days; or if unknown 1, which no day falls short of."""
    if field.samples is None:
        return 1
    return int(
        np.quantile([field.samples.get(day, _IN_A_MEAN) for day in days.tolist()], 0.5, method="lower")
    )


def is_thinner(field: Field, days: np.ndarray, usual: int) -> np.ndarray:
    samples = field.samples or {}
    return np.array([samples.get(day, usual) < usual for day in days.tolist()], bool)
