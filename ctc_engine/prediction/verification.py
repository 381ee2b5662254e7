"""The skill of forecasts by lead, against the same classification's final days."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from ctc_engine.data import dates
from ctc_engine.numerics.contingency import plain, ratio
from ctc_engine.specs.forecast import ForecastDay, ForecastRun, LeadSkill, Reliability

_BINS = 10


def verify(runs: Iterable[ForecastRun], final: Mapping[str, int], calendar: str) -> list[LeadSkill]:
    """`final` gives the analysed type by date. Forecast days that it lacks are not counted yet."""
    cases = defaultdict(list)
    for run in runs:
        (eve,) = dates.shifted(np.array([dates.parse(run.start[:10])]), calendar, -1)
        for day in run.days:
            if day.date in final:
                cases[day.lead_days].append((day, final[day.date], final.get(dates.iso(eve))))
    return [_skill(lead, *zip(*cases[lead], strict=True)) for lead in sorted(cases)]


def _skill(
    lead: int, days: tuple[ForecastDay, ...], observed: tuple[int, ...], before: tuple[int | None, ...]
) -> LeadSkill:
    names = [str(number) for number in range(1, len(days[0].probabilities) + 1)]

    def table(rows: Iterable[dict[str, float] | None]) -> np.ndarray:
        return np.array([[row[name] if row else np.nan for name in names] for row in rows])

    def certain(types: Iterable[int | None]) -> np.ndarray:
        return table({name: float(name == str(one)) for name in names} if one else None for one in types)

    forecast, truth = table(day.probabilities for day in days), certain(observed)
    brier, usual, persisted = (
        np.square(shares - truth).sum(axis=1)
        for shares in (forecast, table(day.climatology for day in days), certain(before))
    )
    fair = brier - ratio((forecast * (1 - forecast)).sum(axis=1), np.array([day.members - 1 for day in days]))

    def skill(reference: np.ndarray) -> float | None:
        return plain(1 - ratio(brier[~np.isnan(reference)].sum(), np.nansum(reference)))

    bins = np.minimum((forecast * _BINS + 1e-9).astype(int), _BINS - 1)
    return LeadSkill(
        lead_days=lead,
        cases=len(days),
        brier=brier.mean(),
        fair_brier=_mean(fair),
        climatology_brier=_mean(usual),
        persistence_brier=_mean(persisted),
        climatology_skill=skill(usual),
        persistence_skill=skill(persisted),
        hit_rate=np.mean([day.type == one for day, one in zip(days, observed, strict=True)]),
        reliability=[
            Reliability(forecast=forecast[inside].mean(), observed=truth[inside].mean(), count=inside.sum())
            for inside in (bins == number for number in np.unique(bins))
        ],
    )


def _mean(scores: np.ndarray) -> float | None:
    return plain(ratio(np.nansum(scores), np.count_nonzero(~np.isnan(scores))))
