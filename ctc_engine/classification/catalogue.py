"""The catalogue: each day's type, and how well it fits."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.specs.day import INDEX_DIGITS, Flag

OF_A_TYPE = re.compile(r"(\w+_)?(\d+)")
"""The name of a daily figure that each type has."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Arrays with an entry for each day that has a type."""

    dates: np.ndarray
    calendar: str
    types: np.ndarray
    """From 1."""
    distance: np.ndarray
    """The weighted root mean square from the type's composite; NaN if no training day had the type."""
    runner_up: np.ndarray
    """0 where the method has no second choice."""
    outlier: np.ndarray
    provisional: np.ndarray
    indices: dict[str, np.ndarray] = field(default_factory=dict)
    """The method's own daily figures, such as Jenkinson's flow; and regime indices, by type."""
    flags: dict[Flag, np.ndarray] = field(default_factory=dict)
    """For each warning, the days to which it applies."""

    @classmethod
    def empty(cls, calendar: str) -> "Catalogue":
        numbers, marks = np.empty(0, np.int32), np.empty(0, bool)
        return cls(numbers, calendar, numbers, np.empty(0), numbers, marks, marks)

    def flagged(self, flag: Flag) -> np.ndarray:
        return self.flags.get(flag, np.zeros(len(self.dates), bool))

    def days(self) -> list[dict[str, Any]]:
        columns = {
            "date": [dates.iso(date) for date in self.dates.tolist()],
            "type": self.types.tolist(),
            "status": np.where(self.provisional, "provisional", "final").tolist(),
            "distance": np.where(np.isnan(self.distance), np.array(None), self.distance.round(4)).tolist(),
            "runner_up": [number or None for number in self.runner_up.tolist()],
            "outlier": self.outlier.tolist(),
            "flags": [[name for name, on in self.flags.items() if on[day]] for day in range(len(self.dates))],
            "reason": [None] * len(self.dates),
        }
        if self.indices:
            figures = np.column_stack(list(self.indices.values())).round(INDEX_DIGITS).tolist()
            columns["indices"] = [dict(zip(self.indices, row, strict=True)) for row in figures]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def only(self, kept: np.ndarray) -> "Catalogue":
        arrays = {name: value[kept] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        indices = {name: values[kept] for name, values in self.indices.items()}
        flags = {name: on[kept] for name, on in self.flags.items()}
        return replace(self, indices=indices, flags=flags, **arrays)

    def days_in(self, others: np.ndarray, calendar: str, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Where this catalogue and the named record hold the days that they share. There must be some."""
        ours, theirs = dates.common(self.dates, self.calendar, others, calendar)
        if not len(ours):
            raise InputError(
                "no_common_days",
                f"{name} ({dates.span(others)}, {calendar} calendar) has no day in common with the "
                f"classification ({dates.span(self.dates)}, {self.calendar}). Use data for the same days.",
            )
        return ours, theirs
