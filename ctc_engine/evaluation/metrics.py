"""The internal metrics of catalogues on one prepared field: for the year, each season and each restart."""

from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.data import dates
from ctc_engine.evaluation import pairs
from ctc_engine.evaluation.noise.folds import Folds, Noise, without_each
from ctc_engine.evaluation.variance import on_few_points, variance_metrics
from ctc_engine.numerics import correlations, parallel, products
from ctc_engine.numerics.contingency import plain, ratio
from ctc_engine.numerics.products import Products
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.evaluation import SEASONS, Metrics, Runs, Spread


class Scores(NamedTuple):
    year: Metrics
    seasons: dict[str, Metrics]
    runs: Runs | None
    noise: dict[str, Noise]


class Rivals(NamedTuple):
    """The catalogues that are to be ranked, and so need the noise of their metrics."""

    folds: Folds
    alternatives: dict[int, np.ndarray]
    """By each one's place among the catalogues, the labels that other seeds give."""


def score(
    prepared: Prepared,
    catalogues: list[np.ndarray],
    runs: list[np.ndarray | None],
    rivals: Rivals | None = None,
) -> list[Scores]:
    """Score each catalogue's labels, which count from 0, and its restarts' labels if it has them."""
    samples, labels = prepared.maps, np.array(catalogues)
    season = dates.seasons(prepared.dates)
    parts = {SEASONS[number]: np.flatnonzero(season == number) for number in np.unique(season)}
    restarts = [labels[:0] if rows is None else rows for rows in runs]
    others = rivals.alternatives if rivals else {}
    with progress.stage("", 0, 0.2):
        every, factors = products.estimated(samples), correlations.factors(samples)
    with progress.stage("", 0.2, 0.45):
        year, *seasons = variance_metrics(samples, list(parts.values()), labels)

    stack = [labels, *restarts, *others.values()]
    _, *spans = np.split(np.arange(sum(map(len, stack))), np.cumsum([len(rows) for rows in stack[:-1]]))
    asked = None
    if rivals and others:
        asked = pairs.Jackknife(
            labels[list(others)], rivals.folds.index(prepared.dates), len(rivals.folds), factors
        )
    with progress.stage("", 0.45, 0.9):
        pairwise, without = pairs.with_jackknife(every, np.vstack(stack), asked)
        year |= pairwise | {"pcr": pairs.pcr(every, factors, np.vstack(stack))}
    for found, days in zip(seasons, progress.counted(list(parts.values())), strict=True):
        some, own = every.on(days), labels[:, days]
        found |= pairs.distance_metrics(some, own) | {"pcr": pairs.pcr(some, factors.on(days), own)}

    noise = _variance_noise(prepared, labels, rivals, year["wsd"]) if rivals and others else {}
    for column, (row, span) in enumerate(zip(others, spans[len(labels) :], strict=True)):
        years = noise[row]["ev"].years
        noise[row] |= {name: Noise(one[:, column], years, year[name][span]) for name, one in without.items()}
    return [
        Scores(
            _metrics(year, row, len(samples)),
            {
                name: _metrics(found, row, len(parts[name]))
                for name, found in zip(parts, seasons, strict=True)
            },
            _runs(every, rows, year, spans[row]) if len(rows) else None,
            noise.get(row, {}),
        )
        for row, rows in enumerate(restarts)
    ]


def _variance_noise(
    prepared: Prepared, labels: np.ndarray, rivals: Rivals, wsd: np.ndarray
) -> dict[int, dict[str, Noise]]:
    few, folds = on_few_points(prepared.maps), rivals.folds
    index = folds.index(prepared.dates)
    years = [np.flatnonzero(index == year) for year in range(len(folds))]
    by_year = {row: variance_metrics(few, years, labels[[row]], without_each) for row in rivals.alternatives}
    # WSD is a sum over the points. All take one factor, as their noise must cancel where it is shared.
    scales = {
        "wsd": ratio(sum(wsd[row] for row in by_year), sum(one[0]["wsd"][0] for one in by_year.values()))
    }

    def noise(row: int, others: np.ndarray) -> dict[str, Noise]:
        whole, *without = by_year[row]
        seeds = variance_metrics(few, [np.arange(len(few))], others)[0] if len(others) else {}
        return {
            name: Noise(
                scales.get(name, 1) * np.concatenate([one[name] for one in without]),
                folds.worth(prepared.dates),
                scales.get(name, 1) * seeds.get(name, np.empty(0)),
            )
            for name in whole
        }

    return {row: noise(row, others) for row, others in rivals.alternatives.items()}


def _metrics(found: dict[str, np.ndarray], row: int, days: int) -> Metrics:
    return Metrics(days=days, **{name: plain(values[row]) for name, values in found.items()})


def explained(days: Products, labels: np.ndarray) -> np.ndarray:
    """The EV of each row, with no pass over the field."""
    left_out = days.squares - days.diagonal

    def ev(row: np.ndarray) -> float:
        shares = 1 / np.bincount(row)[row]
        return (days.with_own_type(row, shares).sum() + left_out @ shares) / days.squares.sum()

    return np.array(parallel.each(ev, list(labels)))


def _runs(days: Products, labels: np.ndarray, year: dict[str, np.ndarray], rows: np.ndarray) -> Runs:
    def spread(values: np.ndarray) -> Spread:
        return Spread(mean=values.mean(), sd=values.std(ddof=int(len(values) > 1)), values=values.tolist())

    return Runs(
        ev=spread(explained(days, labels)),
        edr=spread(year["edr"][rows]),
        pcr=spread(year["pcr"][rows]) if np.isfinite(year["pcr"][rows]).all() else None,
    )
