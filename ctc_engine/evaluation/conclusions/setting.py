"""What was classified, and how it was prepared, as a paper's section on data would say it."""

import calendar
from collections.abc import Iterator

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.specs.classification import NO_REGIME
from ctc_engine.specs.evaluation import Result
from ctc_engine.text.display import counted, listed

_REMOVED = {"mean": "mean", "seasonal": "smooth annual cycle"}
_DETRENDED = {
    "area_mean": "A line in time, fitted to the area's mean anomaly, was removed.",
    "point": "A line in time, fitted at each point, was removed.",
}
_NORMALISED = {
    "seasonal": "The anomalies were scaled to have the same spread at every time of year.",
    "point": "The anomalies were scaled to have the same spread at every point.",
    "map": "Each day's map was standardised, so that its shape counts and its strength does not.",
}


def data(one: Classification) -> Iterator[str]:
    days, selection, learnt = one.catalogue.dates, one.model.spec.selection, one.model.preparation
    maps = listed([f"{part.quantity.long_name} ({part.quantity.units})" for part in learnt.variables])
    months = [calendar.month_name[month] for month in sorted(set(dates.months(days)), key=lambda m: m % 12)]
    yield (
        f"The maps are of {maps}, on {counted(len(days), 'day')} from {dates.span(days)}"
        + (f", in {listed(months, 11)} only" if len(months) < 12 else "")
        + (", chosen by a list of dates" if selection.dates else "")
        + (f", one day in {selection.every}" if selection.every > 1 else "")
        + (
            "."
            if dates.same_calendar(one.catalogue.calendar, "standard")
            else f" ({one.catalogue.calendar} calendar)."
        )
    )
    grid, size = learnt.main.grid, selection.coarsen
    masked = grid.size - np.count_nonzero(learnt.main.weights)
    yield (
        f"The grid has {len(grid.lat)} x {len(grid.lon)} points, over {grid.extent}."
        + (f" Each is the mean of {size} x {size} of the data's." if size > 1 else "")
        + (f" Gaps in the data mask {masked:,} of them." if masked else "")
    )


def surfaces(result: Result) -> list[str]:
    return [
        f"The types are tested on {one.quantity.replace('_', ' ')} ({one.units}): "
        + (f"{len(one.series):,} series" if len(one.series) > 1 else one.series[0].name)
        + f", on {'up to ' * (len(one.series) > 1)}{counted(max(s.days for s in one.series), 'day')}."
        for one in result.separability
    ]


def preprocessing(one: Classification) -> Iterator[str]:
    """In the order of the steps."""
    spec, learnt = one.model.spec.preprocessing, one.model.preparation
    period = ""
    if reference := spec.reference:
        period = f", as of {reference.start or 'the first day'} to {reference.end or 'the last day'}"
    for part in learnt.variables:
        name = part.quantity.long_name
        if part.anomaly == "none":
            yield f"Nothing was removed from {name}: the maps are raw."
        else:
            stays = " The annual cycle stays in, so types may follow the seasons." * (
                part.anomaly == "mean" and not spec.high_pass
            )
            yield f"Each point's {_REMOVED[part.anomaly]} was removed from {name}{period}.{stays}"
    if spec.detrend in _DETRENDED:
        yield _DETRENDED[spec.detrend]
    if spec.low_pass or spec.high_pass:
        ends = {"over": spec.low_pass, "under": spec.high_pass}
        kept = listed([f"{side} {days}" for side, days in ends.items() if days])
        yield f"A Lanczos filter kept the periods of {kept} days."
    if spec.normalise in _NORMALISED:
        yield _NORMALISED[spec.normalise]
    yield (
        "Points are weighted by their area."
        if spec.area_weight
        else "All points weigh the same, whatever their area."
    )
    if len(learnt.variables) > 1:
        shares = [f"{part.balancing.share * learnt.sequence:.0%}" for part in learnt.variables]
        yield f"The variables are scaled to hold {listed(shares, len(shares))} of the variance."
    if spec.sequence > 1:
        yield f"Each day is classified together with the {counted(spec.sequence - 1, 'day')} before it."
    if one.model.axes is not None:
        share = f", which hold {100 * spec.pca:g}% of the variance" if isinstance(spec.pca, float) else ""
        yield f"The method saw only the {counted(len(one.model.axes), 'leading EOF')}{share}."
    if cycles := one.model.spec.life_cycles:
        yield (
            f"A day has a regime while that regime's index stays above {cycles.threshold:g} for "
            f'{counted(cycles.min_days, "day")} or more. The other days are "{NO_REGIME}", which counts as '
            "one more type in every figure."
        )
