"""One record's way from parts to a field: plan the days, check the cost, and only then read values."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctc_engine.data.daily import VALUES
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.readers import wording
from ctc_engine.readers.load import means, notes, output, rain
from ctc_engine.readers.load.rivals import Rivals
from ctc_engine.readers.load.screening import Screen
from ctc_engine.readers.load.tally import Tally
from ctc_engine.readers.quantities import RAIN
from ctc_engine.readers.refusals import blaming, require_within
from ctc_engine.readers.resample import accumulation
from ctc_engine.readers.resample.days import Days, plan
from ctc_engine.readers.resample.steps import Steps, join
from ctc_engine.readers.scan.parts import Part, shared_calendar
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
        files, calendar = wording.naming({part.file for part in parts}), shared_calendar(parts)
        parts, how = accumulation.settled(parts, spec.accumulation)
        steps, spec = join(parts, how, files), spec.model_copy(update={"accumulation": how})
        with blaming(files):
            days = plan(steps, calendar, spec.period)
            if len(days.step) > len(days.dates) and not parts[0].daily_statistic:
                variable = parts[0].variable
                raise InputError(
                    "not_daily",
                    f"Each map of `{variable.name}` is a {variable.statistic} over part of a day, and those "
                    "do not add up to the day's. Give one map a day.",
                )
        return cls(parts, spec, files, calendar, steps, days)

    @property
    def points(self) -> int:
        return max(part.window.points for part in self.parts)

    def load(self, folder: Path | None = None) -> Field:
        first, days = self.parts[0], self.days
        grid = first.window.grid
        tally, screen, rivals = Tally(grid.size), Screen(), Rivals(self.parts, self.steps)
        chosen = rivals.settle(days.step, screen)
        with closing(means.blocks(self.parts, self.steps, days, chosen, screen)) as daily:
            is_rain = first.conversion.kind is RAIN
            blocks = (
                rain.checked(daily, self.files, units_declared=bool(self.spec.units)) if is_rain else daily
            )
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
                *notes.on_steps(self.steps, days, rivals, first.daily_statistic),
                *notes.on_gaps(days, tally),
            ),
            span=(int(days.span[0]), int(days.span[-1])),
            samples=self._samples(),
        )

    def _samples(self) -> dict[int, int]:
        steps, days = self.steps, self.days
        is_mean = np.array([part.is_mean for part in self.parts])[steps.part[steps.first_map[:-1]]]
        instants = np.add.reduceat(((steps.start == steps.end) & ~is_mean)[days.step], days.first_term[:-1])
        return dict(zip(days.dates[instants > 0].tolist(), instants[instants > 0].tolist(), strict=True))


def require_affordable(records: Sequence[Record], limits: Limits) -> None:
    decoded = sum(r.points * int(np.diff(r.steps.first_map)[np.unique(r.days.step)].sum()) for r in records)
    kept = sum(r.parts[0].window.grid.size * len(r.days.dates) for r in records)
    with blaming(wording.naming({part.file for record in records for part in record.parts})):
        require_within(limits, "max_points", max(r.points for r in records), "A map has {} points")
        require_within(limits, "max_decoded_bytes", 4 * decoded, "The maps to be read come to {} bytes")
        require_within(limits, "max_field_bytes", 4 * kept, "The field would take {} bytes")
    limits.charge(4 * decoded, 4 * kept, len(records))
