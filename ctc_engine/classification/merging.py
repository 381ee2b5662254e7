"""A classification's types, merged into named groups."""

from dataclasses import replace

import numpy as np

from ctc_engine.classification.character import of_centroid
from ctc_engine.classification.classification import Classification
from ctc_engine.classification.merged_model import MergedModel, regrouped, unmerged
from ctc_engine.data.field import Field
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.preprocessing.learning import Preparations
from ctc_engine.specs.classification import TypeInfo
from ctc_engine.specs.merge import Group, MergeSpec
from ctc_engine.text.display import counted


@reproducible
def merged(parent: Classification, spec: MergeSpec, field: Field | None = None) -> Classification:
    """`field` is the training data. Only the training days' distances and runners-up need it."""
    groups, fit = spec.groups(parent.types), unmerged(parent)
    step = np.empty(len(parent.types), np.int64)
    for label, group in enumerate(groups):
        step[np.array(group.types) - 1] = label
    model = MergedModel.of(fit, step[parent.model.groups] if isinstance(parent.model, MergedModel) else step)
    catalogue = regrouped(parent.catalogue, step)
    diagnostics = {name: one for name, one in fit.summary.diagnostics.items() if name != "rule_agreement"}
    if field is not None:
        prepared = Preparations().as_trained(field, model.spec, model.preparation, catalogue.dates)
        prepared = replace(prepared.on(catalogue.dates), axes=model.axes)
        _, deciding = fit.model.misfits(prepared)
        if model.index and model.spec.life_cycles:
            deciding, _ = model.index.in_training(prepared, model.spec.life_cycles)
        catalogue = model.measured(catalogue, prepared, deciding)
        if "rule_agreement" in fit.summary.diagnostics and not model.spec.life_cycles:
            ruled = model.groups[fit.model.by_type(deciding).argmin(axis=1)]
            diagnostics["rule_agreement"] = float(np.mean(ruled == catalogue.types - 1))

    found = Classification(model, catalogue, fit.summary, [])
    total = _between(fit) + np.square(fit.catalogue.distance).sum()
    summary = {
        "k": len(groups),
        "ev": float(_between(found) / (total or 1)),
        "diagnostics": diagnostics,
        "notes": _notes(found, fit),
        "match": None,
        "merge": [group.types for group in groups],
    }
    typical = np.sqrt(total / len(catalogue.dates))
    types = [_described(number, group, parent, model, typical) for number, group in enumerate(groups, 1)]
    return replace(found, summary=fit.summary.model_copy(update=summary), types=types)


def _between(of: Classification) -> float:
    """The sum of squares between its types."""
    centroids = of.model.centroids[of.model.order]
    sizes = np.bincount(of.catalogue.types - 1, minlength=len(centroids))
    return sizes @ np.square(centroids - sizes @ centroids / sizes.sum()).sum(axis=1)


def _described(
    number: int, group: Group, parent: Classification, model: MergedModel, typical: float
) -> TypeInfo:
    held = [info for info in parent.types if info.type in group.types and info.days]
    days, characters = sum(info.days for info in held), {info.character for info in held}
    character = held[0].character if len(characters) == 1 else None
    if len(characters) > 1 and np.isfinite(model.outlier_limits).all():  # A short record has no statistics.
        character = of_centroid(model.preparation.main, model.centroids[number - 1], typical)
    return TypeInfo(
        type=number, name=group.name, days=days, frequency=days / parent.summary.days, character=character
    )


def _notes(found: Classification, fit: Classification) -> list[str]:
    notes = [
        f"These are groups of the {len(fit.types)} types that {fit.model.spec.method.name} gives. "
        "A day is in the group of its type, and is an outlier if it is one there."
    ]
    if fit.model.regimes:
        notes.append("Groups have no regime indices or life cycles. The merged types keep theirs.")
    if lacking := int(np.isnan(found.catalogue.distance).sum()):
        notes.append(
            f"Without the training data, {counted(lacking, 'training day')} in merged types have no "
            "distance, and may lack a runner-up. New days have both."
        )
    return notes + [f"Before the merge: {note}" for note in fit.summary.notes]
