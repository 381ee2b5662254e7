"""Lund's key days: the day that most others resemble is a key, and they all leave the pool.

Counts of similar days come from reduced scores, with bounds. Pairs that the bounds leave in doubt are
correlated on the full field, for those days alone that might have the most.
"""

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.protocol import Fit, Rule, key_days, named_after
from ctc_engine.numerics import correlations, parallel
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Lund

_SPARE = 2
"""Counts are kept up by subtraction, and a pair on the very edge may round differently each time."""


def fit(spec: Lund, prepared: Prepared, seed: int) -> Fit:
    maps, everyone = prepared.maps, np.arange(len(prepared.maps))
    with progress.stage("", 0, 0.3):
        scores, left, right, gain, doubt, _ = correlations.factors(maps)
    # With the doubt as one more dimension, a product is the most that a correlation can be.
    left, right = (np.hstack([scores, side, doubt[:, None]], dtype=np.float32) for side in (left, right))
    for side in left, right:
        side[:, :-1] *= gain[:, None]

    def counts(days: np.ndarray, others: np.ndarray) -> np.ndarray:
        """For each day, the most of the others that can be similar."""

        def count(block: slice) -> np.ndarray:
            own, tiles = left[days[block]], parallel.blocks(len(others), 1024)
            return np.sum(
                [np.count_nonzero(own @ theirs[t].T >= spec.threshold, axis=1) for t in tiles], axis=0
            )

        theirs = right[others]
        return np.concatenate(parallel.each(count, parallel.blocks(len(days), 256)))

    def similar(day: int, others: np.ndarray) -> np.ndarray:
        error = doubt[day] * doubt[others]
        above = (right @ left[day])[others] - error - spec.threshold
        sure, doubtful = above > 0, np.flatnonzero(np.abs(above) <= error)
        own = maps.patterns.dense(np.array([day]))
        sure[doubtful] = maps.patterns.project(own, days=others[doubtful])[0][:, 0] >= spec.threshold
        return others[sure | (others == day)]

    with progress.stage("", 0.3, 0.7):
        pool, most = everyone, counts(everyone, everyone)
    keys: list[int] = []
    while len(keys) < spec.k and len(pool):
        key, members = pool[0], pool[:0]
        for day in pool[np.argsort(-most[pool], kind="stable")]:
            if most[day] + _SPARE < len(members):
                break
            if (len(found := similar(day, pool)), -day) > (len(members), -key):
                key, members = day, found
        if len(members) < 2:
            break
        keys.append(key)
        pool = np.setdiff1d(pool, members)
        if len(pool):
            most[pool] -= counts(pool, members)
    chosen = key_days(keys, spec.threshold)
    return Fit({"keys": maps.patterns.dense(chosen)}, names=named_after(prepared, chosen))


def misfit(spec: Lund, rule: Rule, prepared: Prepared) -> np.ndarray:
    return -prepared.maps.patterns.products(rule["keys"])
