"""Choosing the training days, and learning from them how any day is to be prepared."""

from dataclasses import replace
from functools import reduce

import numpy as np

from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics import parallel
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.coverage import LEAST_COVER, around, cover, throughout
from ctc_engine.preprocessing.preparation import Normals, Preparation, Prepared
from ctc_engine.preprocessing.selection import extract, listed, select_days, select_points
from ctc_engine.preprocessing.step_fitting import finished, normals
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Anomaly, ClassificationSpec, Preprocessing, Reach, Selection
from ctc_engine.text.display import counted

_REFERENCE_DAYS = 20
_TWO_YEARS = 720
"""Days, in the shortest calendar. An annual cycle that is fitted to fewer is largely their weather."""


class Preparations:
    """Prepares each selection once, for all the specs that ask for it."""

    def __init__(self) -> None:
        self._made: dict[tuple[Field, str, int | float | None], Prepared] = {}

    def of(self, field: Field, spec: ClassificationSpec, *, pca: bool = True) -> Prepared:
        settings = _settings(spec)
        whole, wanted = (field, settings, None), (field, settings, spec.preprocessing.pca if pca else None)
        if whole not in self._made:
            self._made[whole] = prepare(field, spec.selection, spec.preprocessing, spec.margin)
        if wanted not in self._made:
            self._made[wanted] = self._made[whole].with_pca(spec.preprocessing.pca)
        return self._made[wanted]

    def as_trained(
        self, field: Field, spec: ClassificationSpec, learnt: Preparation, days: np.ndarray
    ) -> Prepared:
        """A model's training days, by what it learnt then, which another version might learn otherwise."""
        key = field, _settings(spec), None
        made = self._made.get(key)
        if not (made and _alike(made.preparation, learnt) and np.isin(days, made.dates).all()):
            needed = around(days, field.calendar, spec.reach)
            fields = tuple(
                _cut(one.during(*learnt.span), needed, spec.selection)[1] for one in field.variables
            )
            made = Prepared.of(learnt, fields, days)
            self._made[key] = made
        return made


def _settings(spec: ClassificationSpec) -> str:
    return f"{spec.selection!r} {spec.preprocessing.model_dump_json(exclude={'pca'})} {spec.margin}"


def _alike(first: Preparation, second: Preparation) -> bool:
    pairs = zip(first.variables, second.variables, strict=True)
    return all(np.array_equal(one.climatology.maps, other.climatology.maps) for one, other in pairs)


def prepare(field: Field, selection: Selection, preprocessing: Preprocessing, margin: int = 0) -> Prepared:
    """Prepare the selected days of the field and its other variables. `pca` is a step of its own.

    The fields keep enough to prepare a `margin` of days on either side, and those that follow the period.
    """
    calendar, sequence = field.calendar, Reach(back=preprocessing.sequence - 1)
    ordinary = select_days(field, selection, selection.period, "selection.period")
    ahead = np.isin(ordinary, [date for one in field.variables for date in one.forecast])
    # A record of forecasts alone is classified as it is. Among analyses, they would pass for those for good.
    forecasts = ordinary[ahead] if np.count_nonzero(ahead) < len(ordinary) / 2 else ordinary[:0]
    ordinary = reference = np.setdiff1d(ordinary, forecasts)
    chosen, on_listed = listed(ordinary, selection)
    if preprocessing.reference:
        every_day = selection.model_copy(update={"every": 1})
        reference = select_days(field, every_day, preprocessing.reference, "preprocessing.reference")
        require_every_month(reference, chosen, "preprocessing.reference")
    period, span = preprocessing.reference or selection.period, _span(field, ordinary)
    anomalies = [anomaly_of(one, preprocessing, period) for one in field.variables]
    in_period = [one.dates[dates.within(one.dates, period)] for one in field.variables]
    references = [
        own if kind == "seasonal" else reference for own, kind in zip(in_period, anomalies, strict=True)
    ]
    spreads = in_period if preprocessing.normalise == "seasonal" else [reference] * len(in_period)
    lines = ordinary if preprocessing.detrend != "none" else ordinary[:0]
    needed = reduce(np.union1d, [reference, lines, around(chosen, calendar, sequence)])
    last = field.dates[dates.within(field.dates, selection.period) & (field.dates <= span[1])][-1:]
    near = around(reduce(np.union1d, [needed, last, *spreads]), calendar, preprocessing.reach.widened(margin))
    sources, whole = zip(
        *(
            _cut(one, np.union1d(near, own), selection)
            for one, own in zip(field.variables, references, strict=True)
        ),
        strict=True,
    )

    def learn(available: list[np.ndarray]) -> tuple[np.ndarray, list[Normals]]:
        days = chosen[throughout(available, chosen, calendar, sequence)]
        each = zip(whole, sources, references, available, anomalies, strict=True)
        return days, [
            normals(
                one, source, days, np.intersect1d(own, held), kind, preprocessing, np.intersect1d(lines, held)
            )
            for one, source, own, held, kind in each
        ]

    days, variables = learn([one.dates for one in whole])
    if not all(one.weights.all() for one in variables):
        days, variables = learn([_mostly_whole(one, needed) for one in whole])
    fields = tuple(one.during(*span) for one in whole)
    prepared = finished(
        Preparation(tuple(variables), preprocessing.sequence, span), fields, days, spreads, preprocessing
    )

    notes = [
        f"{masked} of {one.grid.size} points of {one.quantity.name} are masked, as some days lack them."
        for one in variables
        if (masked := np.count_nonzero(one.weights == 0))
    ]
    if len(forecasts):
        notes.append(f"Left out {counted(len(forecasts), 'day')} of forecasts, from {dates.span(forecasts)}.")
    if preprocessing.reference:
        length = counted(len(references[0]), "day")
        notes.append(f"The climatology is of {length}, from {dates.span(references[0])}.")
    if short := len(chosen) - len(prepared.dates):
        cause = f"have under {LEAST_COVER:.0%} of the area"
        if len(fields) * preprocessing.sequence > 1 or preprocessing.high_pass:
            cause += " or lack a variable or a day of their sequence"
        notes.append(f"Left out {short} of the days, which {cause}.")
    if opened := np.count_nonzero(prepared.open_windows):
        notes.append(f"{opened} of the days lack part of the filter's window, and are flagged `open_window`.")
    return replace(prepared, notes=(*on_listed, *notes), reference=reference)


def _span(field: Field, analysed: np.ndarray) -> tuple[int, int]:
    """The record, less any forecasts that follow the selected days."""
    ahead = [date for one in field.variables for date in one.forecast if date > analysed[-1]]
    return int(field.dates[0]), int(min(ahead) - 1 if ahead else field.dates[-1])


def anomaly_of(field: Field, spec: Preprocessing, period: Period | None) -> Anomaly:
    """What is to be removed from this variable, by a climatology of this period."""
    if spec.anomaly != "auto":
        return spec.anomaly
    days = field.dates[dates.within(field.dates, period)]
    long = len(days) and np.ptp(dates.ordinals(days[[0, -1]], field.calendar)) + 1 >= _TWO_YEARS
    return "seasonal" if long and annual_cycle.is_thermal(field.quantity) else "mean"


def on_cycles(preparation: Preparation, spec: ClassificationSpec) -> list[str]:
    """What became of each annual cycle of warming and cooling, if the types depend on that."""
    thermal = [one for one in preparation.variables if annual_cycle.is_thermal(one.quantity)]
    return [_on_cycle(one, spec.preprocessing) for one in thermal if spec.method.sees_anomalies]


def _on_cycle(one: Normals, spec: Preprocessing) -> str:
    if one.anomaly == "seasonal":
        return f"Removed the annual cycle of {one.quantity.long_name}."
    kept = f"The annual cycle of {one.quantity.long_name} is left in, and the types may follow the seasons"
    if spec.anomaly == "auto":
        return f"{kept}: under two years cannot fix it. Give more, or a longer `preprocessing.reference`."
    return f"{kept}. Set `preprocessing.anomaly` to `seasonal` to remove it."


def _cut(field: Field, days: np.ndarray, selection: Selection) -> tuple[Grid, Field]:
    """The selected points before coarsening, and the field on them after it."""
    source, points = select_points(field.grid, selection.region, selection.coarsen)
    return source, extract(field, days, source, points, selection.coarsen)


def require_every_month(reference: np.ndarray, days: np.ndarray, called: str) -> None:
    """A climatology of some months is none for the others."""
    held, wanted = (np.bincount(dates.months(some), minlength=13) for some in (reference, days))
    if len(thin := np.flatnonzero(held < np.minimum(wanted, _REFERENCE_DAYS))):
        raise InputError(
            "short_reference",
            f"`{called}` has only {held[thin[0]]} usable days in month {thin[0]}, too few for a climatology. "
            "Choose a period in which the data has every month that is classified.",
        )


def _mostly_whole(field: Field, needed: np.ndarray) -> np.ndarray:
    """The needed dates that have nearly all of the points that most have, and others that mask no more."""

    def present(rows: np.ndarray) -> np.ndarray:
        blocks = (field.values[rows[block]] for block in parallel.blocks(len(rows), 64))
        return sum(((~np.isnan(block)).sum(axis=0) for block in blocks), np.zeros(field.grid.size))

    rows = np.flatnonzero(np.isin(field.dates, needed))
    usual = field.grid.area * (present(rows) > len(rows) / 2)
    kept = rows[cover(field.values, rows, usual) >= LEAST_COVER] if usual.any() else rows
    always = present(kept) == len(kept)
    if usual @ always <= usual.sum() / 2:
        raise InputError(
            "too_little_data",
            "Under half of the area has data on every selected day. Narrow the region or the period.",
        )
    return field.dates[cover(field.values, np.arange(len(field.dates)), always * 1.0) == 1]
