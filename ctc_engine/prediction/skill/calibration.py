"""The members' shares f, blended with the climate's c as c + w (f - c), with a weight w for each lead.

The Brier score is a parabola in w, whose lowest point is sum((f - c)·(o - c)) / sum(|f - c|²), where o marks
the type that occurred. Only days before a run's start enter its sums. It loads no NumPy, as the store
calibrates each run that arrives.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from ctc_engine.prediction.skill.packing import FACTS, PackedRun, date_number, layout
from ctc_engine.specs.forecast import ForecastDay, ForecastRun

LEAST_RUNS = 30


@dataclass(slots=True)
class _Sums:
    runs: int = 0
    gain: float = 0
    spread: float = 0

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(self.runs + other.runs, self.gain + other.gain, self.spread + other.spread)

    @property
    def weight(self) -> float:
        """Shares that never left the climate's say nothing against the members."""
        return min(max(self.gain / self.spread, 0), 1) if self.spread else 1


def calibrate(
    runs: Sequence[ForecastRun], history: Iterable[PackedRun], final: Mapping[str, int]
) -> list[ForecastRun]:
    """`history` is all of the system's runs, these included, in any order. `final` gives the type by date."""
    starts = sorted({date_number(run.start) for run in runs})
    gained = _before_each(starts, history, final, len(runs[0].days[0].probabilities))
    known: dict[float, _Sums] = defaultdict(_Sums)
    weights = {}
    for start, more in zip(starts, gained, strict=True):
        for lead, sums in more.items():
            known[lead] += sums
        weights[start] = {lead: sums.weight for lead, sums in known.items() if sums.runs >= LEAST_RUNS}
    return [_with_weights(run, weights[date_number(run.start)]) for run in runs]


def _before_each(
    starts: list[int], history: Iterable[PackedRun], final: Mapping[str, int], k: int
) -> list[dict[float, _Sums]]:
    """For each start, by lead, the sums of the days that lie before it and before no earlier one."""
    gained: list[dict[float, _Sums]] = [defaultdict(_Sums) for _ in starts]
    analysed = {
        number: (gained[bisect_right(starts, number)], type)
        for number, type in zip(map(date_number, final), final.values(), strict=True)
        if number < starts[-1]
    }
    unpack = layout(k).iter_unpack
    for run in history:
        for row in unpack(run.rows):
            date, lead, _, _, spread, overlap = row[: len(FACTS)]
            if date in analysed and not isnan(spread):
                by_lead, type = analysed[date]
                column = len(FACTS) - 1 + (run.outcomes.get(date, type) if run.outcomes else type)
                sums = by_lead[lead]
                sums.runs += 1
                sums.gain += row[column] - row[column + k] - overlap
                sums.spread += spread
    return gained


def _with_weights(run: ForecastRun, weights: Mapping[float, float]) -> ForecastRun:
    return run.model_copy(update={"days": [_blended(day, weights.get(day.lead_days)) for day in run.days]})


def _blended(day: ForecastDay, weight: float | None) -> ForecastDay:
    if weight is None or day.climatology is None:
        return day.model_copy(update={"calibrated": None, "calibration_weight": None})
    usual = day.climatology
    shares = {name: weight * raw + (1 - weight) * usual[name] for name, raw in day.probabilities.items()}
    return day.model_copy(update={"calibrated": shares, "calibration_weight": weight})
