"""Daily series by name: what a table gives."""

from dataclasses import dataclass

import numpy as np

from ctc_engine.data.daily import Daily, Description
from ctc_engine.specs.dataset import Quantity


class _Description(Description):
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Stations(Daily):
    """One value a day for each station."""

    file, description = "stations.json", _Description

    values: np.ndarray
    """float32, days by stations, in the quantity's units."""
    names: tuple[str, ...]
    dates: np.ndarray
    """YYYYMMDD, rising."""
    calendar: str
    quantity: Quantity
    variable: str
    notes: tuple[str, ...] = ()

    @property
    def series(self) -> dict[str, np.ndarray]:
        return dict(zip(self.names, self.values.T, strict=True))
