"""From a field and a spec to a classification: the steps that every method shares."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ctc_engine import progress
from ctc_engine.classification import outliers, short_records, variation
from ctc_engine.classification.character import by_name, of_centroid
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model, untypable
from ctc_engine.classification.regime_index import RegimeIndex
from ctc_engine.classification.spectrum import spectrum
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit
from ctc_engine.methods.table import entry_of
from ctc_engine.numerics.kernels import weighted_sums
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.learning import Preparations, on_cycles
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.classification import NO_REGIME, ClassificationSpec, Summary, TypeInfo
from ctc_engine.specs.day import Flag
from ctc_engine.specs.methods import AnyMethod
from ctc_engine.text.display import counted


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
    with progress.stage("", 0, 0.9):
        prepared = typable(prepared, spec.method)
        found = entry_of(spec.method).algorithm.fit(spec.method, prepared, spec.seed)
    return described(prepared, spec, found)


def described(prepared: Prepared, spec: ClassificationSpec, found: Fit) -> Classification:
    """Number a fit's types, find their composites, and freeze it."""
    maps, main = prepared.maps, prepared.preparation.main
    misfit = deciding = entry_of(spec.method).algorithm.misfit(spec.method, found.rule, prepared)
    labels = misfit.argmin(axis=1) if found.labels is None else found.labels
    order = np.arange(misfit.shape[1]) if found.numbered else _by_frequency(labels)
    names = [found.names[label] if found.names else f"Type {n}" for n, label in enumerate(order, 1)]
    said = by_name(names)

    notes = [*prepared.notes, *on_cycles(prepared.preparation, spec), *found.notes]
    diagnostics = dict(found.diagnostics)
    if found.labels is not None:
        diagnostics["rule_agreement"] = float(np.mean(misfit.argmin(axis=1) == labels))
    if prepared.axes is not None:
        diagnostics["components"] = len(prepared.axes)
    if (used := len(np.unique(labels))) < (asked := len(order) if found.numbered else spec.method.k):
        notes.append(f"The days fill only {used} of the {asked} types.")
    if short := short_records.is_short(spec, len(labels), len(order)):
        notes.append(short_records.note(len(labels)))

    index = RegimeIndex.learnt(prepared, labels, misfit.shape[1]) if spec.regimes else None
    flags: dict[Flag, np.ndarray] = {}
    if index and spec.life_cycles:
        if NO_REGIME.casefold() in map(str.casefold, names):
            raise InputError(
                "name_taken", f"A type is called {NO_REGIME!r} already. Set `regimes.threshold` to null."
            )
        deciding, flags["open_life_cycle"] = index.in_training(prepared, spec.life_cycles)
        labels, order, names = deciding.argmin(axis=1), np.append(order, misfit.shape[1]), [*names, NO_REGIME]
        if idle := [str(number) for number, label in enumerate(order[:-1], 1) if label not in labels]:
            notes.append(f"No training day is in a life cycle of type {', '.join(idle)}.")

    sizes = np.bincount(labels, minlength=deciding.shape[1])
    centroids = maps.centroids(labels, len(sizes))
    within = maps.squares_within(centroids, labels)
    between = sizes @ np.square(centroids - sizes @ centroids / len(labels)).sum(axis=1)
    limits = outliers.limits(np.sqrt(within), dates.year_fraction(*prepared.days))
    limits = np.full_like(limits, np.nan) if short else limits
    kept = index, _means(prepared, labels, sizes), _recent(prepared, spec)
    model = Model(
        spec, prepared.preparation, prepared.axes, found.rule, order, centroids, sizes > 0, limits, *kept
    )
    summary = Summary(
        days=len(labels),
        points=np.count_nonzero(main.weights),
        k=len(order),
        ev=between / (between + within.sum() or 1),
        calendar=prepared.calendar,
        units=main.quantity.units,
        anomaly=[one.anomaly for one in prepared.preparation.variables],
        diagnostics=diagnostics,
        notes=notes,
        eofs=spectrum(prepared, spec.method, found.rule, between + within.sum()),
    )
    typical = np.sqrt((between + within.sum()) / len(labels))
    types = [
        TypeInfo(
            type=number,
            name=name,
            days=sizes[label],
            frequency=sizes[label] / len(labels),
            character=(said.get(name) or (None if short else of_centroid(main, centroids[label], typical)))
            if sizes[label]
            else None,
        )
        for number, (label, name) in enumerate(zip(order, names, strict=True), 1)
    ]
    catalogue = model.catalogue(prepared, misfit, deciding, labels, within)
    return Classification(
        model, replace(catalogue, flags=catalogue.flags | flags), summary, types, found.runs
    )


def _means(prepared: Prepared, labels: np.ndarray, sizes: np.ndarray) -> np.ndarray | None:
    if not prepared.preparation.main.reshapes:
        return None
    shares = (labels[:, None] == np.arange(len(sizes))) / sizes.clip(1)
    return np.hstack(
        [weighted_sums(one.values, one.dates.searchsorted(prepared.dates), shares) for one in prepared.fields]
    )


def _recent(prepared: Prepared, spec: ClassificationSpec) -> tuple[Field, ...]:
    if not spec.reach.back:
        return ()
    record = prepared.fields[0].dates
    last = record[dates.within(record, spec.selection.period)][-1:]
    kept = (
        one.during(*dates.shifted(last, prepared.calendar, 1 - spec.reach.back), *last)
        for one in prepared.fields
    )
    return tuple(replace(one, values=np.array(one.values), others=()) for one in kept)


def _check(prepared: Prepared, method: AnyMethod) -> None:
    maps, k = prepared.maps, getattr(method, "nodes", method.k)
    if method.needs_one_map and len(maps.layers) > 1:
        raise InputError(
            "one_map_only",
            f"{method.name} is defined on one map a day. Leave out other variables and `sequence`.",
        )
    if method.is_fixed:
        return
    if k > len(maps):
        raise InputError(
            "too_many_types",
            f"k is {k}, but the selection holds only {counted(len(maps), 'day')}. "
            "Lower k, or select more days.",
        )
    if maps.is_constant:
        raise InputError("no_variation", "Every selected day is the same map. Select other days or points.")


def typable(prepared: Prepared, method: AnyMethod) -> Prepared:
    """The days that the method can type, once they are known to suit it."""
    _check(prepared, method)
    variation.require_no_spike(prepared)
    reason, days = untypable(method, prepared)
    if not days.any():
        return prepared
    left_out = f"{method.name} cannot type {days.sum()} of the {len(days)} days ({reason.replace('_', ' ')})"
    left_out += f", the first being {dates.iso(prepared.dates[days][0])}."
    if np.count_nonzero(~days) < (1 if method.is_fixed else method.k):
        raise InputError("too_many_types", f"{left_out} Widen the region, or choose another method.")
    return replace(prepared.on(prepared.dates[~days]), notes=(*prepared.notes, left_out))


def _by_frequency(labels: np.ndarray) -> np.ndarray:
    """The labels in use, by falling frequency, and ties by first date."""
    used, first, sizes = np.unique(labels, return_index=True, return_counts=True)
    return used[np.lexsort([first, -sizes])]
