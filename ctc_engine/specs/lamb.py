"""Jenkinson and Collison's rule, as far as its options and names go: for one point, and for a whole grid."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ctc_engine.specs.base import Spec

DIRECTIONS = "W", "NW", "N", "NE", "E", "SE", "S", "SW"
LEAST_LATITUDE, MOST_LATITUDE = 15, 80
"""Of a centre, north or south. Its points reach 10 degrees further."""
GALE = 30


class LambRule(Spec):
    k: Literal[27, 26, 11, 10] = Field(
        27,
        description="The number of types. With 11 or 10, the hybrids join their directions. "
        "26 and 10 lack the unclassified type.",
    )
    unclassified_below: float = Field(
        6,
        ge=0,
        le=100,
        description="A day is unclassified if its flow and vorticity are both weaker than this, in hPa per "
        "10 degrees. 0 classifies every day, and makes k 26 or 10.",
    )

    @model_validator(mode="before")
    @classmethod
    def _either_turns_it_off(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if given.get("k") in (26, 10):
            return {"unclassified_below": 0} | given
        if given.get("unclassified_below") in (0, "0") and (k := given.get("k", 27)) in (27, 11):
            return given | {"k": k - 1}
        return given

    @model_validator(mode="after")
    def _limit_has_a_type(self) -> Self:
        if self.k in (26, 10) and self.unclassified_below:
            raise ValueError(
                f"k={self.k} has no unclassified type; set unclassified_below to 0, or use k={self.k + 1}"
            )
        return self

    @property
    def has_hybrids(self) -> bool:
        return self.k > 11

    @property
    def names(self) -> list[str]:
        """In the order of cost733class's codes, which count from 1. `U` is last, so none moves without it."""
        kinds = ("C", "", "A") if self.has_hybrids else ("",)
        return [*(kind + wind for kind in kinds for wind in DIRECTIONS), "C", "A", "U"][: self.k]


def gale_index(flow: Any, vorticity: Any) -> Any:
    """Of numbers or of arrays."""
    return (flow * flow + vorticity * vorticity / 4) ** 0.5


def with_gale(indices: dict[str, Any], digits: int | None = None) -> dict[str, Any]:
    """Jenkinson's indices were once stored without `g`, which follows from two of them."""
    if "g" not in indices and indices.get("f") is not None and indices.get("z") is not None:
        gale = gale_index(indices["f"], indices["z"])
        return indices | {"g": gale if digits is None else round(gale, digits)}
    return indices
