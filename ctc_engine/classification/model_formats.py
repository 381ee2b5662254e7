"""What earlier releases wrote in `model.nc`, brought to today's format. A model types days as it did."""

import re
from typing import Any

import numpy as np

from ctc_engine.data import dates

_STEP_ARRAYS = {
    "climatology": "climatology_maps",
    "centre": "centring_centre",
    "weights": "weighting_weights",
}
_REFERENCE = re.compile(r"The climatology is of (\d+) days, from (\S+) to (\S+)\.")


def upgrade(described: dict[str, Any], arrays: dict[str, Any]) -> None:
    if described["format"] == 1:
        arrays["outlier_limits"] = np.array([described.pop("outlier_distance")])
        times = _reference_of_format_1(described, arrays["dates"])
        for number, variable in enumerate(described["variables"]):
            variable["samples"] = 1
            variable["steps"] = {
                "climatology": {"anomaly": described["spec"]["preprocessing"]["anomaly"]},
                "centring": {},
                "weighting": {},
                "balancing": {name: variable.pop(name) for name in ("share", "factor")},
            }
            arrays[f"variable{number}_climatology_reference"] = times
            for old, new in _STEP_ARRAYS.items():
                arrays[f"variable{number}_{new}"] = arrays.pop(f"variable{number}_{old}")
        described["format"] = 2


def _reference_of_format_1(described: dict[str, Any], days: np.ndarray) -> np.ndarray:
    """Its climatology is of the training days, or of the selected months of a period in its notes."""
    calendar, months = described["summary"]["calendar"], described["spec"]["selection"]["months"]
    for note in filter(None, map(_REFERENCE.fullmatch, described["summary"]["notes"])):
        first, last = dates.ordinals(np.array([dates.parse(note[2]), dates.parse(note[3])]), calendar)
        period = dates.from_ordinals(np.arange(first, last + 1), calendar)
        period = period[np.isin(dates.months(period), months or range(1, 13))]
        if int(note[1]) > len(period) * 11 / 12:  # Otherwise the dataset may have lacked whole months.
            days = period
    return np.unique(dates.year_fraction(days, calendar))
