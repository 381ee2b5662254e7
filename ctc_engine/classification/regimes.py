"""Life cycles of regime indices, after Grams et al. (2017). The API loads this, so it needs NumPy alone."""

from collections.abc import Iterator

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.specs.classification import Regimes
from ctc_engine.specs.day import INDEX_DIGITS
from ctc_engine.specs.regimes import LifeCycle


def misfit(indices: np.ndarray, numbers: np.ndarray, spec: Regimes) -> np.ndarray:
    """Of days by types, with these day numbers. The last column, which is added, is "No regime"."""
    # Rounded, so that a reader of the catalogue finds the same life cycles.
    active = _lasting(indices.round(INDEX_DIGITS) > spec.threshold, numbers, spec.min_days)
    return np.column_stack([np.where(active, -indices, np.inf), np.zeros(len(indices))])


def undecided(
    indices: np.ndarray, numbers: np.ndarray, spec: Regimes, doubtful: np.ndarray | bool = False
) -> np.ndarray:
    """The days whose life cycles hang on a day that is lacking, or whose indices are doubtful."""
    span = np.unique(numbers[:, None] + np.arange(1 - spec.min_days, spec.min_days))
    rows, above = span.searchsorted(numbers), indices.round(INDEX_DIGITS) > spec.threshold
    outcomes = []
    for doubt in True, False:
        supposed = np.full((len(span), above.shape[1]), doubt)
        supposed[rows] = np.where(np.reshape(doubtful, (-1, 1)), doubt, above)
        outcomes.append(_lasting(supposed, span, spec.min_days)[rows])
    return (above & (outcomes[0] != outcomes[1])).any(axis=1)


def life_cycles(catalogue: Catalogue, spec: Regimes | None) -> list[LifeCycle]:
    """By onset. Without a threshold of its own, a classification's are by the usual one.

    A shorter run counts if it typed a day, as the rest of it then lies on days that the catalogue lacks.
    """
    decides = bool(spec and spec.threshold)
    spec = spec if spec and decides else Regimes(min_days=(spec or Regimes()).min_days)
    numbers, found = dates.ordinals(catalogue.dates, catalogue.calendar), []
    every, types = catalogue.dates.tolist(), catalogue.types.tolist()
    for number, index in indices_of(catalogue).items():
        for run in _runs(index > spec.threshold, numbers):
            if len(days := every[run]) >= spec.min_days or (decides and number in types[run]):
                top = index[run].argmax()
                onset, maximum, decay = map(dates.iso, (days[0], days[top], days[-1]))
                when = {"onset": onset, "maximum": maximum, "decay": decay}
                found.append(LifeCycle(type=number, **when, days=len(days), peak=index[run][top]))
    return sorted(found, key=lambda cycle: (cycle.onset, cycle.type))


def indices_of(catalogue: Catalogue) -> dict[int, np.ndarray]:
    """The regime indices by type, as the catalogue shows them."""
    return {
        int(name): index.round(INDEX_DIGITS) for name, index in catalogue.indices.items() if name.isdigit()
    }


def _lasting(above: np.ndarray, numbers: np.ndarray, least: int) -> np.ndarray:
    """Which entries lie in a run of so many days in a row, or more."""
    run = np.cumsum(~above | (np.diff(numbers, prepend=numbers[0]) > 1)[:, None], axis=0)
    run += np.arange(above.shape[1]) * (len(above) + 1)
    return above & (np.bincount(run.ravel(), above.ravel())[run] >= least)


def _runs(above: np.ndarray, numbers: np.ndarray) -> Iterator[slice]:
    joined = above[1:] & above[:-1] & (np.diff(numbers) == 1)
    starts, ends = (
        np.flatnonzero(above & ~np.r_[False, joined]),
        np.flatnonzero(above & ~np.r_[joined, False]),
    )
    return map(slice, starts.tolist(), (ends + 1).tolist())
