"""One record's way from parts to a field: plan the days, check the cost, and only then read values."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctc_engine.daily import VALUES
from ctc_engine.field import Field
from ctc_engine.readers import means, notes, output, rain
from ctc_engine.readers.days import Days, plan
from ctc_engine.readers.loading import StepLoader
from ctc_engine.readers.parts import Part, shared_calendar
from ctc_engine.readers.quantities import RAIN
from ctc_engine.readers.refusals import blaming, require_within
from ctc_engine.readers.steps import Steps, join
from ctc_engine.readers.tally import Tally
from ctc_engine.specs.dataset import DatasetSpec, Limits


@dataclass(frozen=True, eq=False)
class Record:
    parts: Sequence[Part]
    spec: DatasetSpec
    files: str
    """What messages call the files together."""
    calendar: str
    steps: Steps
    days: Days

    @classmethod
    def of(cls, parts: Sequence[Part], spec: DatasetSpec) -> "Record":
        files, calendar = notes.naming({part.file for part in parts}), shared_calendar(parts)
        steps = join(parts, spec.accumulation, files)
        with blaming(files):
            return cls(parts, spec, files, calendar, steps, plan(steps, calendar, spec.period))

    @property
    def points(self) -> int:
        return max(part.window.points for part in self.parts)

    def load(self, folder: Path | None = None) -> Field:
        first, days = self.parts[0], self.days
        grid = first.window.grid
        tally = Tally(grid.size)
        with StepLoader(self.parts, self.steps) as loader:
            blocks = means.blocks(days, loader, self.points)
            if first.conversion.kind is RAIN:
                blocks = rain.checked(blocks, self.files, units_declared=bool(self.spec.units))
            rows = tally.values(blocks, self.files)
            if folder is None:
                values = output.to_memory(rows, len(days.dates), grid.size)
            else:
                values = output.to_file(rows, folder / VALUES, grid.size)
        return Field(
            values=values,
            dates=np.array(tally.dates, np.int32),
            calendar=self.calendar,
            grid=grid,
            quantity=first.conversion.quantity,
            variable=first.variable.name,
            provisional=frozenset(tally.provisional),
            notes=(
                *notes.on_files(self.parts, self.spec),
                *notes.on_steps(self.steps, days, loader),
                *notes.on_gaps(days, tally),
            ),
            span=(int(days.span[0]), int(days.span[-1])),
        )


def require_affordable(records: Sequence[Record], limits: Limits) -> None:
    decoded = sum(r.points * int(np.diff(r.steps.first_map)[np.unique(r.days.step)].sum()) for r in records)
    kept = sum(r.parts[0].window.grid.size * len(r.days.dates) for r in records)
    with blaming(notes.naming({part.file for record in records for part in record.parts})):
        require_within(limits, "max_points", max(r.points for r in records), "A map has {} points")
        require_within(limits, "max_decoded_bytes", 4 * decoded, "The maps to be read come to {} bytes")
        require_within(limits, "max_field_bytes", 4 * kept, "The field would take {} bytes")
