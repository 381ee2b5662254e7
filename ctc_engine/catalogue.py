"""The catalogue: each day's type, and how well it fits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ctc_engine import dates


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

    def days(self) -> list[dict[str, Any]]:
        columns = (
            self.dates,
            self.types,
            self.distance.round(4),
            self.runner_up,
            self.outlier,
            self.provisional,
        )
        return [
            {
                "date": dates.iso(date),
                "type": number,
                "status": "provisional" if provisional else "final",
                "distance": distance if distance == distance else None,
                "runner_up": runner_up or None,
                "outlier": outlier,
                "flags": [],
                "reason": None,
            }
            for date, number, distance, runner_up, outlier, provisional in zip(
                *(column.tolist() for column in columns), strict=True
            )
        ]
