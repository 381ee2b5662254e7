"""A run summed up over windows of days, such as its first and its second week."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.prediction.expected_impact import expected
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.forecast import ForecastDay, ForecastRun
from ctc_engine.specs.impact import Distributions
from ctc_engine.specs.outlook import LEVELS, Outlook, OutlookSpec, Quantiles, TypeOutlook, Weather, Window


def outlook(
    run: ForecastRun,
    previous: ForecastRun | None,
    types: Sequence[TypeInfo],
    spec: OutlookSpec,
    impact: Distributions | None = None,
) -> Outlook:
    """The windows follow each other from the run's first day. `previous` is the run before it."""
    if impact and impact.training_days not in (None, [info.days for info in types]):
        raise InputError("wrong_classification", "The impact is of another classification's types.")
    earlier = {day.date: day for day in previous.days} if previous else {}
    grouped = groupby(run.days, lambda day: (day.lead_days - run.days[0].lead_days) // spec.window)
    windows = [_window(list(days), earlier, types, spec.lasts, impact) for _, days in grouped]
    return Outlook(
        start=run.start,
        previous=previous.start if previous else None,
        asked=spec,
        weather=impact and Weather.model_validate(impact, from_attributes=True),
        notes=[
            f"The impact lacks some days of the year from {window.first_day} to {window.last_day}, "
            f"so that window has {len(window.impacts)} of its {len(impact.series)} series."
            for window in windows
            if impact and len(window.impacts) < len(impact.series)
        ],
        windows=windows,
    )


def _window(
    days: list[ForecastDay],
    earlier: Mapping[str, ForecastDay],
    types: Sequence[TypeInfo],
    lasts: int,
    impact: Distributions | None,
) -> Window:
    members = _in_all(day.member_types for day in days)
    paths = np.array([[day.member_types[member] for day in days] for member in members], int)
    unbroken = days[-1].lead_days - days[0].lead_days + 1 == len(days)
    common = [day for day in days if day.date in earlier]

    def of_type(info: TypeInfo) -> TypeOutlook:
        key, held = str(info.type), paths == info.type

        def mean(shares: Callable[[ForecastDay], dict[str, float] | None]) -> float | None:
            found = [one[key] for one in map(shares, days) if one]
            return sum(found) / len(days) if len(found) == len(days) else None

        changes = [day.probabilities[key] - earlier[day.date].probabilities[key] for day in common]
        return TypeOutlook(
            type=info.type,
            name=info.name,
            share=sum(day.probabilities[key] for day in days) / len(days),
            calibrated_share=mean(lambda day: day.calibrated),
            climatology=mean(lambda day: day.climatology),
            # Rounded, so that changes which cancel show as no fall.
            change=round(sum(changes) / len(changes), 12) + 0 if changes else None,
            occurs=_lasting(held, 1) if members else None,
            lasts=_lasting(held, lasts) if members and unbroken and lasts <= len(days) else None,
            index=_index([(day.member_indices or {}).get(key, {}) for day in days]),
        )

    return Window(
        first_day=days[0].date,
        last_day=days[-1].date,
        days=len(days),
        members=len(members),
        common_days=len(common),
        types=list(map(of_type, types)),
        impacts=expected(days, impact) if impact else [],
    )


def _in_all(by_day: Iterable[Mapping[str, Any]]) -> list[str]:
    """The members that have every day."""
    return sorted(set.intersection(*map(set, by_day)))


def _lasting(held: np.ndarray, days: int) -> float:
    """Of members by days, the share of the members that hold for so many days in a row."""
    stretches = np.lib.stride_tricks.sliding_window_view(held, days, axis=1)
    return float(np.mean(np.any(stretches.all(axis=2), axis=1)))


def _index(by_day: list[dict[str, float]]) -> Quantiles | None:
    means = [sum(day[member] for day in by_day) / len(by_day) for member in _in_all(by_day)]
    return Quantiles.of(np.quantile(means, LEVELS).tolist()) if means else None
