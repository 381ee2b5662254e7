"""Ensemble forecasts: each member is typed by the frozen rule, and the types are counted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ctc_engine import progress
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.prediction import history
from ctc_engine.prediction.assignment import nothing_typed, type_days
from ctc_engine.prediction.conform import place, targets
from ctc_engine.prediction.drift import Drift, leads
from ctc_engine.prediction.history import Maps, Recall
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.coverage import around, throughout
from ctc_engine.preprocessing.preparation import Preparation
from ctc_engine.readers import Run, Source, read_runs
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.wording import ranges
from ctc_engine.specs.classification import Reach
from ctc_engine.specs.dataset import DatasetSpec, Limits
from ctc_engine.specs.day import Flag, Reason
from ctc_engine.specs.forecast import ForecastDay, ForecastRun, ForecastSpec

_LACKS_DATA = "missing_variable", "too_little_area"


class _Vote(NamedTuple):
    type: int
    outlier: bool
    flags: list[Flag]
    indices: dict[str, float]


def read_runs_for(
    preparation: Preparation, sources: Sequence[Source], spec: DatasetSpec, limits: Limits
) -> list[Run]:
    """Read just the variables and points that a classification needs. A member needs every variable."""
    with fetched(sources, limits) as files:
        wanted = progress.steps(targets(preparation, spec))
        runs, *others = [read_runs(files, own, limits=limits, target=target) for own, target in wanted]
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
    recall: Recall = history.nothing,
) -> list[ForecastRun]:
    """Type the runs. `reforecasts` are past runs of the same model, whose mean error by lead is removed."""
    drift = Drift(classification.model.preparation, reforecasts) if reforecasts else None
    return [
        _typed_run(classification, run, drift, spec or ForecastSpec(), recall) for run in progress.steps(runs)
    ]


def seasonal_frequency(trained: Catalogue, k: int, days: np.ndarray) -> list[np.ndarray | None]:
    """For each day, the types' shares of the training days near its time of year."""
    times = (dates.year_fraction(some, trained.calendar) for some in (days, trained.dates))
    near = (trained.types[row] for row in annual_cycle.near(*times))
    return [np.bincount(types - 1, minlength=k) / len(types) if len(types) else None for types in near]


def _typed_run(
    classification: Classification, run: Run, drift: Drift | None, spec: ForecastSpec, recall: Recall
) -> ForecastRun:
    model, trained, k = classification.model, classification.catalogue, len(classification.types)
    votes: dict[int, dict[int, _Vote]] = defaultdict(dict)
    brought: dict[int, int] = defaultdict(int)
    reasons: dict[int, Reason] = {}
    start = dates.parse(run.start[:10])
    analyses, on_analyses = _analyses(classification, start, recall)
    for number, field in sorted(run.members.items()):
        if not dates.same_calendar(field.calendar, trained.calendar):
            raise InputError(
                "wrong_calendar", f"The run is in the {field.calendar} calendar, not {trained.calendar}."
            )
        fields, _ = place(model.preparation, field)
        fields = history.continued(analyses, drift.removed(fields, run) if drift else fields, start)
        catalogue, untyped = type_days(model, trained, fields, field.dates)
        reasons |= untyped
        for date in field.dates.tolist():
            brought[date] += untyped.get(date) not in _LACKS_DATA
        for day in catalogue.days():
            indices = {
                name: index
                for name, index in day.get("indices", {}).items()
                if name.isdigit() or name in model.spec.method.member_indices
            }
            votes[dates.parse(day["date"])][number] = _Vote(
                day["type"], day["outlier"], day["flags"], indices
            )
    if not votes:
        raise nothing_typed(model, reasons.values())
    ends = dates.ordinals(np.array([min(brought), max(brought)]), trained.calendar)
    span = dates.from_ordinals(np.arange(ends[0], ends[1] + 1), trained.calendar)
    members = {date: len(votes[date]) if date in votes else count for date, count in brought.items()}
    _require_whole(run.start, span, members, spec)

    days = np.array(sorted(votes))
    usual = seasonal_frequency(trained, k, days)
    facts = zip(days, leads(run, days, trained.calendar), usual, strict=True)
    counted = [_counted(date, lead, votes[date], shares, k) for date, lead, shares in facts]
    notes = [*run.notes, *(["Removed the model's mean error by lead."] if drift else [])]
    if (first := leads(run, span, trained.calendar)[0]) > 1:
        notes.append(f"The run's first whole day is at lead {first}.")
    lost = {date: reasons.get(date, "missing_data") for date in np.setdiff1d(span, days).tolist()}
    return ForecastRun(
        start=run.start,
        days=counted,
        notes=[*notes, *_on_lost(lost, span), *on_analyses, *_on_undecided(votes, span)],
    ).named(classification.types)


def _analyses(classification: Classification, start: int, recall: Recall) -> tuple[Maps, list[str]]:
    """Those that a run continues from, and a note if some are lacking. A later one would be hindsight."""
    model, calendar = classification.model, classification.catalogue.calendar
    wanted = around(np.array([start]), calendar, Reach(back=model.spec.reach.back))[:-1]
    if not len(wanted):
        return (), []
    known = history.only(history.remembered(model, recall, wanted, calendar), wanted)
    lacking = wanted[~throughout([one.dates for one in known], wanted, calendar, Reach())]
    if not len(lacking):
        return known, []
    return known, [f"The members continue from the analyses, which lack {ranges(lacking, wanted)}."]


def _require_whole(start: str, span: np.ndarray, members: dict[int, int], spec: ForecastSpec) -> None:
    """`members` counts those that have each day."""
    whole, again = [date for date, count in members.items() if count], "Try again when it is complete"
    for date in sorted(members):
        if members[date] < (spec.expected_members or 0):
            raise InputError(
                "missing_members",
                f"The run of {start} has {members[date]} of the {spec.expected_members} `expected_members` "
                f"on {dates.iso(date)}. {again}.",
            )
    if len(gaps := np.setdiff1d(span, whole)) and not spec.allow_gaps:
        raise InputError(
            "missing_days",
            f"The run of {start} lacks all or part of {ranges(gaps, span)}. "
            f"{again}, or set `allow_gaps` if it has no more.",
        )
    if len(whole) < (spec.expected_days or 0):
        raise InputError(
            "missing_days",
            f"The run of {start} has {len(whole)} of the {spec.expected_days} `expected_days`, "
            f"from {dates.span(span)}. {again}.",
        )


def _on_undecided(votes: dict[int, dict[int, _Vote]], span: np.ndarray) -> Iterator[str]:
    counts = {
        date: sum("open_life_cycle" in one.flags for one in votes[date].values()) for date in sorted(votes)
    }
    if days := [date for date in counts if counts[date]]:
        yield (
            f"On {ranges(np.array(days), span)}, up to {max(counts.values())} members are in a spell that "
            "lacks the days to count as a life cycle. That favours No regime, so read their indices."
        )


def _on_lost(lost: dict[int, Reason], span: np.ndarray) -> Iterator[str]:
    for reason in dict.fromkeys(lost.values()):
        days = np.array([date for date in lost if lost[date] == reason])
        cause = reason.replace("_", " ")
        cause += ": a day is typed together with those before it" * (reason == "incomplete_sequence")
        yield f"No member has a type on {ranges(days, span)} ({cause})."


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
        member_indices={
            name: {str(number): vote.indices[name] for number, vote in votes.items()}
            for name in next(iter(votes.values())).indices
        }
        or None,
        climatology=None if usual is None else by_type(usual),
        outliers=sum(vote.outlier for vote in votes.values()),
        flags=sorted({flag for vote in votes.values() for flag in vote.flags}),
    )
