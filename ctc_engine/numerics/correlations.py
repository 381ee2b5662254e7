"""Pattern correlations between days, from their products; and between a few maps."""

from typing import NamedTuple

import numpy as np

from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import ratio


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


def of_maps(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each of the first with each of the second, over the points that have weight. NaN for a flat map."""
    used = weights > 0
    shares = weights[used] / weights.sum()

    def centred(maps: np.ndarray) -> np.ndarray:
        maps = maps.reshape(len(maps), -1)[:, used].astype(np.float64)
        return (maps - (maps @ shares)[:, None]) * np.sqrt(shares)

    a, b = centred(first), centred(second)
    return ratio(a @ b.T, np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1)))
