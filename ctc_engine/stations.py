"""Daily series by name: what a table gives."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ctc_engine import dates
from ctc_engine.field import VALUES
from ctc_engine.specs.dataset import DatasetReport, Quantity

DESCRIPTION = "stations.json"


class _Description(BaseModel):
    format: int = 1
    names: list[str]
    dates: list[int]
    calendar: str
    quantity: Quantity
    variable: str
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Stations:
    """One value a day for each station. A day without data has no row, and a station without data is NaN."""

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

    def report(self) -> DatasetReport:
        first, last = dates.ordinals(self.dates[[0, -1]], self.calendar)
        return DatasetReport(
            variable=self.variable,
            quantity=self.quantity.name,
            level=self.quantity.level,
            units=self.quantity.units,
            calendar=self.calendar,
            start=dates.iso(self.dates[0]),
            end=dates.iso(self.dates[-1]),
            days=len(self.dates),
            points=len(self.names),
            extent=None,
            missing_days=last - first + 1 - len(self.dates),
            notes=list(self.notes),
        )

    def save(self, folder: Path) -> None:
        np.save(folder / VALUES, self.values)
        description = _Description.model_validate(vars(self) | {"dates": self.dates.tolist()})
        (folder / DESCRIPTION).write_bytes(description.model_dump_json().encode())

    @classmethod
    def open(cls, folder: Path) -> "Stations":
        saved = _Description.model_validate_json((folder / DESCRIPTION).read_bytes())
        return cls(
            values=np.load(folder / VALUES),
            names=tuple(saved.names),
            dates=np.array(saved.dates, np.int32),
            calendar=saved.calendar,
            quantity=saved.quantity,
            variable=saved.variable,
            notes=tuple(saved.notes),
        )
