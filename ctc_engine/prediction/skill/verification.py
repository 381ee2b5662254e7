"""The skill of forecasts by lead, against the same classification's analysed days."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.prediction.skill.blocks import LEAST_BLOCKS, LEAST_DAYS
from ctc_engine.prediction.skill.cases import Cases
from ctc_engine.prediction.skill.packing import PackedRun, start_number
from ctc_engine.prediction.skill.scores import by_lead
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.evaluation import SEASONS
from ctc_engine.specs.verification import GroupSkill, LeadSkill, Skill, VerificationSpec

_GROUPINGS: dict[str, tuple[Callable[[Cases], np.ndarray], Callable[[int], str]]] = {
    "year": (lambda cases: dates.years(cases.date), str),
    "month": (lambda cases: cases.date // 100, lambda month: dates.iso(month * 100)[:-3]),
    "season": (lambda cases: dates.seasons(cases.date), lambda season: SEASONS[season]),
    "hour": (lambda cases: cases.hour, "{:02} UTC".format),
}
"""Each case's group, and a group's label."""


def verify(
    runs: Sequence[PackedRun],
    analysed: Mapping[str, int],
    types: Sequence[TypeInfo],
    calendar: str,
    spec: VerificationSpec | None = None,
    against: Sequence[PackedRun] | None = None,
) -> Skill:
    """`analysed` gives the type by date. With another system's runs, only the cases of both count."""
    spec = spec or VerificationSpec()
    if spec.type and spec.type > len(types):
        raise InputError("unknown_type", f"The types run from 1 to {len(types)}, so not {spec.type}.")
    cases = verified = Cases.of(runs, analysed, len(types), calendar)
    if against is not None:
        cases = cases.beside(Cases.of(against, analysed, len(types), calendar))
    chosen = cases[_chosen(cases, spec)]
    leads = by_lead(chosen, calendar, spec.type)
    groups = list(_groups(chosen, types, calendar, spec))
    notes = _notes(verified, cases, leads) + _typed_apart(chosen, runs, against or ())
    return Skill(runs=len(runs), leads=leads, groups=groups, notes=notes, asked=spec)


def _chosen(cases: Cases, spec: VerificationSpec) -> np.ndarray:
    chosen = dates.within(cases.date, spec.period)
    if spec.season:
        chosen &= dates.seasons(cases.date) == SEASONS.index(spec.season)
    if spec.hour is not None:
        chosen &= cases.hour == spec.hour
    return chosen


def _groups(
    cases: Cases, types: Sequence[TypeInfo], calendar: str, spec: VerificationSpec
) -> Iterator[GroupSkill]:
    if spec.by == "type":
        for info in types if len(cases) else ():
            yield GroupSkill(group=str(info.type), name=info.name, leads=by_lead(cases, calendar, info.type))
    elif spec.by:
        group_of, label = _GROUPINGS[spec.by]
        groups = group_of(cases)
        for group in np.unique(groups).tolist():
            yield GroupSkill(group=label(group), leads=by_lead(cases[groups == group], calendar, spec.type))


def _notes(verified: Cases, common: Cases, leads: list[LeadSkill]) -> list[str]:
    if not len(verified):
        return ["No forecast day has an analysis yet. Provisional days count only with `provisional`."]
    if not len(common):
        return ["The two systems have no analysed day from the same start."]
    if not leads:
        return ["No case lies within the `period`, `season` and `hour` that were asked for."]
    if all(lead.brier_low is None for lead in leads):
        return [f"Intervals need errors in {LEAST_BLOCKS} blocks of {LEAST_DAYS} days or more."]
    return []


def _typed_apart(cases: Cases, runs: Sequence[PackedRun], against: Sequence[PackedRun]) -> list[str]:
    own = {run.start: run.typed_by for run in runs}
    starts = [start_number(run.start) for run in against if own.get(run.start) != run.typed_by]
    if not (count := np.isin(cases.start, starts).sum()):
        return []
    return [
        f"In {count:,} of the {len(cases):,} cases, the two systems' runs were typed by different "
        "classifications, as a run was carried over to a refit. Each is held against its own one's types, so "
        "the scores may differ by the refit too. Post the carried runs again to compare the systems alone."
    ]
