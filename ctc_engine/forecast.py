"""Ensemble forecasts: each member is typed by the frozen rule, and the types are counted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ctc_engine import dates, progress
from ctc_engine.assignment import nothing_typed, type_days
from ctc_engine.catalogue import Catalogue
from ctc_engine.classification import Classification
from ctc_engine.errors import InputError
from ctc_engine.field import Field
from ctc_engine.parallel import reproducible
from ctc_engine.placing import place, targets
from ctc_engine.preparation import Normals, Preparation
from ctc_engine.readers import Run, Source, read_runs
from ctc_engine.specs.dataset import DatasetSpec, Limits
from ctc_engine.specs.forecast import ForecastDay, ForecastRun, ForecastSpec

SEASON_DAYS = 15

Drift = list[dict[int, np.ndarray]]
"""For each variable and lead, the forecast model's mean error."""


class _Vote(NamedTuple):
    type: int
    outlier: bool
    flags: list[str]


def read_runs_for(
    preparation: Preparation, sources: Sequence[Source], spec: DatasetSpec, limits: Limits
) -> list[Run]:
    """Read just the variables and points that a classification needs. A member needs every variable."""
    wanted = progress.steps(targets(preparation, spec))
    runs, *others = [read_runs(sources, own, limits=limits, target=target) for own, target in wanted]
    for other in others:
        theirs = {(run.start, number): field for run in other for number, field in run.members.items()}
        runs = [_joined(run, theirs) for run in runs]
    return runs


def _joined(run: Run, other: dict[tuple[str, int], Field]) -> Run:
    both = {n: one.joined(other[run.start, n]) for n, one in run.members.items() if (run.start, n) in other}
    return replace(run, members=both)


@reproducible
def forecast(
    classification: Classification,
    runs: Sequence[Run],
    spec: ForecastSpec | None = None,
    reforecasts: Sequence[Run] = (),
) -> list[ForecastRun]:
    """Type the runs. `reforecasts` are past runs of the same model, whose mean error by lead is removed."""
    drift = _drift(classification.model.preparation, reforecasts) if reforecasts else None
    expected = (spec and spec.expected_members) or 0
    return [_typed_run(classification, run, drift, expected) for run in progress.steps(runs)]


def seasonal_frequency(trained: Catalogue, k: int, days: np.ndarray) -> list[np.ndarray | None]:
    """For each day, the types' shares of the training days near its time of year."""
    fractions = dates.year_fraction(trained.dates, trained.calendar)
    apart = np.abs((fractions - dates.year_fraction(days, trained.calendar)[:, None] + 0.5) % 1 - 0.5)
    near = (trained.types[row <= (SEASON_DAYS + 0.5) / 365.25] for row in apart)
    return [np.bincount(types - 1, minlength=k) / len(types) if len(types) else None for types in near]


def _typed_run(classification: Classification, run: Run, drift: Drift | None, expected: int) -> ForecastRun:
    model, trained, k = classification.model, classification.catalogue, len(classification.types)
    votes: dict[int, dict[int, _Vote]] = defaultdict(dict)
    came: set[int] = set()
    reasons: set[str] = set()
    for number, field in sorted(run.members.items()):
        if not dates.same_calendar(field.calendar, trained.calendar):
            raise InputError(
                "wrong_calendar", f"The run is in the {field.calendar} calendar, not {trained.calendar}."
            )
        fields, _ = place(model.preparation, field)
        if drift:
            fields = tuple(_corrected(one, run, errors) for one, errors in zip(fields, drift, strict=True))
        catalogue, untyped = type_days(model, trained, fields)
        reasons |= set(untyped.values())
        came |= set(fields[0].dates[model.preparation.sequence - 1 :].tolist())
        for day in catalogue.days() if catalogue else ():
            votes[dates.parse(day["date"])][number] = _Vote(day["type"], day["outlier"], day["flags"])
    if not votes:
        raise nothing_typed(model, reasons)
    days = np.array(sorted(votes))
    lost = sorted(came - set(votes))
    for date in sorted(came):
        if len(votes[date]) < expected:
            raise InputError(
                "missing_members",
                f"The run of {run.start} has {len(votes[date])} of the {expected} `expected_members` on "
                f"{dates.iso(date)}. Post it again when it is complete.",
            )
    facts = zip(days, _leads(run, days, trained.calendar), seasonal_frequency(trained, k, days), strict=True)
    counted = [_counted(date, lead, votes[date], usual, k) for date, lead, usual in facts]
    notes = [*run.notes, *(["Removed the model's mean error by lead."] if drift else [])]
    notes += [f"No member has enough data for a type on {', '.join(map(dates.iso, lost))}."] if lost else []
    return ForecastRun(start=run.start, days=counted, notes=notes)


def _counted(date: int, lead: int, votes: dict[int, _Vote], usual: np.ndarray | None, k: int) -> ForecastDay:
    def by_type(shares: np.ndarray) -> dict[str, float]:
        return {str(number): share for number, share in enumerate(shares.tolist(), 1)}

    counts = np.bincount([vote.type - 1 for vote in votes.values()], minlength=k)
    return ForecastDay(
        date=dates.iso(date),
        lead_days=lead,
        type=np.argmax(counts + (0 if usual is None else usual / 2)) + 1,
        members=len(votes),
        probabilities=by_type(counts / len(votes)),
        member_types={str(number): vote.type for number, vote in votes.items()},
        climatology=None if usual is None else by_type(usual),
        outliers=sum(vote.outlier for vote in votes.values()),
        flags=sorted({flag for vote in votes.values() for flag in vote.flags}),
    )


def _leads(run: Run, days: np.ndarray, calendar: str) -> list[int]:
    start = np.array([dates.parse(run.start[:10])])
    return (dates.ordinals(days, calendar) - dates.ordinals(start, calendar)).tolist()


def _drift(preparation: Preparation, reforecasts: Sequence[Run]) -> Drift:
    """The reforecasts' mean departure from the training days' climate for the time of year."""
    totals: list[dict[int, np.ndarray]] = [{} for _ in preparation.variables]
    for run in reforecasts:
        for member in run.members.values():
            fields, _ = place(preparation, member)
            for normals, field, total in zip(preparation.variables, fields, totals, strict=True):
                errors = field.values - _usual(normals, field)
                for lead, error in zip(_leads(run, field.dates, field.calendar), errors, strict=True):
                    if not np.isnan(error).all():
                        total[lead] = total.get(lead, 0) + np.array([np.nan_to_num(error), ~np.isnan(error)])
    return [{lead: sums / counts.clip(1) for lead, (sums, counts) in total.items()} for total in totals]


def _usual(normals: Normals, field: Field) -> np.ndarray:
    """Monthly means, interpolated between the middles of months; NaN in a month without training days."""
    month = dates.months(field.dates) - 1
    offset = np.clip(dates.year_fraction(field.dates, field.calendar) * 12 - month - 0.5, -0.5, 0.5)
    own, neighbour = normals.monthly[month], normals.monthly[(month + np.sign(offset).astype(int)) % 12]
    return own + np.abs(offset)[:, None] * np.nan_to_num(neighbour - own)


def _corrected(field: Field, run: Run, errors: dict[int, np.ndarray]) -> Field:
    leads = _leads(run, field.dates, field.calendar)
    if lacking := sorted(set(leads) - set(errors)):
        raise InputError(
            "short_climatology",
            f"The model climatology has nothing in the training months for lead day {lacking[0]}. "
            "Give reforecasts as long as the run, or limit the run with `period`.",
        )
    corrected = field.values - np.array([errors[lead] for lead in leads])
    return replace(field, values=corrected.astype(np.float32))
