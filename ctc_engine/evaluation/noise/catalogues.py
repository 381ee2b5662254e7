"""The noise of the criteria that need only the days' types: spells, seasons, surface weather, stability."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.evaluation.noise.folds import Folds, Noise
from ctc_engine.evaluation.persistence import follows, spell_starts
from ctc_engine.evaluation.separability import Surface
from ctc_engine.evaluation.stability import paired
from ctc_engine.numerics.contingency import cramers_v, mean_of_known, ratio
from ctc_engine.specs.evaluation import SEASONS

Measured = tuple[str, np.ndarray, np.ndarray]
"""A criterion, the days that it rests on, and its value: on all years, then without each."""


def noise(
    catalogue: Catalogue,
    alternatives: np.ndarray,
    surfaces: Sequence[Surface],
    refits: Mapping[str, Catalogue],
    folds: Folds,
) -> dict[str, Noise]:
    """`alternatives` are the labels that other seeds give."""

    def measured(labels: np.ndarray) -> Iterator[Measured]:
        labels = labels.astype(np.int64)
        yield from _spells(catalogue, labels, folds)
        yield "seasonality", catalogue.dates, _cramers_v(catalogue.dates, labels, folds)
        for number, surface in enumerate(surfaces, 1):
            yield f"separability_{number}", *_explained(catalogue, labels, surface, folds)
        for along, refit in refits.items():
            yield f"stability_{along}", *_recall(catalogue, labels, refit, folds)

    found = {}
    for (name, days, values), *others in zip(
        *map(measured, [catalogue.types - 1, *alternatives]), strict=True
    ):
        # A refit has random starts of its own, which double the variance.
        scale = np.sqrt(2) if name.startswith("stability") else 1
        found[name] = Noise(values[1:], folds.worth(days), scale * np.array([one[2][0] for one in others]))
    return found


def _spells(catalogue: Catalogue, labels: np.ndarray, folds: Folds) -> Iterator[Measured]:
    days = catalogue.dates
    lengths = np.diff(spell_starts(labels, follows(catalogue)), append=len(labels))
    lengths = lengths.repeat(lengths)
    for name, values in ("isolated_days", lengths == 1), ("mean_duration", lengths):
        yield name, days, ratio(folds.totals(days, 0, 1, values), folds.totals(days, 0, 1))[:, 0]


def _cramers_v(days: np.ndarray, labels: np.ndarray, folds: Folds) -> np.ndarray:
    k = labels.max() + 1
    tables = folds.totals(days, dates.seasons(days) * k + labels, len(SEASONS) * k)
    return cramers_v(tables.reshape(-1, len(SEASONS), k))


def _explained(
    catalogue: Catalogue, labels: np.ndarray, surface: Surface, folds: Folds
) -> tuple[np.ndarray, np.ndarray]:
    ours, theirs = catalogue.days_in(surface.data.dates, surface.data.calendar, surface.name)
    shares, measured = [], np.zeros(len(ours), bool)
    for series in surface.anomalies.values():
        known = ~np.isnan(series[theirs])
        days, types, values = catalogue.dates[ours[known]], labels[ours[known]], series[theirs[known]]
        sizes, sums, squares = (folds.totals(days, types, labels.max() + 1, values**n) for n in range(3))
        level = ratio(sums.sum(axis=1) ** 2, sizes.sum(axis=1))
        shares.append(ratio(np.nansum(ratio(sums**2, sizes), axis=1) - level, squares.sum(axis=1) - level))
        measured |= known
    # A series that lies within one year keeps its value when that year is left out.
    table = np.array([np.where(np.isnan(row), row[0], row) for row in shares])
    return catalogue.dates[ours[measured]], mean_of_known(table)


def _recall(
    catalogue: Catalogue, labels: np.ndarray, refit: Catalogue, folds: Folds
) -> tuple[np.ndarray, np.ndarray]:
    ours, theirs = dates.common(catalogue.dates, catalogue.calendar, refit.dates, refit.calendar)
    days, height, width = catalogue.dates[ours], labels.max() + 1, int(refit.types.max())
    tables = folds.totals(days, labels[ours] * width + refit.types[theirs] - 1, height * width)
    return days, np.array([paired(table)[1] for table in tables.reshape(-1, height, width)])
