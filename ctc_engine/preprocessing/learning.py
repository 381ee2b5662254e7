"""Choosing the training days, and learning from them how any day is to be prepared."""

from dataclasses import replace

import numpy as np

from ctc_engine.data import dates, sampling
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics import parallel
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.preparation import (
    LEAST_COVER,
    Normals,
    Preparation,
    Prepared,
    cover,
    has_sequence,
)
from ctc_engine.preprocessing.selection import extract, select_days, select_points
from ctc_engine.preprocessing.steps import Balancing, Centring, Climatology, Weighting
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Anomaly, ClassificationSpec, Preprocessing, Selection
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
            self._made[whole] = prepare(field, spec.selection, spec.preprocessing)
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
            needed = _with_sequences(days, field.calendar, learnt.sequence)
            fields = tuple(_cut(one, needed, spec.selection)[1] for one in field.variables)
            made = Prepared.of(learnt, fields, days)
            self._made[key] = made
        return made


def _settings(spec: ClassificationSpec) -> str:
    return spec.selection.model_dump_json() + spec.preprocessing.model_dump_json(exclude={"pca"})


def _alike(first: Preparation, second: Preparation) -> bool:
    pairs = zip(first.variables, second.variables, strict=True)
    return all(np.array_equal(one.climatology.maps, other.climatology.maps) for one, other in pairs)


def prepare(field: Field, selection: Selection, preprocessing: Preprocessing) -> Prepared:
    """Prepare the selected days of the field and its other variables. `pca` is a step of its own."""
    chosen = select_days(field, selection, selection.period, "selection.period")
    ahead = np.isin(chosen, [date for one in field.variables for date in one.forecast])
    # A record of forecasts alone is classified as it is. Among analyses, they would pass for those for good.
    forecasts = chosen[ahead] if np.count_nonzero(ahead) < len(chosen) / 2 else chosen[:0]
    chosen = reference = np.setdiff1d(chosen, forecasts)
    if preprocessing.reference:
        every_day = selection.model_copy(update={"every": 1})
        reference = select_days(field, every_day, preprocessing.reference, "preprocessing.reference")
        require_every_month(reference, chosen, "preprocessing.reference")
    needed = np.union1d(reference, _with_sequences(chosen, field.calendar, preprocessing.sequence))
    period = preprocessing.reference or selection.period
    anomalies = [anomaly_of(one, preprocessing, period) for one in field.variables]
    references = [
        one.dates[dates.within(one.dates, period)] if anomaly == "seasonal" else reference
        for one, anomaly in zip(field.variables, anomalies, strict=True)
    ]
    sources, fields = zip(
        *(
            _cut(one, np.union1d(needed, own), selection)
            for one, own in zip(field.variables, references, strict=True)
        ),
        strict=True,
    )

    def learn(available: list[np.ndarray]) -> tuple[np.ndarray, list[Normals]]:
        days = chosen[has_sequence(available, chosen, field.calendar, preprocessing.sequence)]
        each = zip(fields, sources, references, available, anomalies, strict=True)
        return days, [
            normals(one, source, days, np.intersect1d(own, held), anomaly, preprocessing)
            for one, source, own, held, anomaly in each
        ]

    days, variables = learn([one.dates for one in fields])
    if not all(one.weights.all() for one in variables):
        days, variables = learn([_mostly_whole(one, needed) for one in fields])
    notes = [
        f"{masked} of {one.grid.size} points of {one.quantity.name} are masked, as some days lack them."
        for one in variables
        if (masked := np.count_nonzero(one.weights == 0))
    ]
    notes += [_on_cycle(one, preprocessing) for one in variables if annual_cycle.is_thermal(one.quantity)]
    if len(forecasts):
        notes.append(f"Left out {counted(len(forecasts), 'day')} of forecasts, from {dates.span(forecasts)}.")
    if preprocessing.reference:
        length = counted(len(references[0]), "day")
        notes.append(f"The climatology is of {length}, from {dates.span(references[0])}.")
    if short := len(chosen) - len(days):
        cause = f"have under {LEAST_COVER:.0%} of the area"
        if len(fields) * preprocessing.sequence > 1:
            cause += " or lack a variable or a day of their sequence"
        notes.append(f"Left out {short} of the days, which {cause}.")
    preparation = Preparation(_balanced(variables, fields, days, preprocessing), preprocessing.sequence)
    return replace(Prepared.of(preparation, fields, days), notes=tuple(notes))


def anomaly_of(field: Field, spec: Preprocessing, period: Period | None) -> Anomaly:
    """What is to be removed from this variable, by a climatology of this period."""
    if spec.anomaly != "auto":
        return spec.anomaly
    days = field.dates[dates.within(field.dates, period)]
    long = len(days) and np.ptp(dates.ordinals(days[[0, -1]], field.calendar)) + 1 >= _TWO_YEARS
    return "seasonal" if long and annual_cycle.is_thermal(field.quantity) else "mean"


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


def normals(
    field: Field, source: Grid, days: np.ndarray, reference: np.ndarray, anomaly: Anomaly, spec: Preprocessing
) -> Normals:
    """Learn from one pass over the days and the reference days. A point that is ever missing is masked."""
    if not len(days) or not len(reference):
        raise InputError(
            "too_little_data",
            "No selected day has enough of the area, with every variable and every day of its sequence. "
            "Narrow the region, or select other days.",
        )
    terms = annual_cycle.terms(field.dates, field.calendar, annual_cycle.HARMONICS * (anomaly == "seasonal"))
    training, normal = np.isin(field.dates, days), np.isin(field.dates, reference)
    by_month = (dates.months(field.dates)[:, None] == np.arange(1, 13)) & training[:, None]
    fitting = np.zeros(terms.shape)
    if anomaly != "none":
        fitting[normal] = annual_cycle.fitting(terms[normal])
    earlier = np.isin(field.dates, _with_sequences(days, field.calendar, spec.sequence)) & ~training
    sums = weighted_sums(field.values, np.arange(len(terms)), np.column_stack([by_month, earlier, fitting]))

    masked, counts = np.isnan(sums).any(axis=0), by_month.sum(axis=0)[:, None]
    sums[:, masked] = 0
    monthly, climatology = sums[:12], sums[13:]
    centre = monthly.sum(axis=0) / len(days) - terms[training].mean(axis=0) @ climatology
    weights = np.where(masked, 0, field.grid.area if spec.area_weight else 1)
    weights = weights / (weights.sum() or 1)
    coarsen = len(source.lat) // len(field.grid.lat)
    monthly = ratio(monthly, counts)
    times = np.unique(dates.year_fraction(reference, field.calendar))
    steps = Climatology(anomaly, climatology, times), Centring(centre), Weighting(weights), Balancing()
    return Normals(
        field.quantity, field.variable, source, coarsen, monthly, sampling.usual(field, days), *steps
    )


def require_every_month(reference: np.ndarray, days: np.ndarray, called: str) -> None:
    """A climatology of some months is none for the others."""
    held, wanted = (np.bincount(dates.months(some), minlength=13) for some in (reference, days))
    if len(thin := np.flatnonzero(held < np.minimum(wanted, _REFERENCE_DAYS))):
        raise InputError(
            "short_reference",
            f"`{called}` has only {held[thin[0]]} usable days in month {thin[0]}, too few for a climatology. "
            "Choose a period in which the data has every month that is classified.",
        )


def _with_sequences(days: np.ndarray, calendar: str, length: int) -> np.ndarray:
    return np.concatenate([dates.shifted(days, calendar, -lag) for lag in range(length)])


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


def _balanced(
    variables: list[Normals], fields: tuple[Field, ...], days: np.ndarray, spec: Preprocessing
) -> tuple[Normals, ...]:
    """Give each variable the variance of the first, and then its share of the weight."""
    weights = np.array(spec.variable_weights or [1] * len(variables))
    if len(weights) != len(variables):
        raise InputError(
            "wrong_weights",
            f"`preprocessing.variable_weights` has {counted(len(weights), 'value')} for "
            f"{counted(len(variables), 'variable')}. Give one for each, the main dataset's first.",
        )

    def size(one: Normals, field: Field) -> float:
        samples = Preparation((one,), 1).samples((field,), days)
        if (squares := samples.project(one.scale[None])[1]).max() <= samples.rounding**2 * samples.points:
            raise InputError(
                "no_variation", f"Every day of {one.quantity.name} is the same map. Leave it out."
            )
        return np.sqrt(squares.mean())

    sizes = list(map(size, variables, fields)) if len(variables) > 1 else [1]
    shares = weights / weights.sum() / spec.sequence
    return tuple(
        replace(one, balancing=Balancing(float(share), float(sizes[0] / own)))
        for one, share, own in zip(variables, shares, sizes, strict=True)
    )
