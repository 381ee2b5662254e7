"""What the specs of all methods share."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from ctc_engine.specs.base import Spec

MAX_TYPES = 400


def even(k: int) -> int:
    if k % 2:
        raise ValueError(f"k must be even, as each component gives two types; use {k - 1} or {k + 1}")
    return k


Types = Annotated[int, Field(ge=2, le=MAX_TYPES, description="The number of types.")]
PairedTypes = Annotated[Types, AfterValidator(even)]
Restarts = Annotated[int, Field(ge=1, le=1000, description="Runs from different starts. The best is kept.")]


class Method(Spec):
    name: str
    needs_maps: ClassVar[bool] = False
    """Whether the method works on whole maps, so that `pca` scores are no input for it."""
    needs_one_map: ClassVar[bool] = False
    """Whether it is undefined for several variables, or a sequence of days."""
    table_days: ClassVar[int] = 0
    """The most days for which it holds a table of all distances."""
    pair_bytes: ClassVar[int] = 4
    """What that table takes for each day with each day."""
    thins_days: ClassVar[bool] = True
    """Whether a longer record is thinned for that table. Otherwise it is refused."""
    sees_anomalies: ClassVar[bool] = True
    """Whether its types depend on what `anomaly` removes. Otherwise only composites and metrics do."""
    has_rule: ClassVar[bool] = True
    """Whether new days are typed as the training days were. Otherwise the nearest centroid stands in."""
    is_fixed: ClassVar[bool] = False
    """Whether its types are given beforehand, so that it needs no record to learn them from."""
    member_indices: ClassVar[tuple[str, ...]] = ()
    """Those of its daily indices that a forecast keeps for each member."""
    file: ClassVar[str | None] = None
    """What a request calls the file that its types come from, if they do."""
