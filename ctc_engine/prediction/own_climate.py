"""A climate model's days as anomalies from its own climate, which removes its mean bias."""

from dataclasses import replace

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.preprocessing import annual_cycle, learning, step_fitting
from ctc_engine.preprocessing.coverage import LEAST_COVER, cover
from ctc_engine.preprocessing.preparation import Normals
from ctc_engine.preprocessing.selection import select_days
from ctc_engine.preprocessing.steps import Days
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import Selection


def on_own_climate(classification: Classification, fields: tuple[Field, ...], period: Period) -> Model:
    """The model, with the climatology of these fields in place of its own."""
    model = classification.model
    months = Selection(months=np.unique(dates.months(classification.catalogue.dates)).tolist())
    preprocessing = model.spec.preprocessing.model_copy(update={"sequence": 1})

    def own(normals: Normals, field: Field) -> Normals:
        raw = normals.anomaly == "none"
        days = select_days(
            field, Selection() if normals.anomaly == "seasonal" else months, period, "own_reference"
        )
        # A point that is missing on one reference day would have no climatology, so such days are left out.
        rows = np.searchsorted(field.dates, days)
        covers = cover(field.values, rows, normals.weights)
        whole = days[covers >= max(covers.max(), LEAST_COVER)]
        if len(whole) < 0.8 * len(days):
            raise InputError(
                "short_reference",
                "Too many days of `own_reference` have gaps. Choose a more complete period.",
            )
        days, in_season = whole, field.dates[np.isin(dates.months(field.dates), months.months or [])]
        learning.require_every_month(days, in_season, "own_reference")
        _require_climate(days, in_season, normals)
        learnt = step_fitting.normals(
            field, normals.source, days, days, "mean" if raw else normals.anomaly, preprocessing, days[:0]
        )
        maps = learnt.climatology.maps - _landing(normals, classification, days)
        # The trend is removed too, so its part of this climate goes back.
        if normals.trend.slope is not None:
            when = Days(days, field.calendar)
            since, terms = when.years - normals.trend.middle, learnt.climatology.terms(when)
            maps = maps - np.outer(since @ annual_cycle.fitting(terms), normals.trend.slope)
        maps = np.where(learnt.weights > 0, maps, normals.climatology.maps)
        return replace(
            normals, climatology=replace(learnt.climatology, maps=maps), trained=normals.climatology
        )

    variables = tuple(map(own, model.preparation.variables, fields))
    return replace(model, preparation=replace(model.preparation, variables=variables))


def _require_climate(reference: np.ndarray, days: np.ndarray, normals: Normals) -> None:
    no_cycle = normals.anomaly == "seasonal" and not annual_cycle.has_months_twice(reference, days)
    if no_cycle or len(reference) < annual_cycle.TWO_SEASONS:
        raise InputError(
            "short_reference",
            "`own_reference` is so short that its weather would be taken for the model's climate. "
            "Give at least two years, and better twenty.",
        )


def _landing(normals: Normals, classification: Classification, reference: np.ndarray) -> np.ndarray | float:
    """The anomaly that the reference days' mean is to have.

    A mean of some of the months, as in a winter file, must land on the training days' mean of those months.
    """
    if normals.anomaly == "seasonal":
        return 0
    trained, held = (
        np.bincount(dates.months(days) - 1, minlength=12)
        for days in (classification.catalogue.dates, reference)
    )
    whole, own = (
        np.average(np.nan_to_num(normals.monthly), axis=0, weights=weights)
        for weights in (trained, trained if held[trained > 0].all() else held)
    )
    return own if normals.anomaly == "none" else own - whole
