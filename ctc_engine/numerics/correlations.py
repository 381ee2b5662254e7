"""Pattern correlations between days, as products of short vectors."""

from typing import NamedTuple

import numpy as np

from ctc_engine.numerics import low_rank
from ctc_engine.numerics.anomaly_matrix import Samples


class Factors(NamedTuple):
    """Two days' covariance is `scores[i] @ scores[j] + left[i] @ right[j]`.

    Times `gain[i] * gain[j]`, that is their correlation, to within `doubt[i] * doubt[j]`.
    """

    scores: np.ndarray
    left: np.ndarray
    right: np.ndarray
    gain: np.ndarray
    doubt: np.ndarray
    itself: np.ndarray
    """What the same product gives a day with itself: a little under 1."""


def factors(samples: Samples) -> Factors:
    """With the offset o put back, the covariance is x_i.x_j + x_i.o + x_j.o + o.o - mean_i mean_j."""
    reduced = low_rank.holding(samples, low_rank.NEARLY_ALL)
    mean, _, along = samples.moments
    one, gain, level = np.ones(len(samples)), samples.patterns.gain, samples.offset @ samples.offset
    left, right = np.column_stack([along + level, one, mean]), np.column_stack([one, along, -mean])
    doubt = np.sqrt(reduced.residuals + low_rank.ROUNDING * (reduced.squares + level))
    sides = (reduced.scores, reduced.scores), (left, right)
    itself = gain**2 * sum(np.einsum("ij,ij->i", *pair, dtype=np.float64) for pair in sides)
    return Factors(reduced.scores, left, right, gain, doubt * gain, itself)
