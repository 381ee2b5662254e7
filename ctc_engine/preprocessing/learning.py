"""Choosing the training days, and learning from them how any day is to be prepared."""

from dataclasses import replace
from functools import reduce

import numpy as np

from ctc_engine.data import dates, sampling
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics import parallel
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import Layer, weighted_sums
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.coverage import LEAST_COVER, around, cover, throughout
from ctc_engine.preprocessing.filtering import Filter
from ctc_engine.preprocessing.normalising import Normalising, mean_of
from ctc_engine.preprocessing.preparation import Normals, Preparation, Prepared, faults
from ctc_engine.preprocessing.selection import extract, listed, select_days, select_points
from ctc_engine.preprocessing.steps import Balancing, Centring, Climatology, Days, Trend, Weighting
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Anomaly, ClassificationSpec, Preprocessing, Reach, Selection
from ctc_engine.text.display import counted

_REFERENCE_DAYS = 20
_TREND_YEARS = 2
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
    prepared = _finished(
        Preparation(tuple(variables), preprocessing.sequence, span), fields, days, spreads, preprocessing
    )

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
    if short := len(chosen) - len(prepared.dates):
        cause = f"have under {LEAST_COVER:.0%} of the area"
        if len(fields) * preprocessing.sequence > 1 or preprocessing.high_pass:
            cause += " or lack a variable or a day of their sequence"
        notes.append(f"Left out {short} of the days, which {cause}.")
    if opened := np.count_nonzero(prepared.open_windows):
        notes.append(f"{opened} of the days lack part of the filter's window, and are flagged `open_window`.")
    return replace(prepared, notes=(*on_listed, *notes))


def _span(field: Field, analysed: np.ndarray) -> tuple[int, int]:
    """The record, less any forecasts that follow the selected days."""
    ahead = [date for one in field.variables for date in one.forecast if date > analysed[-1]]
    return int(field.dates[0]), int(min(ahead) - 1 if ahead else field.dates[-1])


def _finished(
    learnt: Preparation,
    fields: tuple[Field, ...],
    days: np.ndarray,
    spreads: list[np.ndarray],
    spec: Preprocessing,
) -> Prepared:
    """Learn the steps that follow the filter, which so runs only once."""
    calendar = fields[0].calendar
    if learnt.main.filter.reach:
        days = days[faults(learnt, fields, days) == ""]
        _require_days(days)
    held, training = learnt.in_sequences(days, calendar), Days(days, calendar)
    variables, layers, neighbours = [], [], []
    for one, field, spread in zip(learnt.variables, fields, spreads, strict=True):
        spread = one.usable(field, spread) if spec.normalise != "none" else held
        wanted = np.union1d(held, spread)
        neighbours.append(one.neighbours(field, wanted))
        layer = one.anomalies(field, wanted, neighbours[-1])
        if one.filter.reach or spec.normalise != "none":
            _require_variation(one, field, training)
            sample = Days(days if spec.normalise == "map" else spread, calendar)
            step = Normalising.learnt(
                spec.normalise, layer.on(wanted.searchsorted(sample.dates)), sample, one.weights
            )
            centre = mean_of(step.apply(layer.on(wanted.searchsorted(days)), training), one.weights)
            one = replace(one, normalising=step, centring=Centring(centre))
        variables.append(one)
        layers.append(layer.on(wanted.searchsorted(held)))
    rows = held.searchsorted(days)
    preparation = replace(
        learnt, variables=_balanced(variables, [one.on(rows) for one in layers], training, spec)
    )
    return Prepared(preparation, fields, days, preparation.samples(layers, training), tuple(neighbours))


def _require_days(*needed: np.ndarray) -> None:
    if not all(map(len, needed)):
        raise InputError(
            "too_little_data",
            "No selected day has enough of the area, with every variable and every day of its sequence. "
            "Narrow the region, or select other days.",
        )


def _require_variation(one: Normals, field: Field, days: Days) -> None:
    """Asked of the stored maps, as a filter or a normalisation would take their rounding for weather."""
    stored = Layer.of(field.values).on(field.dates.searchsorted(days.dates))
    if Samples.of_layer(
        stored.less(np.nan_to_num(field.values[stored.rows[0]])).times(one.scale)
    ).is_constant:
        raise InputError("no_variation", f"Every day of {one.quantity.name} is the same map. Leave it out.")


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
    field: Field,
    source: Grid,
    days: np.ndarray,
    reference: np.ndarray,
    anomaly: Anomaly,
    spec: Preprocessing,
    line: np.ndarray,
) -> Normals:
    """Learn from one pass over the days, the reference days and those of the trend's `line`.

    A point that is ever missing is masked.
    """
    _require_days(days, reference)
    terms = annual_cycle.terms(field.dates, field.calendar, annual_cycle.HARMONICS * (anomaly == "seasonal"))
    training, normal = np.isin(field.dates, days), np.isin(field.dates, reference)
    by_month = (dates.months(field.dates)[:, None] == np.arange(1, 13)) & training[:, None]
    fitting = np.zeros(terms.shape)
    if anomaly != "none":
        fitting[normal] = annual_cycle.fitting(terms[normal])
    earlier = np.isin(field.dates, around(days, field.calendar, Reach(back=spec.sequence - 1))) & ~training
    years = Days(field.dates, field.calendar).years
    middle, sloping = _sloping(years, np.isin(field.dates, line))
    columns = np.column_stack([by_month, earlier, sloping, fitting])
    sums = weighted_sums(field.values, np.arange(len(terms)), columns)

    masked, counts = np.isnan(sums).any(axis=0), by_month.sum(axis=0)[:, None]
    sums[:, masked] = 0
    monthly, climatology, trend = sums[:12], sums[14:], Trend()
    centre = monthly.sum(axis=0) / len(days) - terms[training].mean(axis=0) @ climatology
    area = np.where(masked, 0, field.grid.area)
    if len(line):
        slope = sums[13] - sloping @ terms @ climatology
        if spec.detrend == "area_mean":
            slope = ~masked * (area @ slope / (area.sum() or 1))
        trend, centre = Trend(slope, middle), centre - slope * (years[training].mean() - middle)
    weights = area if spec.area_weight else ~masked
    return Normals(
        field.quantity,
        field.variable,
        source,
        len(source.lat) // len(field.grid.lat),
        ratio(monthly, counts),
        sampling.usual(field, days),
        Climatology(anomaly, climatology, np.unique(dates.year_fraction(reference, field.calendar))),
        trend,
        Filter(spec.low_pass, spec.high_pass),
        Normalising(),
        Centring(centre),
        Weighting(weights / (weights.sum() or 1)),
        Balancing(),
    )


def _sloping(years: np.ndarray, used: np.ndarray) -> tuple[float, np.ndarray]:
    """The middle of the days in use, and each day's weight in a least-squares slope."""
    if not used.any():
        return 0, np.zeros(len(years))
    if np.ptp(years[used]) < _TREND_YEARS:
        raise InputError(
            "short_reference",
            f"A line through under {_TREND_YEARS} years is their weather, and would be carried on for good. "
            "Give a longer record, or leave out `preprocessing.detrend`.",
        )
    since = used * (years - years[used].mean())
    return float(years[used].mean()), since / (since @ since)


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


def _balanced(
    variables: list[Normals], anomalies: list[Layer], days: Days, spec: Preprocessing
) -> tuple[Normals, ...]:
    """Give each variable the variance of the first, and then its share of the weight."""
    weights = np.array(spec.variable_weights or [1] * len(variables))
    if len(weights) != len(variables):
        raise InputError(
            "wrong_weights",
            f"`preprocessing.variable_weights` has {counted(len(weights), 'value')} for "
            f"{counted(len(variables), 'variable')}. Give one for each, the main dataset's first.",
        )

    def size(one: Normals, layer: Layer) -> float:
        samples = Preparation((one,), 1).samples([layer], days)
        if (squares := samples.project(one.scale[None])[1]).max() <= samples.rounding**2 * samples.points:
            raise InputError(
                "no_variation", f"Every day of {one.quantity.name} is the same map. Leave it out."
            )
        return np.sqrt(squares.mean())

    sizes = list(map(size, variables, anomalies)) if len(variables) > 1 else [1]
    shares = weights / weights.sum() / spec.sequence
    return tuple(
        replace(one, balancing=Balancing(float(share), float(sizes[0] / own)))
        for one, share, own in zip(variables, shares, sizes, strict=True)
    )
