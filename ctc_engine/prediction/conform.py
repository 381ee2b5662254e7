"""New data onto a classification's grid, once it is known to be the same quantity."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np

from ctc_engine import progress
from ctc_engine.data.field import Field
from ctc_engine.errors import InputError
from ctc_engine.preprocessing.preparation import Normals, Preparation
from ctc_engine.preprocessing.selection import extract, select_points
from ctc_engine.readers import Source, Target, read
from ctc_engine.readers.formats.addresses import fetched
from ctc_engine.readers.quantities import extreme
from ctc_engine.readers.regrid.windows import regrid
from ctc_engine.specs.dataset import DatasetSpec, Limits

_ANOTHER_LEVEL = 500
"""Metres. No season moves a tropospheric level's mean height this far."""


def targets(preparation: Preparation, spec: DatasetSpec) -> list[tuple[DatasetSpec, Target]]:
    """What to take from new files, for each variable. Those of one quantity are told apart by name."""
    if len(preparation.variables) > 1 and (spec.variable or spec.quantity or spec.level or spec.units):
        raise InputError(
            "several_variables",
            "The classification has several variables, so `variable`, `quantity`, `level` and `units` are "
            "ambiguous. Leave them out, or make a dataset of each variable first.",
        )
    return [
        (
            spec.model_copy(update={"variable": normals.variable})
            if _has_twin(preparation, normals)
            else spec,
            Target(normals.source, normals.quantity, normals.variable),
        )
        for normals in preparation.variables
    ]


def read_for(
    preparation: Preparation,
    sources: Sequence[Source],
    spec: DatasetSpec,
    limits: Limits,
    folder: Path | None = None,
) -> Field:
    """Read just the variables and points that a classification needs. With a folder, they are kept there."""
    fields = []
    with fetched(sources, limits) as files:
        for number, (own_spec, target) in enumerate(progress.steps(targets(preparation, spec))):
            if own := folder and folder / f"variable{number}":
                own.mkdir()
            fields.append(read(files, own_spec, limits=limits, target=target, folder=own))
    return reduce(Field.joined, fields)


def place(preparation: Preparation, field: Field) -> tuple[tuple[Field, ...], list[str]]:
    """Each variable on its own grid, coarsened as in training; and notes on what that took."""
    if len(field.variables) != len(preparation.variables):
        wanted = ", ".join(str(normals.quantity) for normals in preparation.variables)
        raise InputError(
            "wrong_quantity", f"The classification needs these variables, in this order: {wanted}."
        )
    for normals, given in zip(preparation.variables, field.variables, strict=True):
        ours, theirs = normals.variable, given.variable
        if extreme(ours) != extreme(theirs) or (_has_twin(preparation, normals) and ours != theirs):
            raise InputError(
                "wrong_quantity",
                f"The classification has `{ours}` where the data has `{theirs}`. Set `variable`, or give the "
                "datasets in the order of the training ones.",
            )
    placed = tuple(map(_placed, preparation.variables, field.variables))
    return placed, [note for one in placed for note in one.notes]


def _has_twin(preparation: Preparation, normals: Normals) -> bool:
    return any(
        one.quantity == normals.quantity and one.variable != normals.variable for one in preparation.variables
    )


def _placed(normals: Normals, field: Field) -> Field:
    ours, theirs = normals.quantity, field.quantity
    unstated = ours.name == "geopotential_height" and None in (ours.level, theirs.level)
    if (ours.name, ours.units) != (theirs.name, theirs.units) or (
        ours.level != theirs.level and not unstated
    ):
        raise InputError(
            "wrong_quantity",
            f"The classification is of {ours}, but the data is {theirs}. Give the same quantity and level.",
        )
    field = regrid(field, normals.source)
    field = extract(
        field, field.dates, *select_points(normals.source, None, normals.coarsen), normals.coarsen
    )
    if unstated:
        usual = np.nanmean(normals.monthly, axis=0)
        departures = (field.values[:: len(field.dates) // 100 + 1] - usual)[:, normals.weights > 0]
        departures = departures[~np.isnan(departures)]
        if len(departures) and abs(gap := np.median(departures)) > _ANOTHER_LEVEL:
            raise InputError(
                "wrong_quantity",
                f"The heights lie {gap:+.0f} m from the training days', so they are of another level. "
                "Give the level that was classified.",
            )
    return field
