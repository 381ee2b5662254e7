"""What chance scores: days drawn at random are the centres, and every day goes to the nearest.

Shuffled labels would be no test. They explain (k - 1) / (n - 1) of the variance, which any method beats.

References
----------
Philipp, A., Beck, C., Huth, R. and Jacobeit, J. (2016). Development and comparison of circulation type
    classifications using the COST 733 dataset and software. International Journal of Climatology 36.
"""

from collections.abc import Sequence

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.evaluation import pairs
from ctc_engine.evaluation.metrics import explained
from ctc_engine.evaluation.persistence import follows, spell_starts
from ctc_engine.evaluation.ranking import criteria
from ctc_engine.evaluation.separability import Surface
from ctc_engine.evaluation.variance import on_few_points, variance_metrics
from ctc_engine.numerics import correlations, low_rank, parallel, products
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import cramers_v, crosstab, mean_of_known, ratio
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.specs.evaluation import LOWER_IS_BETTER, SEASONS, Baseline, Chance, Result

DRAWS = 20
"""A method that is no better than chance beats them all once in 21 times."""
_MOST_PAIRED_DAYS = 1500
_ROUNDING = 2e-4

Scores = dict[str, np.ndarray]
"""For each criterion, every draw's value."""


def drawn(maps: Samples, k: int, seed: int) -> np.ndarray:
    """Labels, by draws and days."""
    days, random = products.estimated(maps), np.random.default_rng([seed, k])

    def nearest(centres: np.ndarray) -> np.ndarray:
        return (days.squares[centres] - 2 * days.tile(slice(None), centres)).argmin(axis=1)

    return np.array(
        parallel.each(nearest, [random.choice(len(maps), k, replace=False) for _ in range(DRAWS)])
    )


def scored(
    maps: Samples, labels: np.ndarray, like: Catalogue, wsd: float | None, surfaces: Sequence[Surface]
) -> Scores:
    """`like` is a catalogue of the same days, and `wsd` its own on all the points."""
    found = _of_maps(maps, labels, like.types - 1, wsd) | _of_time(labels, like)
    return found | {f"separability_{n}": _of_weather(labels, like, one) for n, one in enumerate(surfaces, 1)}


def judged(scores: Scores, results: Sequence[Result]) -> Chance:
    """Against classifications of the same days, with as many types."""
    values = {one.classification: dict(criteria(one)) for one in results}

    def baseline(criterion: str, draws: np.ndarray) -> Baseline:
        sign = -1 if criterion in LOWER_IS_BETTER else 1
        best = np.max(sign * draws)
        behind = [
            key
            for key, own in values.items()
            if (value := own.get(criterion)) is not None and sign * value <= best + _ROUNDING * abs(best)
        ]
        return Baseline(mean=draws.mean(), low=draws.min(), high=draws.max(), not_beaten_by=behind)

    return Chance(
        k=results[0].k,
        draws=DRAWS,
        classifications=list(values),
        criteria={name: baseline(name, draws) for name, draws in scores.items() if np.isfinite(draws).all()},
    )


def _of_maps(maps: Samples, labels: np.ndarray, own: np.ndarray, wsd: float | None) -> Scores:
    """Beside EV, these take only some of many days or points, as the draws differ by far more."""
    days, some = products.estimated(maps), low_rank.spread_days(len(maps), _MOST_PAIRED_DAYS)
    ev, used = explained(days, labels), np.array([np.count_nonzero(np.bincount(row)) for row in labels])
    paired, few = days.on(some), on_few_points(maps)
    its, *spreads = variance_metrics(few, [np.arange(len(few))], np.vstack([own, labels]))[0]["wsd"]
    by_distance = pairs.distance_metrics(paired, labels[:, some])
    return {
        "ev": ev,
        "edr": by_distance.pop("edr"),
        "pcr": pairs.pcr(paired, correlations.factors(maps).on(some), labels[:, some]),
        "pseudo_f": ratio(ratio(ev, used - 1), ratio(1 - ev, len(maps) - used)),
        "wsd": np.array(spreads) * ratio(wsd or np.nan, its),
        **by_distance,
    }


def _of_time(labels: np.ndarray, like: Catalogue) -> Scores:
    linked, season, k = follows(like), dates.seasons(like.dates), labels.max() + 1
    spells = [np.diff(spell_starts(row, linked), append=len(row)) for row in labels if linked.any()]
    found = {
        "isolated_days": [np.count_nonzero(lengths == 1) / len(season) for lengths in spells],
        "mean_duration": [np.average(lengths, weights=lengths) for lengths in spells],
        "seasonality": [cramers_v(crosstab(season, row, len(SEASONS), k)[None])[0] for row in labels],
    }
    return {criterion: np.array(values) for criterion, values in found.items() if values}


def _of_weather(labels: np.ndarray, like: Catalogue, surface: Surface) -> np.ndarray:
    """The share of the anomalies' variance between types, in the mean over the series."""
    ours, theirs = like.days_in(surface.data.dates, surface.data.calendar, surface.name)
    values = np.column_stack([series[theirs] for series in surface.anomalies.values()])
    known = ~np.isnan(values)
    values = np.where(known, values - mean_of_known(values), 0)
    total, both = np.square(values).sum(axis=0), np.hstack([values, known])

    def share(row: np.ndarray) -> float:
        members = np.eye(row.max() + 1)[row]
        sums, sizes = np.hsplit(weighted_sums(both, np.arange(len(both)), members), 2)
        return mean_of_known(ratio(np.nansum(ratio(sums**2, sizes), axis=0), total))

    return np.array([share(row) for row in labels[:, ours]])
