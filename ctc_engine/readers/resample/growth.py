"""What a few maps show of how amounts add up: a running total never falls, and any other often does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctc_engine.readers.maps import DAY
from ctc_engine.readers.resample import cadence
from ctc_engine.readers.scan.parts import Part
from ctc_engine.specs.dataset import Accumulation

_MAPS, _ROWS, _COLUMNS = 100, 16, 1000
_NOISE = 0.05
"""Millimetres by which packing moves a total."""
_RISES = 8
"""So many, with no fall among them, are no chance."""


class Evidence(NamedTuple):
    possible: list[Accumulation]
    """What the steps and the values allow, the likeliest first."""
    usual: float
    """The mean amount; 0 if no rain was seen at all."""


def evidence(parts: Sequence[Part]) -> Evidence:
    daily = cadence.is_daily(np.concatenate([part.stack.times for part in parts]))
    own: list[Accumulation] = ["day", "step"] if daily else ["step"]
    times, values = _sample(parts)
    changes, noise = np.diff(values, axis=0), _NOISE + 2 * max(part.resolution for part in parts)
    falls, rises = (changes < -noise).sum(axis=1), (changes > noise).sum(axis=1)
    usual = float(np.nanmean(values)) if (values > noise).any() else 0
    grows = rises.sum() >= _RISES and len(changes) >= 3
    fresh = np.diff((times - 1) // DAY) > 0
    # Once a day, only the map of midnight holds the whole day's.
    since_midnight: list[Accumulation] = [] if daily and (times % DAY).any() else ["since_midnight"]
    if not falls.any():
        # A total stands still in dry weather. Amounts that only rise may be a storm that gathers.
        if grows and ((np.abs(changes) <= noise) & (values[1:] > noise)).any():
            # Totals since midnight fall at the first midnight that follows any rain.
            carried = daily or (values[:-1][fresh] > noise).any()
            return Evidence(["running", *since_midnight * (not carried)], usual)
        return Evidence(
            (["running", *since_midnight, *own] if grows else [*own, *since_midnight, "running"]), usual
        )
    if daily:
        return Evidence([*own, *since_midnight], usual)
    if not falls[~fresh].any():
        return Evidence(since_midnight if rises[~fresh].sum() >= _RISES else [*own, *since_midnight], usual)
    hours = times[1:] % DAY
    steady = [
        not falls[hours == one].any() and rises[hours == one].sum() >= _RISES for one in np.unique(hours)
    ]
    return Evidence([] if np.mean(steady) >= 0.5 else own, usual)


def _sample(parts: Sequence[Part]) -> tuple[np.ndarray, np.ndarray]:
    """The first maps on one grid, in order of time, at some of their points."""
    first = min(parts, key=lambda part: part.stack.times.min())
    alike = [part for part in parts if (part.window, part.stack.start) == (first.window, first.stack.start)]
    last = np.unique(np.concatenate([part.stack.times for part in alike]))[:_MAPS][-1]
    rows, columns = first.window.rows[:: len(first.window.rows) // _ROWS + 1], first.window.columns[:_COLUMNS]
    found: dict[int, np.ndarray] = {}
    for part in alike:
        if len(positions := np.flatnonzero(part.stack.times <= last)):
            maps = part.converted(part.numbers(positions, rows, columns)).reshape(len(positions), -1)
            found |= {
                time: one
                for time, one in zip(part.stack.times[positions].tolist(), maps, strict=True)
                if not np.isnan(one).all()
            }
    times = sorted(found)
    return np.array(times, np.int64), np.array([found[time] for time in times]).reshape(
        len(times), len(rows) * len(columns)
    )
