"""What a field of maps and a table of series share: their report, and how they are kept in a folder."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import BaseModel, PlainSerializer, PlainValidator

from ctc_engine.data import dates
from ctc_engine.specs.base import Region
from ctc_engine.specs.dataset import DatasetReport, Quantity
from ctc_engine.text.display import counted, html_table, printable

VALUES = "values.npy"


class Description(BaseModel):
    """All that is kept of a dataset but its values."""

    format: Literal[1, 2] = 2
    dates: Annotated[
        np.ndarray, PlainValidator(lambda days: np.array(days, np.int32)), PlainSerializer(np.ndarray.tolist)
    ]
    calendar: str
    quantity: Quantity
    variable: str
    notes: tuple[str, ...]


class _ShownReport(DatasetReport):
    """`print` gives all of it, and so does a notebook, with the notes folded away."""

    def __repr__(self) -> str:
        return (
            f"<Report on {printable(self.variable)}: {counted(self.days, 'day')} from {self.start} to "
            f"{self.end}, {self.missing_days} missing, {counted(self.points, 'point')}, "
            f"{counted(len(self.notes), 'note')}>"
        )

    def _repr_html_(self) -> str:
        facts = {name: value for name, value in self if value is not None and name != "notes"}
        notes = html_table({str(number): note for number, note in enumerate(self.notes, 1)})
        summary = counted(len(self.notes), "note")
        return f"{html_table(facts)}<details><summary>{summary}</summary>{notes}</details>"


class Daily:
    """One row of values a day. A day without data has no row, and a place without data is NaN."""

    file: ClassVar[str]
    description: ClassVar[type[Description]]

    values: np.ndarray
    dates: np.ndarray
    calendar: str
    quantity: Quantity
    variable: str
    notes: tuple[str, ...]
    span: tuple[int, int] | None = None

    @property
    def extent(self) -> Region | None:
        return None

    def _repr(self, places: str) -> str:
        return (
            f"<{type(self).__name__} {printable(self.variable)}: {printable(str(self.quantity), 60)}, "
            f"{counted(len(self.dates), 'day')} from {dates.span(self.dates)} ({self.calendar}), {places}>"
        )

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()

    def report(self) -> DatasetReport:
        """Say what was read.

        Returns
        -------
        DatasetReport
            The quantity, its units, the calendar, the days and the extent in degrees.
            Its `notes` list all that was chosen, converted, dropped or missing.

        Examples
        --------
        >>> report = ctc.read(maps).report()
        >>> report.units, report.days, report.missing_days
        ('hPa', 120, 0)
        """
        return self._report()

    def _report(self) -> _ShownReport:
        start, end = self.span or self.dates[[0, -1]]
        first, last = dates.ordinals(np.array([start, end]), self.calendar)
        return _ShownReport(
            variable=self.variable,
            quantity=self.quantity.name,
            level=self.quantity.level,
            units=self.quantity.units,
            calendar=self.calendar,
            start=dates.iso(start),
            end=dates.iso(end),
            days=len(self.dates),
            points=self.values.shape[1],
            extent=self.extent,
            missing_days=last - first + 1 - len(self.dates),
            notes=list(self.notes),
        )

    def save(self, folder: Path) -> None:
        """Values that a reader already put in the folder are left in place."""
        if getattr(self.values, "filename", None) != (folder / VALUES).resolve():
            np.save(folder / VALUES, self.values)
        described = self.description.model_validate(self, from_attributes=True)
        (folder / self.file).write_bytes(described.model_dump_json().encode())

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Map what was saved into memory, without reading its values."""
        saved = dict(cls.description.model_validate_json((folder / cls.file).read_bytes()))
        del saved["format"]
        return cls(**saved | {"values": np.load(folder / VALUES, mmap_mode="r")})
