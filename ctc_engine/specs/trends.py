"""What is said of a catalogue's trends. A figure that the days cannot define is null."""

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date

YEAR = "year"


class Trend(BaseModel):
    """Of one type in one season, over the years in which that season is complete."""

    season: str = Field(description="DJF, MAM, JJA, SON, or `year` for all of the classified months.")
    type: int
    name: str
    slope: float | None = Field(
        description="Sen's slope a decade: in percentage points of frequency, or days of mean spell."
    )
    slope_low: float | None = Field(description="The lower end of its 95% interval.")
    slope_high: float | None
    p: float | None = Field(description="Of the Mann-Kendall test, two-sided. Null under six seasons.")
    p_adjusted: float | None = Field(description="By Benjamini and Hochberg, over all seasons and types.")
    significant: bool = Field(description="Whether `p_adjusted` is 0.05 or less.")
    seasons: int = Field(description="How many entered it.")
    mean: float | None = Field(description="Over those seasons: a share of the days, or days of a spell.")
    tau: float | None = Field(
        None, description="Kendall's tau-b. It gives the direction where ties make the slope zero."
    )


class SeasonOfYear(BaseModel):
    season: str
    year: int = Field(description="That in which it ends, so December counts with the next year's winter.")
    days: int
    expected_days: int = Field(description="Those that the calendar has, in the classified months and step.")
    complete: bool = Field(description="Whether it has 90% of those, and half of each month's.")
    frequency: list[float] = Field(description="Each type's share of the days.")
    mean_spell: list[float | None] = Field(
        description="Each type's days whose next day is known, over those of them on which it ended."
    )


class Transitions(BaseModel):
    """Changes of type against chance. Rows are the type that ends, and columns the one that follows."""

    counts: list[list[int]] = Field(description="The diagonal has the days on which a type lasted.")
    expected: list[list[float | None]] = Field(
        description="If, in each month, what follows did not depend on what ended."
    )
    p: list[list[float | None]] = Field(description="Null under six years, or two expected changes.")
    significant: list[list[bool]] = Field(description="With the false discovery rate held at 5%.")


class Trends(BaseModel):
    findings: list[str] = Field([], description="What was found, in plain sentences.")
    notes: list[str]
    start: Date
    end: Date
    days: int
    added_days: int = Field(description="Those of them that were typed after training.")
    names: list[str] = Field(description="Of the types.")
    months: dict[str, list[int]] = Field(description="Those that each season is made of here.")
    frequency: list[Trend]
    persistence: list[Trend] = Field(description="Empty if no two days are consecutive.")
    seasons: list[SeasonOfYear]
    transitions: Transitions | None = Field(description="Null if no two days are consecutive.")
