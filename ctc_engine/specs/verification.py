"""The verification of forecasts: which cases to take, and their scores."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ctc_engine.specs.base import Period, Spec

Season = Annotated[
    Literal["DJF", "MAM", "JJA", "SON"] | None,
    Field(description="Only the forecasts for this season's days."),
]
Hour = Annotated[int | None, Field(ge=0, le=23, description="Only the runs that start in this hour, in UTC.")]
OneType = Annotated[int | None, Field(ge=1, description="Score this type's probability alone.")]
Grouping = Annotated[
    Literal["year", "month", "season", "hour", "type"] | None,
    Field(description="Give `groups` too: the scores of each one of these."),
]
Provisional = Annotated[bool, Field(description="Count provisional days too, and not only final ones.")]
Low = Annotated[float | None, Field(description="The lower end of its 95% interval, if the cases give one.")]
High = Annotated[float | None, Field(description="The upper end.")]


class VerificationSpec(Spec):
    period: Period | None = Field(None, description="Only the forecasts for these days.")
    season: Season = None
    hour: Hour = None
    type: OneType = None
    by: Grouping = None
    provisional: Provisional = False

    @model_validator(mode="after")
    def _one_type_or_each(self) -> Self:
        if self.type and self.by == "type":
            raise ValueError("`by` gives every type, so leave `type` out")
        return self


class Reliability(BaseModel):
    """The probabilities that fell in one tenth of the range."""

    forecast: float = Field(description="Their mean.")
    observed: float = Field(description="How often the type then occurred.")
    observed_low: Low
    observed_high: High
    count: int


class LeadSkill(BaseModel):
    """A skill is 1 less the Brier score over the reference's, on the days for which both exist."""

    lead_days: int
    cases: int
    occurred: int | None = Field(description="For one type: the cases in which it occurred.")
    brier: float = Field(
        description="Summed over the types: 0 is perfect, and 2 the worst, or 1 for one type."
    )
    brier_low: Low
    brier_high: High
    fair_brier: float | None = Field(description="As if the ensemble were endless. It needs two members.")
    climatology_brier: float | None
    climatology_skill: float | None
    climatology_skill_low: Low
    climatology_skill_high: High
    persistence_brier: float | None = Field(description="Of the type on the day before the run starts.")
    persistence_skill: float | None
    persistence_skill_low: Low
    persistence_skill_high: High
    hit_rate: float | None = Field(
        description="How often the type that occurred was the most likely. Null if it never occurred."
    )
    hit_rate_low: Low
    hit_rate_high: High
    calibrated_cases: int = Field(description="Those that had calibrated probabilities.")
    calibrated_brier: float | None = Field(description="Of those probabilities.")
    calibrated_skill: float | None = Field(description="Theirs, against the raw shares of the same cases.")
    calibrated_skill_low: Low
    calibrated_skill_high: High
    against_brier: float | None = Field(description="The other system's, on the same cases.")
    against_skill: float | None = Field(description="Above 0, this system is the better.")
    against_skill_low: Low
    against_skill_high: High
    reliability: list[Reliability]


class GroupSkill(BaseModel):
    group: str = Field(examples=["2026", "2026-01", "DJF", "12 UTC", "3"])
    name: str | None = Field(None, description="A type's.")
    leads: list[LeadSkill]


class Skill(BaseModel):
    system: str = ""
    against: str | None = Field(None, description="The other system. Only the cases that both have count.")
    runs: int = Field(description="All of the system's, whether they have a case or not.")
    asked: VerificationSpec
    notes: list[str]
    leads: list[LeadSkill]
    groups: list[GroupSkill]
