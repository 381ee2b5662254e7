"""The pieces that several specs share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ctc_engine.specs.degrees import latitudes, longitudes

PRINTABLE = r"^[^\x00-\x1f\x7f\ufffe\uffff]+$"  # The last two cannot be written in SVG.
# A string, not a `date`: 2001-02-30 exists in a 360-day calendar.
Date = Annotated[
    str, Field(pattern=r"^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$", examples=["2001-03-15"])
]
Part = TypeVar("Part", bound="Spec")


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def part(self, kind: type[Part]) -> Part:
        """The spec of that kind which these fields make up. What it has beyond them takes its default."""
        return kind(**{name: value for name, value in self if name in kind.model_fields})


class Region(Spec):
    """A box in degrees, edges included. It runs eastward from `west`, so it may cross 0 or 180."""

    south: float = Field(ge=-90, le=90)
    north: float = Field(ge=-90, le=90)
    west: float = Field(ge=-360, le=360)
    east: float = Field(ge=-360, le=360)

    @model_validator(mode="after")
    def _south_first(self) -> Self:
        if self.south > self.north:
            raise ValueError("south lies north of north; swap them")
        return self

    @property
    def width(self) -> float:
        """Degrees of longitude covered."""
        return 360 if self.east - self.west >= 360 else (self.east - self.west) % 360

    def __str__(self) -> str:
        return f"{latitudes(self.south, self.north)}, {longitudes(self.west, self.east)}"


class Period(Spec):
    """A range of days, ends included. An end that is left out is open."""

    start: Date | None = None
    end: Date | None = None

    @model_validator(mode="after")
    def _start_first(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError("start is after end; swap them")
        return self


def _apart(periods: list[Period]) -> list[Period]:
    early, late = sorted(periods, key=lambda period: period.start or "")
    if not (early.end and late.start and early.end < late.start):
        raise ValueError("the two `periods` overlap; end one before the other starts")
    return periods


TwoPeriods = Annotated[list[Period], Field(min_length=2, max_length=2), AfterValidator(_apart)]


def describe(where: Sequence[object], fault: Mapping[str, Any]) -> str:
    """One of a spec's faults, as a sentence that begins with its field."""
    cause = (
        "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
    )
    return f"{'.'.join(map(str, where))}: {cause.removesuffix('.')}.".removeprefix(": ")
