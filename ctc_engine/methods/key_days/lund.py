"""Lund's key days: the day that most others resemble is a key, and they all leave the pool.

Counts of similar days come from reduced scores, with bounds. A pair whose bounds straddle the threshold is
correlated on the full field, but only for a day that might have the highest count.

References
----------
Lund, I. A. (1963). Map-pattern classification by statistical methods. Journal of Applied Meteorology 2(1),
    from page 56.
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our rule is that of its program, cost733class.
"""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.protocol import Fit, Rule, key_days, named_after
from ctc_engine.numerics import correlations, parallel
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Lund

_COUNT_MARGIN = 2
"""Counts are kept up by subtraction, and a pair right at the threshold may round differently each time."""


def fit(spec: Lund, prepared: Prepared, seed: int) -> Fit:
    maps, everyone = prepared.maps, np.arange(len(prepared.maps))
    with progress.stage("", 0, 0.3):
        scores, left, right, inverse_norm, error_bound, _ = correlations.factors(maps)
    # With the error bound as one more dimension, a dot product is an upper bound on a correlation.
    left, right = (
        np.hstack([scores, side, error_bound[:, None]], dtype=np.float32) for side in (left, right)
    )
    for side in left, right:
        side[:, :-1] *= inverse_norm[:, None]

    def counts(days: np.ndarray, others: np.ndarray) -> np.ndarray:
        """For each day, an upper bound on how many of the others are similar to it."""

        def count(block: slice) -> np.ndarray:
            own, tiles = left[days[block]], parallel.blocks(len(others), 1024)
            return np.sum(
                [np.count_nonzero(own @ theirs[t].T >= spec.threshold, axis=1) for t in tiles], axis=0
            )

        theirs = right[others]
        return np.concatenate(parallel.each(count, parallel.blocks(len(days), 256)))

    def similar(day: int, others: np.ndarray) -> np.ndarray:
        error = error_bound[day] * error_bound[others]
        above = (right @ left[day])[others] - error - spec.threshold
        sure, borderline = above > 0, np.flatnonzero(np.abs(above) <= error)
        own = maps.patterns.dense(np.array([day]))
        sure[borderline] = maps.patterns.project(own, days=others[borderline])[0][:, 0] >= spec.threshold
        return others[sure | (others == day)]

    with progress.stage("", 0.3, 0.7):
        pool, upper_count = everyone, counts(everyone, everyone)
    keys: list[int] = []
    while len(keys) < spec.k and len(pool):
        key, members = pool[0], pool[:0]
        for day in pool[np.argsort(-upper_count[pool], kind="stable")]:
            if upper_count[day] + _COUNT_MARGIN < len(members):
                break
            if (len(found := similar(day, pool)), -day) > (len(members), -key):
                key, members = day, found
        if len(members) < 2:
            break
        keys.append(key)
        pool = np.setdiff1d(pool, members)
        if len(pool):
            upper_count[pool] -= counts(pool, members)
    chosen = key_days(keys, spec.threshold)
    return Fit({"keys": maps.patterns.dense(chosen)}, names=named_after(prepared, chosen))


def misfit(spec: Lund, rule: Rule, prepared: Prepared) -> np.ndarray:
    return -prepared.maps.patterns.products(rule["keys"])
