"""Lund's key days: the day that most others resemble is a key, and they all leave the pool.

Counts of similar days come from their products, with bounds. A pair whose bounds straddle the threshold is
correlated on the full field, but only for a day that might have the highest count.

References
----------
Lund, I. A. (1963). Map-pattern classification by statistical methods. Journal of Applied Meteorology 2(1),
    from page 56.
Philipp, A. et al. (2010). Cost733cat - a database of weather and circulation type classifications. Physics
    and Chemistry of the Earth 35, 360-373. Our rule is that of its program, cost733class.
"""

from functools import cache

import numpy as np

from ctc_engine import progress
from ctc_engine.methods.protocol import Fit, Rule, key_days, named_after
from ctc_engine.numerics import correlations, parallel, products
from ctc_engine.numerics.low_rank import ROUNDING
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Lund

_COUNT_MARGIN = 2
"""Counts are kept up by subtraction, and a pair right at the threshold may round differently each time."""


def fit(spec: Lund, prepared: Prepared, seed: int) -> Fit:
    maps, everyone = prepared.maps, np.arange(len(prepared.maps))
    with progress.stage("", 0, 0.3):
        found, (left, right, gain) = products.bounded(maps), correlations.factors(maps)
    error_bound = np.sqrt(found.residuals + ROUNDING * (found.squares + maps.offset @ maps.offset))
    # With two more dimensions, a product is not negative wherever a correlation may reach the threshold.
    left = np.column_stack([found.scores, left, error_bound, -spec.threshold / gain]).astype(np.float32)
    right = np.column_stack([found.scores, right, error_bound, 1 / gain]).astype(np.float32)

    def excess(days: np.ndarray, others: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        tile = left[days] @ theirs.T
        return tile + found.table[days].take(others, axis=1) if found.table.size else tile

    def counts(days: np.ndarray, others: np.ndarray) -> np.ndarray:
        """For each day, an upper bound on how many of the others are similar to it."""

        def count(block: slice) -> np.ndarray:
            tiles = (excess(days[block], others[t], theirs[t]) for t in parallel.blocks(len(others), 4096))
            return np.sum([np.count_nonzero(tile >= 0, axis=1) for tile in tiles], axis=0)

        theirs = right[others]
        return np.concatenate(parallel.each(count, parallel.blocks(len(days), 128)))

    @cache
    def similar(day: int) -> np.ndarray:
        """The similar days among those in the pool when it is first asked for. The pool only shrinks."""
        error = error_bound[day] * error_bound[pool]
        above = excess(np.array([day]), everyone, right)[0, pool] - error
        sure, borderline = above > 0, np.flatnonzero((np.abs(above) <= error) & (pool != day))
        if len(borderline):
            own = maps.patterns.dense(np.array([day]))
            sure[borderline] = maps.patterns.project(own, days=pool[borderline])[0][:, 0] >= spec.threshold
        return pool[sure | (pool == day)]

    with progress.stage("", 0.3, 0.7):
        pool, upper_count = everyone, counts(everyone, everyone)
    keys: list[int] = []
    free = np.ones(len(maps), bool)
    while len(keys) < spec.k and len(pool):
        key, members = pool[0], pool[:0]
        for day in pool[np.argsort(-upper_count[pool], kind="stable")]:
            if upper_count[day] + _COUNT_MARGIN < len(members):
                break
            alike = similar(day)[free[similar(day)]]
            if (len(alike), -day) > (len(members), -key):
                key, members = day, alike
        if len(members) < 2:
            break
        keys.append(key)
        free[members] = False
        if len(pool := everyone[free]):
            upper_count[pool] -= counts(pool, members)
    chosen = key_days(keys, spec.threshold)
    return Fit({"keys": maps.patterns.dense(chosen)}, names=named_after(prepared, chosen))


def misfit(spec: Lund, rule: Rule, prepared: Prepared) -> np.ndarray:
    return -prepared.maps.patterns.products(rule["keys"])
