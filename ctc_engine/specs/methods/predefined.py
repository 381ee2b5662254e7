"""The methods whose types are given beforehand: by a rule, or in a file."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from ctc_engine.specs.base import Spec
from ctc_engine.specs.lamb import LEAST_LATITUDE, MOST_LATITUDE, LambRule
from ctc_engine.specs.methods.base import Method
from ctc_engine.specs.table import LayoutSpec


class Centre(Spec):
    lat: float = Field(ge=-MOST_LATITUDE, le=MOST_LATITUDE, description="Degrees north.")
    lon: float = Field(ge=-360, le=360, description="Degrees east.")

    @model_validator(mode="after")
    def _geostrophic(self) -> Self:
        if abs(self.lat) < LEAST_LATITUDE:
            raise ValueError(
                f"the geostrophic flow is undefined near the equator; "
                f"lat must be {LEAST_LATITUDE} or more from it"
            )
        return self


class Jenkinson(LambRule, Method):
    """Jenkinson and Collison's objective Lamb types, from sea-level pressure round a centre."""

    needs_maps = needs_one_map = is_fixed = True
    sees_anomalies = False
    member_indices = ("g",)

    name: Literal["jenkinson"] = "jenkinson"
    centre: Centre = Field(description="The place whose flow is typed.")


class Gwt(Method):
    """Grosswettertypes: the direction and curvature of the flow, from correlations with three templates."""

    needs_maps = needs_one_map = is_fixed = True
    sees_anomalies = False

    name: Literal["gwt"] = "gwt"
    k: Literal[8, 10, 18, 26] = Field(
        description="8 directions; 10 adds pure highs and lows; 18 and 26 split the directions by curvature."
    )


class Litynski(Method):
    """Lityński's types: the flow across the box and the pressure in it, beside the season's normal."""

    needs_maps = needs_one_map = is_fixed = True
    sees_anomalies = False

    name: Literal["litynski"] = "litynski"
    k: Literal[27, 18, 9] = Field(
        27, description="Nine directions of flow, each with three classes of pressure, two or none."
    )
    centre: Centre | None = Field(
        None, description="Where the pressure is read. If unset, a grid point near the middle of the box."
    )


class Imported(Method, LayoutSpec):
    """An outside catalogue, as CSV or `.cla`, on the days that it shares with the dataset."""

    file = "catalogue"
    has_rule = sees_anomalies = False
    k: ClassVar[int] = 2
    """At least. The file decides."""

    name: Literal["imported"] = "imported"
    column: str | None = Field(None, description="The column of the types, where the file leaves a doubt.")
    missing: list[str] = Field([], description="Labels that mean no type, beside blanks and -999.")


class Patterns(Method):
    """Given anomaly maps, such as published regimes, are the types. A day takes the one most like it."""

    needs_maps = needs_one_map = is_fixed = True
    file = "patterns"
    k: ClassVar[int] = 2
    """At least. The file decides."""

    name: Literal["patterns"] = "patterns"
    by: Literal["distance", "correlation"] = Field(
        "distance", description="Take the nearest map, or the best correlated, whatever its strength."
    )
    variable: str | None = Field(None, description="The maps' name in their file, if it holds several.")
    units: str | None = Field(None, description="The units of the maps, in place of the file's own.")
