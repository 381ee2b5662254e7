"""Whether a field is the one that a classification was trained on, which a saved model does not hold."""

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import unmerged
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.numerics.anomaly_matrix import Samples
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.coverage import throughout
from ctc_engine.preprocessing.learning import Preparations, prepare
from ctc_engine.preprocessing.preparation import Normals, Preparation
from ctc_engine.preprocessing.selection import select_points
from ctc_engine.specs.classification import Reach, Selection
from ctc_engine.text.display import counted

_ROUNDING = 1e-4
"""As a share of a typical day's anomaly. It allows for float32, and for the same values in other units."""


@reproducible
def require_training_days(classification: Classification, field: Field) -> None:
    """Refuse a field that lacks a training day, or has another map on one. It may hold further days."""
    model, catalogue = classification.model, classification.catalogue
    learnt = model.preparation
    if [one.quantity for one in learnt.variables] != [one.quantity for one in field.variables]:
        ours, theirs = (", ".join(str(one.quantity) for one in of.variables) for of in (learnt, field))
        raise _refusal(f"The model is of {ours}, and the data of {theirs}. {_how_to_read(learnt, field)}")
    for normals, one in zip(learnt.variables, field.variables, strict=True):
        _require_grid(normals, one, model.spec.selection)
    if not dates.same_calendar(catalogue.calendar, field.calendar):
        raise _refusal(f"The model's calendar is {catalogue.calendar}, and the data's {field.calendar}.")
    available = [one.dates for one in field.variables]
    _require_all(
        throughout(available, catalogue.dates, field.calendar, Reach(back=learnt.sequence - 1)),
        catalogue.dates,
    )

    maps = Preparations().as_trained(field, model.spec, learnt, catalogue.dates).maps
    if day := _most_changed(classification, maps):
        raise _refusal(f"The data has other values than the training days had, most of all on {day}.")


@reproducible
def require_same_selection(classification: Classification, field: Field) -> None:
    """Refuse a field from which a refit would learn of other days than the classification did."""
    model = classification.model
    if model.spec.method.file:
        return  # It is never refitted.
    again, days = (
        prepare(field, model.spec.selection, model.spec.preprocessing),
        classification.catalogue.dates,
    )
    pairs = zip(model.preparation.variables, again.preparation.variables, strict=True)
    same_days = np.isin(days, again.dates).all() and all(ours.has_months_of(theirs) for ours, theirs in pairs)
    if not same_days or _most_changed(classification, again.on(days).maps):
        raise InputError(
            "not_training_data",
            "`stability` fits the model again, and this data gives another climatology than it has. "
            f"Give just the data that it was trained on, whose typed days run from {dates.span(days)}. "
            "If this is that data, an earlier version learnt it otherwise: fit the model anew.",
        )


def _most_changed(classification: Classification, maps: Samples) -> str | None:
    """A date, unless the maps agree with all that a model keeps of them: composites, and days' distances."""
    fit = unmerged(classification)
    model, catalogue = fit.model, fit.catalogue
    labels = model.order[catalogue.types - 1]
    typical = np.sqrt(np.mean(catalogue.distance**2 + np.square(model.centroids).sum(axis=1)[labels]))
    moved = np.linalg.norm(maps.centroids(labels, len(model.centroids)) - model.centroids, axis=1)[labels]
    change = np.abs(np.sqrt(maps.squares_within(model.centroids, labels)) - catalogue.distance)
    if np.maximum(moved, change).max() <= _ROUNDING * typical:
        return None
    return dates.iso(catalogue.dates[change.argmax()])


def _how_to_read(learnt: Preparation, field: Field) -> str:
    if len(learnt.variables) != len(field.variables):
        return (
            f"It needs {counted(len(learnt.variables), 'variable')}. Each after the first is given apart: "
            "by `--other` in a command, and by `others` in Python."
        )
    pairs = zip(learnt.variables, field.variables, strict=True)
    wanted = next(ours for ours, theirs in pairs if ours.quantity != theirs.quantity)
    level = f" and `level` to {wanted.quantity.level:g}" if wanted.quantity.level else ""
    return f"If the files hold it, set `variable` to `{wanted.variable}`{level}."


def _require_grid(normals: Normals, field: Field, selection: Selection) -> None:
    ours, (theirs, _) = normals.source, select_points(field.grid, selection.region, selection.coarsen)
    if not ours.matches(theirs):
        first, second = (f"{len(g.lat)} x {len(g.lon)} points ({g.extent})" for g in (ours, theirs))
        raise _refusal(f"The model has {first}, and the data {second}.")


def _require_all(held: np.ndarray, days: np.ndarray) -> None:
    if not held.all():
        raise _refusal(
            f"The data lacks what {np.count_nonzero(~held)} of the {len(days)} training days need, "
            f"the first being {dates.iso(days[~held][0])}."
        )


def _refusal(difference: str) -> InputError:
    return InputError(
        "not_training_data", f"{difference} Give the data that it was trained on, read with the same options."
    )
