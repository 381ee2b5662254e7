"""Climate models against a classification: what is asked for, and what is found.

Frequencies, and their biases and changes, are shares of the days. `_low` and `_high` end a 95% interval.
A figure that the days cannot define is null, as are intervals and tests under six years.
"""

from pydantic import BaseModel, Field

from ctc_engine.specs.base import Date, Period, Spec, TwoPeriods

MAX_MODELS = 200


class ProjectionSpec(Spec):
    own_reference: Period | None = Field(
        None,
        description="Take each model's anomalies from its own climatology of this period, which removes its "
        "mean bias. Its future days take that same climatology.",
    )
    periods: TwoPeriods | None = Field(
        None, description="Give the bias in the first, and the change from the first to the second."
    )


class ModelSummary(BaseModel):
    """Of the days that are held against the training days, unless it says `second`."""

    label: str
    calendar: str
    months: list[int] = Field(description="Those that the model and the training days share.")
    start: Date
    end: Date
    days: int
    years: int
    overlap: float = Field(description="The sum over the types of the lesser of the two frequencies.")
    overlap_if_perfect: float | None = Field(description="What sampling alone would leave of it, on average.")
    transition_overlap: float | None = Field(description="The same sum, over pairs of consecutive days.")
    pattern_correlation: float | None = Field(description="The types' mean, weighted by their days.")
    rmse: float | None = Field(description="The types' root mean square, weighted by their days.")
    mean_error: float | None = Field(description="The root mean square error of its mean map, as it came.")
    outliers: float = Field(description="The share of its days that lie far from their type.")
    second_start: Date | None = None
    second_end: Date | None = None
    second_days: int | None = None
    second_years: int | None = None
    second_outliers: float | None = None


class OfType(BaseModel):
    label: str
    type: int
    name: str | None = None


class TypeBias(OfType):
    days: int
    frequency: float
    training_frequency: float
    bias: float
    bias_low: float | None
    bias_high: float | None
    p: float | None
    significant: bool = Field(description="At a false discovery rate of 5% over the model's types.")
    mean_spell: float | None
    training_mean_spell: float | None
    spell_bias: float | None = Field(description="In days.")
    spell_bias_low: float | None
    spell_bias_high: float | None
    spell_p: float | None
    spell_significant: bool
    pattern_correlation: float | None = Field(description="Of its anomaly composite with the training one.")
    rmse: float | None = Field(description="Between those two, in the field's units.")


class TypeChange(OfType):
    first_frequency: float
    second_frequency: float
    change: float
    change_low: float | None
    change_high: float | None
    p: float | None
    significant: bool = Field(description="At a false discovery rate of 5% over the model's types.")
    spell_change: float | None = Field(description="In days.")
    spell_change_low: float | None
    spell_change_high: float | None
    spell_p: float | None
    spell_significant: bool


class TypeTransitions(OfType):
    """Tomorrow's type after this one, as shares."""

    shares: list[float | None]
    training_shares: list[float | None]


class TypeAgreement(BaseModel):
    """Across the labels, each of which counts once."""

    of: str = Field(description="`bias` or `change`, of frequency.")
    type: int
    name: str | None = None
    models: int
    mean: float
    minimum: float
    maximum: float
    positive: int
    negative: int
    significant_positive: int
    significant_negative: int
    agreement: float = Field(description="The share of the models that have the more common sign.")
    robust: bool = Field(description="Of two or more, 80% share a sign, and it is significant in over half.")


class Projection(BaseModel):
    findings: list[str] = Field([], description="What was found, in plain sentences.")
    notes: list[str]
    units: str
    own_reference: Period | None
    models: list[ModelSummary]
    table: list[TypeBias]
    change: list[TypeChange] = Field(description="Empty without `periods`.")
    transitions: list[TypeTransitions]
    agreement: list[TypeAgreement]
