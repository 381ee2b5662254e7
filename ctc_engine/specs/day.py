"""A day of a catalogue. Long lists of days are dicts with these keys, as checking each would be slow."""

from typing import Any, Literal

from pydantic import BaseModel, Field
from typing_extensions import TypeAliasType

from ctc_engine.specs.base import Date

INDEX_DIGITS = 3

# Named, so that a generated client has one enum of each.
Flag = TypeAliasType(
    "Flag",
    Literal[
        "outside_training_months",
        "partial_area",
        "thinly_sampled",
        "open_window",
        "open_life_cycle",
        "carried_over",
    ],
)
Reason = TypeAliasType(
    "Reason",
    Literal[
        "missing_data",
        "outside_record",
        "too_little_area",
        "missing_variable",
        "incomplete_sequence",
        "flat_map",
        "outside_climatology",
        "withdrawn",
        "month_not_selected",
        "skipped_by_every",
        "date_not_selected",
    ],
)


def optional(description: str) -> Any:
    """A field that is left out where it has no value."""
    return Field(None, description=description, exclude_if=lambda given: given is None)


class PlainDay(BaseModel):
    """What every day has, and keeps for good."""

    date: Date
    type: int | None
    status: Literal["final", "provisional", "forecast"] | None
    distance: float | None
    runner_up: int | None
    outlier: bool | None
    flags: list[Flag]
    reason: Reason | None = Field(description="Why the day has no type.")


class NamedDay(PlainDay):
    name: str | None = Field(description="That of its type, as it is now.")
    indices: dict[str, float | None] | None = optional("The method's own figures, if it has any.")
