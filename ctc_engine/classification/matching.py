"""New types under another classification's numbers and names, so that no number changes its meaning."""

from dataclasses import replace

import numpy as np
import scipy  # Its parts load on first use, and this one is slow to.

from ctc_engine.classification.catalogue import OF_A_TYPE, Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.model import Model
from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.numerics.contingency import plain
from ctc_engine.numerics.correlations import of_maps
from ctc_engine.readers.refusals import blaming
from ctc_engine.readers.regrid.windows import regrid
from ctc_engine.specs.classification import Match, TypeInfo

LEAST_CORRELATION = 0.6
_LEAST_OVERLAP = 0.5


def matched(new: Classification, old: Classification) -> Classification:
    """A type without a partner takes a fresh number, and an old number without one is left empty."""
    correlations = _correlations(new, old)
    partners = _partners(new, old, correlations)
    numbers, count = dict(partners), len(old.types)
    for info in new.types:
        moves = info.type == new.model.no_regime and count > len(old.types)  # It stays the last.
        if moves or info.type not in partners:
            numbers[info.type] = count = count + 1

    def correlation(number: int) -> float | None:
        row = correlations[number - 1]
        return plain(row[partners[number] - 1] if number in partners else np.fmax.reduce(row))

    pairs = [Match(type=numbers[one], was=partners.get(one), correlation=correlation(one)) for one in numbers]
    notes = [
        f"{what} {', '.join(map(str, which))}."
        for what, which in {
            f"No matched type correlates at {LEAST_CORRELATION} with the new type": sorted(
                numbers[one] for one in numbers if one not in partners
            ),
            "No day has the matched classification's type": sorted(
                set(range(1, count + 1)) - set(numbers.values())
            ),
        }.items()
        if which
    ]
    summary = {
        "k": count,
        "match": sorted(pairs, key=lambda pair: pair.type),
        "notes": new.summary.notes + notes,
    }
    return Classification(
        _model(new.model, numbers, count),
        _catalogue(new.catalogue, numbers),
        new.summary.model_copy(update=summary),
        _types(new, old, numbers, partners, count),
        new.runs,
    )


def _correlations(new: Classification, old: Classification) -> np.ndarray:
    """Of the new composite anomalies with the old, over the area that both have. NaN for an empty type."""

    def maps(of: Classification) -> Field:
        main, values = of.model.preparation.main, of.composites()["anomaly"].values
        return Field(
            values.reshape(len(values), -1), np.arange(len(values)), "standard", main.grid, main.quantity, ""
        )

    ours, theirs = maps(new), maps(old)
    grid = ours.grid
    with blaming("`match`"):
        pair = ours.values, regrid(theirs, grid).values
    shared = ~np.isnan(pair[0]).all(axis=0) & ~np.isnan(pair[1]).all(axis=0)
    if _cells(grid)[shared].sum() < _LEAST_OVERLAP * min(_cells(one).sum() for one in (grid, theirs.grid)):
        raise InputError(
            "region_outside_grid",
            f"The classification in `match` covers {theirs.extent}, and this one {grid.extent}. "
            "They share under half of either, too little to compare their types.",
        )
    return of_maps(*pair, grid.area * shared)


def _cells(grid: Grid) -> np.ndarray:
    """Areas that compare between grids."""
    return grid.area * np.prod([np.ptp(axis) / len(axis) for axis in (grid.lat, grid.lon)])


def _partners(new: Classification, old: Classification, correlations: np.ndarray) -> dict[int, int]:
    """The old number of each new one that has a partner."""
    scores, ours, theirs = np.nan_to_num(correlations), new.model.no_regime, old.model.no_regime
    if new.model.spec.method.is_fixed and not new.model.spec.method.file:
        scores = _by_rule(new, old, scores)
    if ours:
        scores[ours - 1] = 0
    if theirs:
        scores[:, theirs - 1] = 0
    if ours and theirs:
        scores[ours - 1, theirs - 1] = 1
    # A pair that will be refused must not decide between others.
    scores = np.where(scores >= LEAST_CORRELATION, scores, 0)
    rows, columns = scipy.optimize.linear_sum_assignment(scores, maximize=True)
    return {
        row + 1: column + 1
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
        if scores[row, column]
    }


def _by_rule(new: Classification, old: Classification, scores: np.ndarray) -> np.ndarray:
    """A rule's types are known by name. By their maps alone, its westerly days might be called `NW`."""
    ours, theirs = new.model.spec.method, old.model.spec.method
    if (ours.name, ours.k) == (theirs.name, theirs.k) and not old.summary.merge:
        return np.equal.outer(new.model.order, old.model.order) * 1.0  # Even those that were renamed.
    namesakes = np.array([[one.name == other.name for other in old.types] for one in new.types])
    return np.where(namesakes.any(axis=0), namesakes * (1 if ours.name == theirs.name else scores), scores)


def _model(model: Model, numbers: dict[int, int], count: int) -> Model:
    """Each empty number gets a label that no day can take."""
    empty, order = count - len(numbers), np.full(count, -1)
    order[[numbers[one] - 1 for one in sorted(numbers)]] = model.order
    order[order < 0] = len(model.centroids) + np.arange(empty)
    rows = [(0, empty), (0, 0)]
    means = None if model.means is None else np.pad(model.means, rows)
    return replace(
        model,
        order=order,
        centroids=np.pad(model.centroids, rows),
        trained=np.pad(model.trained, rows[0]),
        means=means,
    )


def _catalogue(catalogue: Catalogue, numbers: dict[int, int]) -> Catalogue:
    table, by_type = np.array([0, *(numbers[one] for one in sorted(numbers))]), {}
    indices = {name: on for name, on in catalogue.indices.items() if not OF_A_TYPE.fullmatch(name)}
    for name, on in catalogue.indices.items():
        if found := OF_A_TYPE.fullmatch(name):
            by_type[found[1] or "", numbers[int(found[2])]] = on
    indices |= {
        f"{kind}{n}": by_type[kind, n] for kind, n in sorted(by_type, key=lambda key: (not key[0], key))
    }
    return replace(
        catalogue, types=table[catalogue.types], runner_up=table[catalogue.runner_up], indices=indices
    )


def _types(
    new: Classification, old: Classification, numbers: dict[int, int], partners: dict[int, int], count: int
) -> list[TypeInfo]:
    """A name that was given outranks one that is only a number."""

    def given(info: TypeInfo) -> str | None:
        return None if info.name == f"Type {info.type}" else info.name

    empty = {"days": 0, "frequency": 0, "character": None}
    infos = {numbers[one.type]: one for one in new.types}
    inherited = {numbers[one]: given(old.types[was - 1]) for one, was in partners.items()}
    retired = {
        one.type: given(one)
        for one in old.types
        if one.type not in partners.values() and one.type != old.model.no_regime
    }
    names = {number: name for number, name in (inherited | retired).items() if name}
    for number, info in infos.items():
        if (name := given(info)) and name.casefold() not in map(str.casefold, names.values()):
            names.setdefault(number, name)
    for number in sorted(set(range(1, count + 1)) - names.keys()):
        name = f"Type {number}"
        while name.casefold() in map(str.casefold, names.values()):  # A merge moves such names.
            name += " (new)"
        names[number] = name
    return [
        TypeInfo(**(dict(infos[n]) if n in infos else empty) | {"type": n, "name": names[n]})
        for n in range(1, count + 1)
    ]
