"""The metrics that split each point's variance between and within types: EV, pseudo-F and WSD."""

from collections.abc import Callable

import numpy as np

from ctc_engine.numerics import parallel
from ctc_engine.numerics.anomaly_matrix import Samples, Strip
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import weighted_sums

_STRIP = 384
_FEW_POINTS = 2 * _STRIP


def _with_whole(parts: np.ndarray) -> np.ndarray:
    return np.concatenate([parts.sum(axis=0, keepdims=True), parts])


def variance_metrics(
    samples: Samples,
    parts: list[np.ndarray],
    labels: np.ndarray,
    join: Callable[[np.ndarray], np.ndarray] = _with_whole,
) -> list[dict[str, np.ndarray]]:
    """For each row of `labels`: on all days, then on each of the parts into which the days are split.

    One pass over the full field serves them all. `join` may make other sets of days from the parts' sums.
    """

    def joined(sums: list[np.ndarray]) -> np.ndarray:
        return join(np.array(sums))

    shape = len(labels), labels.max() + 1
    members = [
        (labels.T[days, :, None] == np.arange(shape[1])).reshape(-1, np.prod(shape)) * 1.0 for days in parts
    ]
    sizes = joined([part.sum(axis=0).reshape(shape) for part in members])
    days, used = sizes[:, 0].sum(axis=1)[:, None], np.count_nonzero(sizes, axis=2)

    def measure(strip: Strip) -> np.ndarray:
        tiles = [samples.tile(part, strip, np.float32)[0] for part in parts]
        pairs = zip(tiles, members, strict=True)
        sums = joined([weighted_sums(t, np.arange(len(t)), m).reshape(*shape, -1) for t, m in pairs])
        squares = joined([np.einsum("ij,ij->j", t, t, dtype=np.float64)[None] for t in tiles])
        within = np.maximum(squares - np.einsum("sckp,sck->scp", sums**2, 1 / sizes.clip(1)), 0)
        total = squares - sums.sum(axis=2) ** 2 / days[:, :, None]
        # A prepared point already carries the root of its weight, so another root completes the weighting.
        return np.array([within.sum(axis=2), total.sum(axis=2), np.sqrt(within) @ samples.flat[strip.points]])

    within, total, deviation = np.sum(parallel.each(measure, samples.strips(_STRIP)), axis=0)
    found = {
        "ev": 1 - ratio(within, total),
        "pseudo_f": ratio(ratio(total - within, used - 1), ratio(within, days - used)),
        "wsd": ratio(deviation, np.sqrt((days - used).clip(0))),
    }
    return [{name: values[part] for name, values in found.items()} for part in range(len(parts) + 1)]


def on_few_points(samples: Samples) -> Samples:
    """Enough of a large field to show how these metrics vary, at a small part of the cost."""
    if samples.points <= _FEW_POINTS:
        return samples
    points = np.random.default_rng(0).permutation(np.flatnonzero(samples.flat))[:_FEW_POINTS]
    return samples.at(np.sort(points))
