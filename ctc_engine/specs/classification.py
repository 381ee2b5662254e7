"""What to classify and how, and the description of the result."""

from collections.abc import Collection, Sequence
from itertools import permutations
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ctc_engine.errors import InputError
from ctc_engine.specs.base import Period, Region, Spec
from ctc_engine.specs.methods import MethodSpec

MAX_VARIABLES = 8

Anomaly = Literal["mean", "seasonal", "none"]
Month = Annotated[int, Field(ge=1, le=12)]
Step = Annotated[int, Field(ge=1, le=1000)]
Pca = Annotated[int, Field(ge=1, le=10_000)] | Annotated[float, Field(gt=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Selection(Spec):
    region: Region | None = None
    period: Period | None = None
    months: list[Month] | None = Field(None, min_length=1, max_length=12)
    coarsen: Step = Field(1, description="Take means of n x n points.")
    every: Step = Field(1, description="Take every nth day.")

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


class ClassificationSpec(Spec):
    selection: Selection = Selection()
    preprocessing: Preprocessing = Preprocessing()
    method: MethodSpec
    seed: Seed = 0

    @model_validator(mode="after")
    def _pca_suits_method(self) -> Self:
        if self.preprocessing.pca and self.method.needs_maps:
            raise ValueError(f"{self.method.name} works on whole maps; leave out preprocessing.pca")
        return self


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


def require_distinct(types: Sequence[TypeInfo], renamed: Collection[int]) -> None:
    """Refuse a new name that another type has, in any case of its letters."""
    for one, other in permutations(types, 2):
        if one.type in renamed and one.name.casefold() == other.name.casefold():
            raise InputError(
                "name_taken", f"Type {other.type} is called {other.name!r} too. Give each a name of its own."
            )
