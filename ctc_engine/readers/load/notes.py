"""The report's account of what was chosen, converted, dropped or missing."""

from collections.abc import Iterator, Sequence

import numpy as np

from ctc_engine.readers.load.rivals import Rivals
from ctc_engine.readers.load.tally import Tally
from ctc_engine.readers.maps import DAY, HOUR
from ctc_engine.readers.quantities import HEIGHT
from ctc_engine.readers.resample.days import Days
from ctc_engine.readers.resample.steps import Steps
from ctc_engine.readers.scan.parts import Part
from ctc_engine.readers.wording import once_each, ranges
from ctc_engine.specs.dataset import DatasetSpec
from ctc_engine.text.display import counted

_MOST_HOURS, _MOST_NAMES = 50, 12


def on_files(parts: Sequence[Part], spec: DatasetSpec) -> Iterator[str]:
    return once_each([(part.file, _on_part(part, spec)) for part in parts])


def _on_part(part: Part, spec: DatasetSpec) -> Iterator[str]:
    variable, conversion, quantity = part.variable, part.conversion, part.conversion.quantity
    level = f" at {quantity.level:g} hPa" if quantity.level else ""
    names = [f"`{name}`" for name in part.passed_over]
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"or {len(names) - _MOST_NAMES + 1} more"]
    others = f", and not {', '.join(names)}" if names else ""
    level += f" on {variable.aloft}" if variable.aloft else ""
    yield f"Read `{variable.name}`{level}{others}"
    if spec.member is not None:
        yield f"Read member {spec.member}"
    if conversion.kind is HEIGHT and not quantity.level:
        yield "The file gives no pressure level; `level` would record it, and check the values against it"
    if spec.units and spec.units != variable.units:
        yield f"Took the units to be {spec.units}, where the file says {variable.units or 'nothing'}"
    if conversion.stored_units != quantity.units:
        yield f"Converted {conversion.stored_units} to {quantity.units}"
    if conversion.is_amount and (spec.accumulation or part.bounds is None):
        yield f"Took the accumulation to be `{spec.accumulation or 'day'}`"
    if part.bounds is not None:
        yield "Dated each map by the middle of its time bounds"
    if part.window.note:
        yield part.window.note
    if part.stack.lon.ndim == 1 and np.ptp(part.stack.lon) > 360 - 1e-3:
        yield "Dropped the longitudes that repeat after a full circle"


def on_steps(steps: Steps, days: Days, rivals: Rivals, statistic: str | None) -> Iterator[str]:
    counts = np.diff(days.first_term)
    if (several := np.unique(counts[counts > 1])).size:
        how = (
            "totals"
            if steps.is_amount.any()
            else {"max": "maxima", "min": "minima"}.get(statistic or "", "means")
        )
        yield f"Made daily {how} from {' or '.join(map(str, several))} steps a day."
    lone = days.step[days.first_term[:-1][counts == 1]]
    if (times := np.unique(steps.end[lone][steps.start[lone] == steps.end[lone]] % DAY)).size:
        hours = ", ".join(f"{time // HOUR:02d}:{time % HOUR // 60:02d}" for time in times[:_MOST_HOURS])
        yield f"Took one map a day, stamped {hours} UTC, as that day."
    if rivals.repeats:
        yield f"Dropped {counted(rivals.repeats, 'identical repeat')}."
    if rivals.superseded:
        yield f"Dropped {counted(rivals.superseded, 'preliminary map')} in favour of final data."


def on_gaps(days: Days, tally: Tally) -> Iterator[str]:
    for label, found in [
        ("Missing, as the files have no step", np.setdiff1d(days.span, np.append(days.dates, days.partial))),
        ("Left out, as the steps cover only part of the day", days.partial),
        ("Missing, as a map is empty or constant", np.setdiff1d(days.dates, tally.dates)),
        ("Provisional", np.array(tally.provisional)),
    ]:
        if len(found):
            yield f"{label}: {counted(len(found), 'day')} ({ranges(found, days.span)})."
    always = int((tally.days_without == len(tally.dates)).sum())
    if always:
        yield f"No data on any day at {counted(always, 'point')} of {len(tally.days_without):,}."
    if sometimes := int(np.count_nonzero(tally.days_without)) - always:
        yield f"No data on some days at {counted(sometimes, 'point')} of {len(tally.days_without):,}."
