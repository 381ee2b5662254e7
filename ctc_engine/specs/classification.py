"""What to classify and how, and the description of the result."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import permutations
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from ctc_engine.errors import InputError
from ctc_engine.specs.base import PRINTABLE, Date, Period, Region, Spec
from ctc_engine.specs.methods import MethodSpec
from ctc_engine.specs.recipes import RecipeName, completed

MAX_VARIABLES = 8
LONGEST_TYPE_NAME = 80

Anomaly = Literal["mean", "seasonal", "none"]
Month = Annotated[int, Field(ge=1, le=12)]
Step = Annotated[int, Field(ge=1, le=1000)]
Pca = Annotated[int, Field(ge=1, le=10_000)] | Annotated[float, Field(gt=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
FilterPeriod = Annotated[int, Field(ge=3, le=180)]
Normalise = Literal["none", "seasonal", "point", "map"]
NO_REGIME = "No regime"


class Reach(NamedTuple):
    """How many days before and after a day bear on it."""

    back: int = 0
    ahead: int = 0

    def widened(self, days: int) -> "Reach":
        return Reach(self.back + days, self.ahead + days)


class Selection(Spec):
    region: Region | None = None
    period: Period | None = None
    months: list[Month] | None = Field(None, min_length=1, max_length=12)
    coarsen: Step = Field(1, description="Take means of n x n points.")
    every: Step = Field(1, description="Take every nth day.")
    dates: list[Date] | None = Field(
        None,
        min_length=1,
        max_length=50_000,
        description="Classify only these days, such as floods. The climatology is still of all days.",
    )

    @field_validator("dates", mode="before")
    @classmethod
    def _as_text(cls, given: Any) -> Any:
        """Python's dates and times, and arrays of them, print their day first."""
        if isinstance(given, str | dict) or not isinstance(given, Iterable):
            return given
        return [one if isinstance(one, str) else str(one)[:10] for one in given]

    def takes_month(self, month: int) -> bool:
        return not self.months or month in self.months

    def skips(self, days_since_first: Any) -> Any:
        """Whether `every` passes over a day, or each of an array of days."""
        return days_since_first % self.every != 0


class Preprocessing(Spec):
    anomaly: Literal["auto", Anomaly] = Field(
        "auto",
        description="Remove each point's mean, its smooth annual cycle, or nothing. "
        "`auto` is `mean` for sea level pressure, and `seasonal` for any other variable.",
    )
    reference: Period | None = Field(None, description="The climatology's period, if not the selection's.")
    area_weight: bool = Field(True, description="Count each point by the cosine of its latitude.")
    sequence: int = Field(1, ge=1, le=15, description="Classify each day together with the n - 1 before it.")
    variable_weights: list[Annotated[float, Field(ge=1e-6, le=1e6)]] | None = Field(
        None,
        min_length=1,
        max_length=MAX_VARIABLES,
        description="Each variable's share of the variance, the main one first. Equal if unset.",
    )
    pca: Pca | None = Field(
        None, description="Give the method only the leading components: a count, or a share of variance."
    )
    detrend: Literal["none", "area_mean", "point"] = Field(
        "none", description="Remove a line in time, fitted to the area's mean anomaly or at each point."
    )
    low_pass: FilterPeriod | None = Field(
        None, description="Keep what varies more slowly than this period in days, by a Lanczos filter."
    )
    high_pass: FilterPeriod | None = Field(
        None, description="Keep what varies faster than this period in days."
    )
    normalise: Normalise = Field(
        "none",
        description="Give every time of year, every point or every day's map the same standard deviation.",
    )

    @model_validator(mode="after")
    def _usable_filter(self) -> Self:
        if self.low_pass and self.high_pass and self.low_pass >= self.high_pass:
            raise ValueError(
                "a band keeps the periods from low_pass up to high_pass, so low_pass is the less"
            )
        if self.anomaly == "none" and (
            self.low_pass or self.high_pass or self.normalise in ("seasonal", "point")
        ):
            raise ValueError(
                "filters, and normalising by season or point, work on anomalies; leave out anomaly: none"
            )
        return self

    @property
    def reach(self) -> Reach:
        return Reach(back=self.sequence - 1).widened(max(self.low_pass or 0, self.high_pass or 0))


class Regimes(Spec):
    """Give each day an index for each type. With a threshold, the indices' life cycles decide its type."""

    threshold: float | None = Field(
        1, gt=0, le=10, description="In standard deviations. With null, days keep the method's types."
    )
    min_days: int = Field(5, ge=1, le=60, description="How long an index must stay above the threshold.")


class ClassificationSpec(Spec):
    # A preset brings a method, so a request need not.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema["required"].remove("method"))

    selection: Selection = Selection()
    preprocessing: Preprocessing = Preprocessing()
    method: MethodSpec
    seed: Seed = 0
    regimes: Regimes | None = None
    preset: RecipeName | None = Field(None, description="It sets what you do not, the method included.")

    @model_validator(mode="before")
    @classmethod
    def _preset_defaults(cls, given: Any) -> Any:
        return completed(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _pca_suits_method(self) -> Self:
        if self.preprocessing.pca and self.method.needs_maps:
            raise ValueError(f"{self.method.name} works on whole maps; leave out preprocessing.pca")
        return self

    @property
    def life_cycles(self) -> Regimes | None:
        """`regimes`, if they decide the types. The last type is then "No regime"."""
        return self.regimes if self.regimes and self.regimes.threshold else None

    @property
    def margin(self) -> int:
        """How many prepared days on either side may decide whether a day is in a life cycle."""
        return self.life_cycles.min_days - 1 if self.life_cycles else 0

    @property
    def reach(self) -> Reach:
        return self.preprocessing.reach.widened(self.margin)


class Match(BaseModel):
    type: int
    was: int | None = Field(description="Its partner in the matched classification. Null if it is new.")
    correlation: float | None = Field(description="Of its composite anomaly with that of its best partner.")


class Eof(BaseModel):
    share: float = Field(description="Of the prepared field's variance.")
    error: float = Field(description="The share's sampling error, by North's rule and the effective days.")
    sd: float = Field(description="The standard deviation of its component.")


class Summary(BaseModel):
    days: int
    points: int
    k: int
    ev: float = Field(description="The share of the prepared field's variance that lies between types.")
    calendar: str
    units: str
    anomaly: list[Anomaly] | None = Field(
        None, description="What was removed from each variable, the main one first. If null, see the spec."
    )
    diagnostics: dict[str, float] = Field(description="Figures particular to the method.")
    notes: list[str]
    match: list[Match] | None = Field(None, description="How each type was paired, if `match` was given.")
    eofs: list[Eof] | None = Field(None, description="The first 50 of those that `pca` or `gmm` kept.")
    merge: list[list[int]] | None = Field(
        None, description="Of a merge: for each type, those of its parent that it is made of."
    )


class TypeInfo(BaseModel):
    type: int
    name: str
    days: int
    frequency: float
    character: str | None = Field(
        description="What the composite shows, or a Lamb name says. Null for a type without days."
    )

    @property
    def title(self) -> str:
        """Its number, and its name if it has one of its own."""
        number = f"Type {self.type}"
        return number if self.name == number else f"{number}: {self.name}"


def is_type_name(name: str) -> bool:
    return len(name) <= LONGEST_TYPE_NAME and bool(re.fullmatch(PRINTABLE, name))


def require_distinct(types: Sequence[TypeInfo], renamed: Collection[int]) -> None:
    """Refuse a new name that another type has, in any case of its letters."""
    for one, other in permutations(types, 2):
        if one.type in renamed and one.name.casefold() == other.name.casefold():
            raise InputError(
                "name_taken", f"Type {other.type} is called {other.name!r} too. Give each a name of its own."
            )
