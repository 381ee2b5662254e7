"""What was classified, and how it was prepared, as a paper's section on data would say it."""

from collections.abc import Iterator

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import unmerged
from ctc_engine.data import dates
from ctc_engine.specs.evaluation import Result
from ctc_engine.text import places, setting
from ctc_engine.text.display import counted, listed


def data(one: Classification) -> Iterator[str]:
    days, selection, learnt = one.catalogue.dates, one.model.spec.selection, one.model.preparation
    maps = listed([f"{part.quantity.long_name} ({part.quantity.units})" for part in learnt.variables])
    months = setting.month_names(dates.months(days))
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


def sizes(one: Classification) -> Iterator[str]:
    """A warning, where most days and thrice an even share are of one type."""
    if (most := max(info.frequency for info in one.types)) > max(0.5, 3 / len(one.types)):
        yield (
            f"One type holds {most:.0%} of the days. That alone makes spells long, and flatters EDR and the "
            "silhouette."
        )


def surfaces(result: Result) -> list[str]:
    return [
        f"The types are tested on {one.quantity.replace('_', ' ')} ({one.units}): "
        + (
            f"{len(one.series):,} series"
            if len(one.series) > 1
            else places.series(one.series[0].name, one.extent)
        )
        + f", on {'up to ' * (len(one.series) > 1)}{counted(max(s.days for s in one.series), 'day')}."
        for one in result.separability
    ]


def preprocessing(one: Classification) -> Iterator[str]:
    learnt, axes = one.model.preparation, one.model.axes
    yield from setting.preprocessing(
        one.model.spec,
        [(part.quantity.long_name, part.anomaly) for part in learnt.variables],
        None if axes is None else len(axes),
    )
    if one.summary.merge:
        yield f"The method's {len(unmerged(one).types)} types were merged into {one.summary.k} groups."
