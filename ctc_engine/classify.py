"""From a field and a spec to a classification: the steps that every method shares."""

from collections.abc import Sequence

import numpy as np

from ctc_engine import progress
from ctc_engine.character import character
from ctc_engine.classification import Classification
from ctc_engine.errors import InputError
from ctc_engine.field import Field
from ctc_engine.methods import module_of
from ctc_engine.model import Model
from ctc_engine.parallel import reproducible
from ctc_engine.preparation import Preparations, Prepared
from ctc_engine.specs.classification import ClassificationSpec, Summary, TypeInfo

OUTLIER_QUANTILE = 0.99


def classify(field: Field, spec: ClassificationSpec) -> Classification:
    """Sort the field's days into types."""
    return classify_all(field, [spec])[0]


@reproducible
def classify_all(field: Field, specs: Sequence[ClassificationSpec]) -> list[Classification]:
    """Several classifications, sharing what work they can."""
    preparations, found = Preparations(), []
    for spec in progress.steps(specs):
        with progress.stage("preparing", 0, 0.1):
            prepared = preparations.of(field, spec)
        with progress.stage("fitting", 0.1, 1):
            found.append(fit(prepared, spec))
    return found


def fit(prepared: Prepared, spec: ClassificationSpec) -> Classification:
    """`classify`, on days that were prepared as the spec says."""
    maps, method = prepared.maps, module_of(spec.method)
    _check(prepared, spec.method.k)
    with progress.stage("", 0, 0.9):
        found = method.fit(spec.method, prepared, spec.seed)
    misfit = method.misfit(spec.method, found.rule, prepared)
    labels = misfit.argmin(axis=1) if found.labels is None else found.labels
    sizes = np.bincount(labels, minlength=misfit.shape[1])
    order = np.arange(len(sizes)) if found.names else _by_frequency(labels)

    centroids = maps.centroids(labels, len(sizes))
    within = maps.squares_within(centroids, labels)
    between = sizes @ np.square(centroids).sum(axis=1)
    # The margin keeps the day that sets the limit inside it, however its distance is rounded later.
    limit = float(np.quantile(np.sqrt(within), OUTLIER_QUANTILE)) * (1 + 1e-9)
    model = Model(spec, prepared.preparation, prepared.axes, found.rule, order, centroids, sizes > 0, limit)

    notes = list(prepared.notes)
    if (used := np.count_nonzero(sizes)) < spec.method.k:
        notes.append(f"The days fill only {used} of the {spec.method.k} types asked for.")
    summary = Summary(
        days=len(labels),
        points=np.count_nonzero(prepared.preparation.weights),
        k=len(order),
        ev=between / (between + within.sum()),
        calendar=prepared.field.calendar,
        units=prepared.preparation.quantity.units,
        diagnostics=found.diagnostics | ({} if prepared.axes is None else {"components": len(prepared.axes)}),
        notes=notes,
    )
    typical = np.sqrt((between + within.sum()) / len(labels))
    types = [
        TypeInfo(
            type=number,
            name=found.names[label] if found.names else f"Type {number}",
            days=sizes[label],
            frequency=sizes[label] / len(labels),
            character=_character(prepared, centroids[label], typical) if sizes[label] else None,
        )
        for number, label in enumerate(order, 1)
    ]
    return Classification(
        model, model.catalogue(prepared, misfit, labels, within), summary, types, found.runs
    )


def _check(prepared: Prepared, k: int) -> None:
    maps = prepared.maps
    if k > len(maps):
        raise InputError(
            "too_many_types",
            f"k is {k}, but the selection holds only {len(maps)} days. Lower k, or select more days.",
        )
    if all(np.abs(maps.dense(slice(day, day + 1))).max() < 1e-9 for day in range(len(maps))):
        raise InputError("no_variation", "Every selected day is the same map. Select other days or points.")


def _by_frequency(labels: np.ndarray) -> np.ndarray:
    """The labels in use, by falling frequency, and ties by first date."""
    used, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    return used[np.lexsort([first, -sizes])]


def _character(prepared: Prepared, centroid: np.ndarray, typical: float) -> str | None:
    weights = prepared.preparation.weights
    if prepared.preparation.quantity.name not in ("sea_level_pressure", "geopotential_height"):
        return None
    return character(centroid / np.sqrt(np.where(weights > 0, weights, 1)), weights, typical)
