"""Several models' results as one, with how far they agree."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from ctc_engine.climate.projections.alone import Projected
from ctc_engine.specs.projection import Projection, TypeAgreement, TypeBias, TypeChange

_SAME_SIGN = 0.8
_LISTS = "notes", "models", "table", "change", "transitions"


def together(models: Sequence[Projected]) -> Projected:
    results = [one.result for one in models]
    joined = {name: [row for one in results for row in getattr(one, name)] for name in _LISTS}
    agreement = [*_agreement("bias", [one.table for one in results])]
    agreement += _agreement("change", [one.change for one in results])
    # Labels that were read from a file have its width, to which the first would cut the others.
    maps = xr.concat([one.composites for one in models], "label").drop_encoding()
    return Projected(
        Projection.model_validate(dict(results[0]) | joined | {"agreement": agreement}),
        maps.assign_attrs(Conventions="CF-1.8", title="Climate models' composites of circulation types"),
    )


def _agreement(of: str, tables: Sequence[Sequence[TypeBias | TypeChange]]) -> Iterator[TypeAgreement]:
    for number, rows in enumerate(zip(*tables, strict=True), 1):
        values = np.array([getattr(row, of) for row in rows])
        sides = np.array([values > 0, values < 0])
        signs, clear = sides.sum(axis=1), (sides & [row.significant for row in rows]).sum(axis=1)
        share = signs.max() / len(rows)
        yield TypeAgreement(
            of=of,
            type=number,
            models=len(rows),
            mean=values.mean(),
            minimum=values.min(),
            maximum=values.max(),
            positive=signs[0],
            negative=signs[1],
            significant_positive=clear[0],
            significant_negative=clear[1],
            agreement=share,
            robust=bool(len(rows) > 1 and share >= _SAME_SIGN and clear[signs.argmax()] > len(rows) / 2),
        )
