"""The maps around new days, which a sequence, a filter or a life cycle needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np

from ctc_engine.classification.model import Model
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.preprocessing.coverage import around

Maps = tuple[Field, ...]
"""Each variable on the classification's grid; or none."""
Recall = Callable[[int, int], Maps]
"""Gives the maps that are known from one date to another. It may give more."""


def nothing(first: int, last: int) -> Maps:
    return ()


def remembered(model: Model, recall: Recall, days: np.ndarray, calendar: str) -> Maps:
    """What is known within the reach of these days: the end of the training record, and what is recalled."""
    if not (model.recent and dates.same_calendar(calendar, model.recent[0].calendar)):
        return ()
    near = around(days, calendar, model.spec.reach)
    return only(overlaid(model.recent, recall(*near[[0, -1]].tolist())), near)


def continued(analyses: Maps, member: Maps, start: int) -> Maps:
    """A forecast member, after the analyses of the days before its run's start.

    A run from midday has no whole first day. Its map is then taken to lie between those on either side.
    """
    if not analyses:
        return member

    def bridge(before: Field, after: Field) -> Field:
        eve, morrow = (dates.shifted(np.array([start]), after.calendar, step)[0] for step in (-1, 1))
        if eve not in before.dates or morrow != after.dates[0]:
            return after
        middle = (before.values[before.dates == eve] + after.values[:1]) / 2
        return replace(after, values=np.vstack([middle, after.values]), dates=np.r_[start, after.dates])

    return overlaid(analyses, tuple(map(bridge, analyses, member)))


def only(maps: Maps, days: np.ndarray) -> Maps:
    kept = [(one, np.isin(one.dates, days)) for one in maps]
    return tuple(
        one if rows.all() else replace(one, values=one.values[rows], dates=one.dates[rows])
        for one, rows in kept
    )


def overlaid(*layers: Maps) -> Maps:
    """All their days. Of a day that several have, the last one's map."""
    return tuple(reduce(_over, fields) for fields in zip(*filter(None, layers), strict=True))


def _over(under: Field, over: Field) -> Field:
    if not (shown := ~np.isin(under.dates, over.dates)).any():
        return over
    days, own = np.union1d(under.dates, over.dates), set(over.dates.tolist())
    values = np.empty((len(days), over.grid.size), np.float32)
    values[days.searchsorted(under.dates[shown])] = under.values[shown]
    values[days.searchsorted(over.dates)] = over.values
    samples = {date: count for date, count in (under.samples or {}).items() if date not in own} | (
        over.samples or {}
    )
    provisional = (under.provisional - own) | (over.provisional & own)
    return replace(over, values=values, dates=days, provisional=provisional, samples=samples)
