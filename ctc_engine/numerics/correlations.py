"""Pattern correlations between days, from their products."""

from typing import NamedTuple

import numpy as np

from ctc_engine.numerics.anomaly_matrix import Samples


class Factors(NamedTuple):
    """Two days' covariance is their product plus `left[i] @ right[j]`.

    Times `gain[i] * gain[j]`, that is their correlation.
    """

    left: np.ndarray
    right: np.ndarray
    gain: np.ndarray

    def on(self, days: np.ndarray) -> "Factors":
        return Factors(*(part[days] for part in self))


def factors(samples: Samples) -> Factors:
    """With the offset o put back, the covariance is x_i.x_j + x_i.o + x_j.o + o.o - mean_i mean_j."""
    mean, _, along = samples.moments
    one, level = np.ones(len(samples)), samples.offset @ samples.offset
    left, right = np.column_stack([along + level, one, mean]), np.column_stack([one, along, -mean])
    return Factors(left, right, samples.patterns.gain)
