"""Pattern correlations between days, as products of short vectors."""

from typing import NamedTuple

import numpy as np

from ctc_engine import reduction
from ctc_engine.samples import Samples


class Factors(NamedTuple):
    """`left[i] @ right[j]` is the correlation of two days, to within `doubt[i] * doubt[j]`."""

    left: np.ndarray
    right: np.ndarray
    doubt: np.ndarray


def factors(samples: Samples) -> Factors:
    """With the offset o put back, the covariance is x_i.x_j + x_i.o + x_j.o + o.o - mean_i mean_j."""
    reduced = reduction.holding(samples, reduction.NEARLY_ALL)
    mean, _, along = samples.moments
    one, gain, level = np.ones(len(samples)), samples.patterns.gain[:, None], samples.offset @ samples.offset
    left = np.column_stack([reduced.scores, along + level, one, mean])
    right = np.column_stack([reduced.scores, one, along, -mean])
    doubt = np.sqrt(reduced.residuals + reduction.ROUNDING * (reduced.squares + level))
    left *= gain
    right *= gain
    return Factors(left, right, doubt * gain[:, 0])
