"""Regime indices through time, of any days. The API loads this, so it needs NumPy alone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.regimes import life_cycles
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Regimes, TypeInfo
from ctc_engine.specs.regimes import ListedLifeCycle
from ctc_engine.text.exports import Day

DAYS_BEFORE_A_RUN = 15
"""The analyses that a plume shows."""
_USUAL_DAYS, _MOST_DAYS = 183, 3660


def require_regimes(regimes: Regimes | None) -> Regimes:
    if regimes is None:
        raise InputError(
            "no_regimes",
            "This classification has no regime indices. Classify with `regimes` in the spec; "
            "with a `threshold` of null, the days keep their types. Merged groups never have any.",
        )
    return regimes


def indexed(stored: Mapping[str, Any]) -> Regimes | None:
    """Of a classification's spec, as JSON. A merge is typed by its parent's regimes, but has no indices."""
    return Regimes(**stored["regimes"]) if stored.get("regimes") and "merge" not in stored else None


def regimes_of(stored: Mapping[str, Any]) -> Regimes:
    return require_regimes(indexed(stored))


def catalogue_of(days: Iterable[Day], calendar: str) -> Catalogue:
    """The types and indices of those of these days that have them, which a forecast does not."""
    names, rows = list[str](), []
    for day in days:
        if day["type"] and (indices := day.get("indices")):
            names = names or list(filter(str.isdigit, indices))
            facts = dates.parse(day["date"]), day["type"], day["status"] == "provisional"
            rows.append((*facts, *map(indices.get, names)))
    table = np.array(rows, float).reshape(-1, 3 + len(names))
    numbers, types, provisional, *columns = table[table[:, 0].argsort()].T
    if len(twice := numbers[1:][np.diff(numbers) == 0]):
        raise InputError(
            "repeated_day", f"The days hold {dates.iso(int(twice[0]))} twice. Keep one of the two."
        )
    return Catalogue(
        dates=numbers.astype(np.int32),
        calendar=calendar,
        types=types.astype(int),
        distance=np.full(len(rows), np.nan),
        runner_up=np.zeros(len(rows), int),
        outlier=np.zeros(len(rows), bool),
        provisional=provisional.astype(bool),
        indices=dict(zip(names, columns, strict=True)),
    )


def listed(
    catalogue: Catalogue, types: Sequence[TypeInfo], regimes: Regimes | None, period: Period
) -> list[ListedLifeCycle]:
    """The life cycles that reach into the period, each of them whole."""
    regimes, rows = require_regimes(regimes), []
    if not len(catalogue.dates):
        return []
    numbers = dates.ordinals(catalogue.dates, catalogue.calendar)
    number_of = dict(zip(catalogue.dates.tolist(), numbers.tolist(), strict=True))
    settled = set(numbers[~catalogue.provisional].tolist())
    for cycle in life_cycles(catalogue, regimes):
        if cycle.decay >= (period.start or "") and cycle.onset <= (period.end or cycle.onset):
            onset = number_of[dates.parse(cycle.onset)]
            complete = settled.issuperset(range(onset - 1, onset + cycle.days + 1))
            rows.append(ListedLifeCycle(**vars(cycle), name=types[cycle.type - 1].name, complete=complete))
    return rows


def plotted(period: Period, first: str, last: str, calendar: str) -> tuple[str, str]:
    """What a plot shows of a record with these ends: by default, the half year up to its last day."""
    start, end = max(period.start or first, first), min(period.end or last, last)
    if start > end:
        raise InputError(
            "invalid_range", f"The period has no day with indices. They run from {first} to {last}."
        )
    low, high = dates.ordinals(np.array([dates.parse(start), dates.parse(end)]), calendar)
    if not period.start and high - low >= _USUAL_DAYS:
        start = moved(end, calendar, 1 - _USUAL_DAYS)
    elif high - low >= _MOST_DAYS:
        raise InputError("invalid_range", f"A plot may hold {_MOST_DAYS:,} days. Narrow the period.")
    return start, end


def moved(date: str, calendar: str, days: int) -> str:
    """No farther than the years that every calendar has."""
    own = dates.parse(date)
    at, *ends = dates.ordinals(np.array([own, min(own, 1_01_01), max(own, 9999_12_30)]), calendar)
    return dates.iso(int(dates.from_ordinals(np.clip([at + days], *ends), calendar)[0]))
