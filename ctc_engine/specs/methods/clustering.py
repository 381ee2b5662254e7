"""The methods that group days by their distances."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ctc_engine.specs.methods.base import MAX_TYPES, Method, Restarts, Types, even


def _rising(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] > bounds[1]:
        raise ValueError("a range is [low, high]; swap them")
    return bounds


Rate = Annotated[float, Field(gt=0, le=1)]
Radius = Annotated[float, Field(ge=0.01, le=100)]


class Ward(Method):
    """Ward's minimum-variance tree, cut at k types."""

    has_rule = False

    name: Literal["ward"] = "ward"
    k: Types


class Linkage(Method):
    has_rule = thins_days = False
    table_days, pair_bytes = 32_000, 9  # Half a table in float64, and SciPy's copy and check of it.

    k: Types


class AverageLinkage(Linkage):
    """A tree by the mean distance between days. It tends to give one huge type, and sets rare days apart."""

    name: Literal["average_linkage"] = "average_linkage"


class CompleteLinkage(Linkage):
    """A tree by the greatest distance between days, which keeps every type compact."""

    name: Literal["complete_linkage"] = "complete_linkage"


class Kmeans(Method):
    """k-means: the best of many runs. A start from Ward or PCT makes one run and needs no seed."""

    name: Literal["kmeans"] = "kmeans"
    k: Types
    restarts: Restarts = 100
    init: Literal["kmeans++", "random", "ward", "pct_varimax", "pct_oblimin"] = Field(
        "kmeans++", description="Where a run's centres start."
    )

    @model_validator(mode="after")
    def _paired_start(self) -> Self:
        if self.init.startswith("pct"):
            even(self.k)
        return self


class Sandra(Method):
    """k-means by simulated annealing."""

    name: Literal["sandra"] = "sandra"
    k: Types
    restarts: Restarts = 8
    sweeps: int = Field(300, ge=1, le=10_000, description="Passes over the days while the run cools.")


class Kmedoids(Method):
    """Each type is a real day, chosen so that the sum of distances is least."""

    table_days = 12_000

    name: Literal["kmedoids"] = "kmedoids"
    k: Types
    restarts: Restarts = 2


class Gmm(Method):
    """A Gaussian mixture on the leading EOFs: ten, unless `pca` says. Each day carries its memberships."""

    name: Literal["gmm"] = "gmm"
    k: Types
    covariance: Literal["full", "tied", "diag", "spherical"] = Field(
        "full", description="Each type's own matrix, one for all, only its diagonal, or one variance."
    )
    restarts: Restarts = 10


class Lattice(Method):
    rows: int = Field(ge=1, le=MAX_TYPES, description="The rows of the lattice of nodes.")
    cols: int = Field(ge=1, le=MAX_TYPES, description="The columns of the lattice of nodes.")
    topology: Literal["rectangular", "hexagonal"] = Field(
        "rectangular", description="How the nodes are laid out."
    )
    epochs: int = Field(10, ge=1, le=200, description="Passes over the days.")
    learning_rate: Rate | Annotated[tuple[Rate, Rate], AfterValidator(_rising)] = Field(
        0.1, description="The first epoch's rate, or a range from which each run draws it."
    )
    radius: Radius | Annotated[tuple[Radius, Radius], AfterValidator(_rising)] = Field(
        1.5, description="The first epoch's radius in node spacings, or a range from which each run draws it."
    )
    restarts: Restarts = 10
    init: Literal["random", "pct_varimax", "pct_oblimin"] = Field(
        "random", description="Where the nodes start."
    )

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


class Som(Lattice):
    """An online self-organising map. Each node is a type."""

    name: Literal["som"] = "som"

    @property
    def k(self) -> int:
        return self.nodes


class SomKmeans(Lattice):
    """k-means on the nodes of a self-organising map, each weighted by its days."""

    name: Literal["som_kmeans"] = "som_kmeans"
    k: Types

    @model_validator(mode="after")
    def _enough_nodes(self) -> Self:
        if self.k > self.nodes:
            raise ValueError(f"k is {self.k}, but the lattice has only {self.nodes} nodes to group")
        return self
