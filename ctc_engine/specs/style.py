"""How a figure is to look."""

from itertools import pairwise
from typing import Any, Literal

from pydantic import Field, field_validator

from ctc_engine.specs.base import Spec

Picture = Literal["png", "svg", "pdf"]
ProjectionName = Literal["auto", "equirectangular", "conic", "polar"]


class Style(Spec):
    """What is left unset is chosen to suit the figure."""

    projection: ProjectionName = Field("auto", description="Of maps. `auto` goes by the domain.")
    levels: tuple[float, ...] | None = Field(
        None,
        min_length=2,
        max_length=41,
        description="The edges of a map's bands of colour, rising, such as -8,-4,-1,1,4,8.",
    )
    interval: float | None = Field(
        None, ge=0, description="Between a map's contour lines, in its units. 0 draws none."
    )
    columns: int | None = Field(None, ge=1, le=20, description="How many panels stand in a row.")
    width: float | None = Field(
        None, ge=2, le=20, description="Inches across the panels. The text keeps its size."
    )
    letters: bool = Field(True, description="Mark the panels (a), (b) and so on, if there are several.")

    @field_validator("levels", mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return given.split(",") if isinstance(given, str) else given

    @field_validator("levels")
    @classmethod
    def _rising(cls, levels: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if any(low >= high for low, high in pairwise(levels or ())):
            raise ValueError("each must be greater than the one before")
        if levels and max(map(abs, levels)) > 1e30:
            raise ValueError("no map has values so large")
        return levels
