"""Which days of a model and of the training are compared: the same months, and never future with past."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.seasons import QUARTERS, Coverage
from ctc_engine.errors import InputError
from ctc_engine.prediction.assignment import type_days
from ctc_engine.prediction.conform import place
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Selection
from ctc_engine.specs.projection import ProjectionSpec
from ctc_engine.text.climate import wording

_SAME_RULE = 0.99
_SAME_CLIMATE = 20
"""Years after the last training day in which a model's days may still be held against the training days."""


class Samples(NamedTuple):
    months: list[int]
    own_composites: bool
    """Whether `training` is of fewer months or other types than the classification's composites."""
    all: Catalogue
    first: Catalogue
    """The model's days whose bias is given."""
    second: Catalogue | None
    reference: Catalogue | None
    training: Catalogue
    notes: list[str]


def require_periods(days: np.ndarray, spec: ProjectionSpec) -> None:
    """A scenario alone is refused: its own climatology would take its change away."""
    named = dict(zip(("The first of `periods`", "The second of `periods`"), spec.periods or (), strict=False))
    for called, period in {"`own_reference`": spec.own_reference, **named}.items():
        if not dates.within(days, period).any():
            raise InputError(
                "empty_selection",
                f"{called} holds none of its days, {dates.span(days)}. Give a model's historical and "
                "scenario runs together, as a list under one label, so that the future takes the historical "
                "climatology and can be compared with the past.",
            )


def choose(
    classification: Classification, typed: Catalogue, spec: ProjectionSpec, trained_on: Field | None
) -> Samples:
    retyped = _by_rule(classification, trained_on)
    training = _climate_of(retyped or classification.catalogue, classification.model.spec.selection)
    notes = ["The training days were typed again by the rule that types its days."] if retyped else []
    periods: Sequence[Period | None] = spec.periods or [
        spec.own_reference or _present(typed, training, notes)
    ]
    ours = Coverage(training.dates, training.calendar, classification.model.spec.selection).held
    held = np.all([_held(_in(typed, period)) for period in periods], axis=0)
    months, wanted, own = ((np.flatnonzero(some) + 1).tolist() for some in (held & ours, ours, held))
    if not months:
        has = f"only {wording.months(own)}" if own else "no month that is half full"
        raise InputError(
            "no_common_months",
            f"The training days are of {wording.months(wanted)}, and its typed days have {has}"
            f"{' in both `periods`' * bool(spec.periods)}. Give daily data for the classified months.",
        )
    if months != wanted:
        notes.append(
            f"It has only {wording.months(months)}, and is held against the training days of those months."
        )
    detrended = classification.model.spec.preprocessing.detrend != "none"
    if detrended:
        notes.append("The training days' line was removed from its days too.")
    typed, training = (one.only(np.isin(dates.months(one.dates), months)) for one in (typed, training))
    first, *second = (_in(typed, period) for period in periods)
    reference = _in(typed, spec.own_reference) if spec.own_reference else None
    own_composites = months != wanted or retyped is not None
    days = Samples(
        months, own_composites, typed, first, second[0] if second else None, reference, training, notes
    )
    _require_same_climate(days, detrended)
    return days


def _horizon(training: Catalogue) -> int:
    return int(dates.years(training.dates)[-1]) + _SAME_CLIMATE


def _require_same_climate(days: Samples, detrended: bool) -> None:
    last = _horizon(days.training)

    def too_late(some: Catalogue) -> bool:
        return dates.years(some.dates).mean() > last

    if some := next((one for one in (days.reference, days.first) if one and too_late(one)), None):
        raise InputError(
            "other_climate",
            f"Its days of {dates.span(some.dates)} lie over {_SAME_CLIMATE} years after the training days, "
            "so a change of climate would pass for a bias. Give its historical run under the same label, "
            "with `own_reference` and the first of `periods` in that run.",
        )
    if detrended and days.second and too_late(days.second):
        raise InputError(
            "other_climate",
            "The classification removes the training days' trend. Carried on to "
            f"{dates.span(days.second.dates)}, that line would make a change where the model has none. "
            "Classify without `preprocessing.detrend`.",
        )


def _in(days: Catalogue, period: Period | None) -> Catalogue:
    return days.only(dates.within(days.dates, period))


def _held(days: Catalogue) -> np.ndarray:
    return Coverage(days.dates, days.calendar).held if len(days.dates) else np.zeros(12, bool)


def _present(typed: Catalogue, training: Catalogue, notes: list[str]) -> Period | None:
    last = _horizon(training)
    later = dates.years(typed.dates) > last
    if later.any() and not later.all():
        notes.append(f"Its days after {last} enter no bias. Give `periods` for the change.")
        return Period(end=f"{last:04}-12-31")
    return None


def _by_rule(classification: Classification, trained_on: Field | None) -> Catalogue | None:
    """The training days as new days are typed, if that differs. The difference would pass for a bias."""
    agreement = classification.summary.diagnostics.get("rule_agreement", 1)
    if agreement >= _SAME_RULE:
        return None
    if trained_on is None:
        raise InputError(
            "no_dataset",
            f"New days go by the nearest centroid, which gives only {agreement:.0%} of the training days "
            "their own type, so even a perfect model would seem biased. Project where the training maps are, "
            "as after `ctc.load(path, data)`, or classify with `kmeans`.",
        )
    model, trained = classification.model, classification.catalogue
    return type_days(model, trained, place(model.preparation, trained_on)[0], trained.dates)[0]


def _climate_of(days: Catalogue, selection: Selection) -> Catalogue:
    """The training days; or of dates that were picked, those that make up whole seasons."""
    if not selection.dates:
        return days
    coverage, whole = Coverage(days.dates, days.calendar, selection), np.zeros(len(days.dates), bool)
    for number, season in enumerate(QUARTERS.values()):
        cover = coverage.of(season)
        complete = np.isin(season.years(days.dates), cover.years[cover.complete])
        whole |= complete & (dates.seasons(days.dates) == number)
    if not whole.any():
        raise InputError(
            "no_seasons",
            "The classification is of `selection.dates`, which make up no whole season, so its frequencies "
            "are no climate to hold a model against. Classify whole seasons, or assign the model's days.",
        )
    return days.only(whole)
