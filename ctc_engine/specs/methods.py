"""The registry of methods. The spec named `x` is fitted by the module `ctc_engine.methods.x`."""

from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from ctc_engine.specs.base import Spec

MAX_TYPES = 400


def _even(k: int) -> int:
    if k % 2:
        raise ValueError(f"k must be even, as each component gives two types; use {k - 1} or {k + 1}")
    return k


def _rising(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError("a range is [low, high]; swap them")
    return bounds


Types = Annotated[int, Field(ge=2, le=MAX_TYPES, description="The number of types.")]
PairedTypes = Annotated[Types, AfterValidator(_even)]
Restarts = Annotated[int, Field(ge=1, le=1000, description="Runs from different starts. The best is kept.")]
Rate = Annotated[float, Field(gt=0, le=1)]
Radius = Annotated[float, Field(ge=0.01, le=100)]


class Method(Spec):
    name: str
    needs_maps: ClassVar[bool] = False
    """Whether the method works on whole maps, so that `pca` scores are no input for it."""
    needs_one_map: ClassVar[bool] = False
    """Whether it is undefined for several variables, or a sequence of days."""


class Rotated(Method):
    needs_maps = True

    k: PairedTypes
    rotation: Literal["varimax", "oblimin"] = "varimax"
    kaiser: bool = Field(True, description="Give each day's loadings unit length while rotating.")
    matrix: Literal["structure", "pattern"] = Field("structure", description="Which oblimin loadings count.")


class Lattice(Method):
    rows: int = Field(ge=1, le=MAX_TYPES)
    cols: int = Field(ge=1, le=MAX_TYPES)
    topology: Literal["rectangular", "hexagonal"] = "rectangular"
    epochs: int = Field(10, ge=1, le=200)
    learning_rate: Rate | Annotated[tuple[Rate, Rate], AfterValidator(_rising)] = Field(
        0.1, description="The first epoch's rate, or a range from which each run draws it."
    )
    radius: Radius | Annotated[tuple[Radius, Radius], AfterValidator(_rising)] = Field(
        1.5, description="The first epoch's radius in node spacings, or a range from which each run draws it."
    )
    restarts: Restarts = 10
    init: Literal["random", "pct_varimax", "pct_oblimin"] = "random"

    @property
    def nodes(self) -> int:
        return self.rows * self.cols

    @model_validator(mode="after")
    def _usable_lattice(self) -> Self:
        if not 2 <= self.nodes <= MAX_TYPES:
            raise ValueError(f"rows x cols must be from 2 to {MAX_TYPES}, not {self.nodes}")
        if self.init != "random" and self.nodes % 2:
            raise ValueError("a PCT start needs an even number of nodes")
        return self


class Pct(Rotated):
    """T-mode principal components, rotated. A day goes to its largest loading, split by sign."""

    name: Literal["pct"] = "pct"


class Ward(Method):
    """Ward's minimum-variance tree, cut at k types."""

    name: Literal["ward"] = "ward"
    k: Types


class Kmeans(Method):
    """k-means: the best of many runs. A start from Ward or PCT makes one run and needs no seed."""

    name: Literal["kmeans"] = "kmeans"
    k: Types
    restarts: Restarts = 100
    init: Literal["kmeans++", "random", "ward", "pct_varimax", "pct_oblimin"] = "kmeans++"

    @model_validator(mode="after")
    def _paired_start(self) -> Self:
        if self.init.startswith("pct"):
            _even(self.k)
        return self


class Som(Lattice):
    """An online self-organising map. Each node is a type."""

    name: Literal["som"] = "som"

    @property
    def k(self) -> int:
        return self.nodes


class PctKmeans(Rotated):
    """k-means on the days' signed rotated loadings."""

    name: Literal["pct_kmeans"] = "pct_kmeans"
    restarts: Restarts = 100


class SomKmeans(Lattice):
    """k-means on the nodes of a self-organising map, each weighted by its days."""

    name: Literal["som_kmeans"] = "som_kmeans"
    k: Types

    @model_validator(mode="after")
    def _enough_nodes(self) -> Self:
        if self.k > self.nodes:
            raise ValueError(f"k is {self.k}, but the lattice has only {self.nodes} nodes to group")
        return self


AnyMethod = Pct | Ward | Kmeans | Som | PctKmeans | SomKmeans
MethodSpec = Annotated[AnyMethod, Field(discriminator="name")]
METHODS: dict[str, type[Method]] = {spec.model_fields["name"].default: spec for spec in get_args(AnyMethod)}
