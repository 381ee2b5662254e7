"""Fitting the steps to days that have been chosen."""

from dataclasses import replace

import numpy as np

from ctc_engine.data import dates, sampling
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.contingency import ratio
from ctc_engine.numerics.kernels import Layer, weighted_sums
from ctc_engine.preprocessing import annual_cycle
from ctc_engine.preprocessing.coverage import around
from ctc_engine.preprocessing.filtering import Filter
from ctc_engine.preprocessing.normalising import Normalising, mean_of
from ctc_engine.preprocessing.preparation import Normals, Preparation, Prepared, faults
from ctc_engine.preprocessing.steps import Balancing, Centring, Climatology, Days, Trend, Weighting
from ctc_engine.specs.classification import Anomaly, Preprocessing, Reach
from ctc_engine.text.display import counted

_TREND_YEARS = 2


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


def finished(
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
            raise _unvarying(one)
        return np.sqrt(squares.mean())

    sizes = list(map(size, variables, anomalies)) if len(variables) > 1 else [1]
    shares = weights / weights.sum() / spec.sequence
    return tuple(
        replace(one, balancing=Balancing(float(share), float(sizes[0] / own)))
        for one, share, own in zip(variables, shares, sizes, strict=True)
    )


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
    changes = stored.less(np.nan_to_num(field.values[stored.rows[0]])).times(one.scale)
    if Samples.of_layer(changes).is_constant:
        raise _unvarying(one)


def _unvarying(one: Normals) -> InputError:
    return InputError("no_variation", f"Every day of {one.quantity.name} is the same map. Leave it out.")
