"""Synthetic forecasts of a weather whose true probabilities are known: a point that wanders among sectors."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from ctc_engine.prediction.skill.packing import PackedRun
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.forecast import ForecastDay, ForecastRun

CLIMATE = np.array([0.4, 0.3, 0.2, 0.1])
TYPES = [TypeInfo(type=n, name=f"Type {n}", days=1, frequency=0.25, character=None) for n in range(1, 5)]
FIRST = np.datetime64("2001-01-01")


def sector(points):
    return np.searchsorted(CLIMATE.cumsum(), np.arctan2(points[..., 0], points[..., 1]) / (2 * np.pi) % 1) + 1


def by_type(shares):
    return {str(number): share for number, share in enumerate(shares.tolist(), 1)}


@dataclass
class Weather:
    days: int
    leads: int = 6
    memory: float = 0.85
    seed: int = 0

    def __post_init__(self):
        self.random = np.random.default_rng(self.seed)
        self.points = self._wander(self.random.normal(size=(100 + self.days + self.leads, 2)), 0)[99:]
        self.types = sector(self.points[1:])
        self.dates = (FIRST + np.arange(len(self.types))).astype(str).tolist()
        self.analysed = dict(zip(self.dates, self.types.tolist(), strict=True))

    def _wander(self, noise, axis):
        return lfilter([np.sqrt(1 - self.memory**2)], [1, -self.memory], noise, axis=axis)

    def members(self, count=20, shared=0.0):
        """Types by start, lead and member. They go on from the day before, with some noise `shared`."""
        own, common = (self.random.normal(size=(self.days, self.leads, n, 2)) for n in (count, 1))
        fading = self.memory ** np.arange(1, self.leads + 1)[:, None, None]
        noise = self._wander(np.sqrt(1 - shared) * own + np.sqrt(shared) * common, 1)
        return sector(fading * self.points[: self.days, None, None] + noise)

    def runs(self, members, hour=0):
        return [
            ForecastRun(
                start=f"{self.dates[first]}T{hour:02}:00",
                days=[self._day(first, lead, votes) for lead, votes in enumerate(run)],
            )
            for first, run in enumerate(members)
        ]

    def packed(self, members):
        """For verification alone, and much sooner than through `runs`."""
        found = shares(members)
        rows = np.full((self.days, self.leads, 18), np.nan)
        rows[..., 0] = self.by_case(np.array([int(date.replace("-", "")) for date in self.dates]))
        rows[..., 1], rows[..., 2], rows[..., 3] = range(self.leads), members.shape[2], found.argmax(2) + 1
        rows[..., 6:10], rows[..., 10:14] = found, CLIMATE
        return [
            PackedRun(f"{date}T00:00", run.tobytes()) for date, run in zip(self.dates, rows, strict=False)
        ]

    def by_case(self, by_day):
        return by_day[np.add.outer(range(self.days), range(self.leads))]

    def _day(self, first, lead, votes):
        found = np.bincount(votes - 1, minlength=4) / len(votes)
        return ForecastDay(
            date=self.dates[first + lead],
            lead_days=lead,
            type=found.argmax() + 1,
            members=len(votes),
            probabilities=by_type(found),
            member_types={str(number): type for number, type in enumerate(votes.tolist())},
            climatology=by_type(CLIMATE),
            outliers=0,
            flags=[],
        )


def shares(members):
    return (members[..., None] == np.arange(1, 5)).mean(axis=-2)
