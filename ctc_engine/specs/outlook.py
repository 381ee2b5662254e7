"""The outlook: a run summed up over windows of days."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date, Spec
from ctc_engine.specs.forecast import Start

LEVELS = 0.1, 0.25, 0.5, 0.75, 0.9
WindowDays = Annotated[int, Field(ge=1, le=1000, description="Days in each window, from the run's first on.")]
Lasts = Annotated[
    int, Field(ge=1, le=1000, description="The days in a row that each type's `lasts` asks for.")
]


class OutlookSpec(Spec):
    window: WindowDays = 7
    lasts: Lasts = 3


class Quantiles(BaseModel):
    q10: float
    q25: float
    q50: float
    q75: float
    q90: float

    @classmethod
    def of(cls, values: Iterable[float]) -> Self:
        """From the values at `LEVELS`."""
        return cls(**dict(zip(cls.model_fields, values, strict=True)))


class TypeOutlook(BaseModel):
    type: int
    name: str
    share: float = Field(description="Its expected share of the window's days.")
    calibrated_share: float | None = Field(description="The same, if each of the days is calibrated.")
    climatology: float | None = Field(description="Its usual share at this time of year.")
    change: float | None = Field(description="In its share since the run before, on the `common_days`.")
    occurs: float | None = Field(description="The share of the members in which it has a day.")
    lasts: float | None = Field(
        description="The share in which it has `lasts` days in a row within the window. "
        "Null if the window is shorter, or lacks a day."
    )
    index: Quantiles | None = Field(description="Over the members, of its regime index's mean in the window.")


class ExpectedImpact(BaseModel):
    """The types' past weather, mixed by their probabilities over a window's days."""

    series: str
    mean: float
    anomaly: float = Field(description="From the annual cycle.")
    quantiles: Quantiles = Field(description="Of a single day in the window.")
    event_chance: float | None = Field(description="On a single day in the window.")
    usual_event_chance: float | None = Field(description="The same, whatever the type, in this season.")
    calibrated_days: int = Field(description="Those whose probabilities were calibrated. The rest are raw.")


class Weather(BaseModel):
    """What the impacts are of."""

    quantity: str
    units: str
    event: str
    lag: int = Field(description="It is the weather of so many days after each of the window's days.")


class Window(BaseModel):
    first_day: Date
    last_day: Date
    days: int = Field(description="Those that the run has. The last window may be short.")
    members: int = Field(description="Those that have all of the days. `occurs` and `lasts` count these.")
    common_days: int = Field(description="Those that the run before has too.")
    types: list[TypeOutlook]
    impacts: list[ExpectedImpact] = Field(description="For each series of the `impact`, if one was given.")


class Outlook(BaseModel):
    start: Start
    previous: Start | None = Field(description="The start of the same system's run before it.")
    asked: OutlookSpec
    weather: Weather | None
    notes: list[str]
    windows: list[Window]
