"""A case is one day of one run, with the type that then occurred."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ctc_engine.data import dates
from ctc_engine.prediction.skill.packing import FACTS, PackedRun, date_number, layout, start_number


@dataclass(frozen=True, eq=False)
class Cases:
    """Arrays by case. Shares are cases by types, and NaN where there are none."""

    start: np.ndarray
    """YYYYMMDDHHMM."""
    date: np.ndarray
    lead: np.ndarray
    members: np.ndarray
    likeliest: np.ndarray
    observed: np.ndarray
    before: np.ndarray
    """The type on the day before the run starts, or 0."""
    shares: np.ndarray
    climatology: np.ndarray
    calibrated: np.ndarray
    against: np.ndarray
    """Another system's shares."""
    against_observed: np.ndarray
    """The type that occurred, in the classification that typed that system's run."""

    @classmethod
    def of(cls, runs: Sequence[PackedRun], analysed: Mapping[str, int], k: int, calendar: str) -> Self:
        """Forecast days that `analysed` lacks are no cases yet."""
        size = layout(k).size
        rows = np.frombuffer(b"".join(run.rows for run in runs), "<f8").reshape(-1, size // 8)
        lengths = np.array([len(run.rows) // size for run in runs], int)
        starts = np.array([start_number(run.start) for run in runs], int)
        date, lead, members, likeliest = rows[:, :4].T.astype(int)
        eves = dates.shifted(starts // 10_000, calendar, -1)
        observed, before = _types_on(analysed, date, eves)
        if any(run.outcomes for run in runs):
            observed = _as_typed(runs, np.repeat(np.arange(len(runs)), lengths), date, observed)
            before = _as_typed(runs, np.arange(len(runs)), eves, before)
        shares, usual, calibrated = np.split(rows[:, len(FACTS) :], 3, axis=1)
        start, absent = np.repeat(starts, lengths), np.broadcast_to(np.nan, shares.shape)
        facts = start, date, lead, members, likeliest, observed, np.repeat(before, lengths)
        return cls(*facts, shares, usual, calibrated, absent, observed)[observed > 0]

    def __getitem__(self, which: np.ndarray) -> Self:
        if which.dtype == bool and which.all():
            return self
        return type(self)(*(values[which] for values in vars(self).values()))

    def __len__(self) -> int:
        return len(self.date)

    @property
    def hour(self) -> np.ndarray:
        return self.start // 100 % 100

    def beside(self, other: "Cases") -> Self:
        """Those whose start and date the other has too, with its shares."""
        keys = (cases.start * 100_000 + cases.lead for cases in (self, other))
        _, ours, theirs = np.intersect1d(*keys, assume_unique=True, return_indices=True)  # type: ignore[call-overload]
        return replace(self[ours], against=other.shares[theirs], against_observed=other.observed[theirs])


def _as_typed(
    runs: Sequence[PackedRun], which: np.ndarray, days: np.ndarray, types: np.ndarray
) -> np.ndarray:
    """Each day's type in the classification that typed its run. A day without a type stays so."""
    cases = zip(which.tolist(), days.tolist(), types.tolist(), strict=True)
    return np.array([type and (runs[run].outcomes or {}).get(day, type) for run, day, type in cases], int)


def _types_on(analysed: Mapping[str, int], *wanted: np.ndarray) -> list[np.ndarray]:
    """0 on a day without one."""
    known = sorted((date_number(date), type) for date, type in analysed.items())
    days, types = np.array([*known, (10**8, 0)]).T
    places = [np.searchsorted(days, some) for some in wanted]
    return [np.where(days[at] == some, types[at], 0) for at, some in zip(places, wanted, strict=True)]
