"""Each method's parameters. `ctc_engine.methods.table` gives each its algorithm."""

from typing import Annotated, ClassVar, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, Field, model_validator

from ctc_engine.errors import InputError
from ctc_engine.specs.base import Spec
from ctc_engine.specs.table import LayoutSpec

MAX_TYPES = 400
File = TypeVar("File")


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
    table_days: ClassVar[int] = 0
    """The most days for which it holds a table of all distances."""
    has_rule: ClassVar[bool] = True
    """Whether new days are typed as the training days were. Otherwise the nearest centroid stands in."""
    is_fixed: ClassVar[bool] = False
    """Whether its types are given beforehand, so that it needs no record to learn them from."""
    file: ClassVar[str | None] = None
    """What a request calls the file that its types come from, if they do."""

    def file_among(self, **given: File | None) -> File | None:
        """Its own, of the files that a request may name. Another method's is refused."""
        for name, method in METHODS.items():
            if method.file and (given[method.file] is not None) != (method.file == self.file):
                raise InputError(
                    "not_fitted_here" if method.file == self.file else f"not_{name}",
                    f"`{method.file}` and the method `{name}` go together.",
                )
        return given.get(self.file or "")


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

    has_rule = False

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


class Centre(Spec):
    lat: float = Field(ge=-80, le=80)
    lon: float = Field(ge=-360, le=360)

    @model_validator(mode="after")
    def _geostrophic(self) -> Self:
        if abs(self.lat) < 15:
            raise ValueError(
                "the geostrophic flow is undefined near the equator; lat must be 15 or more from it"
            )
        return self


class Jenkinson(Method):
    """Jenkinson and Collison's objective Lamb types, from sea-level pressure round a centre."""

    needs_maps = needs_one_map = is_fixed = True

    name: Literal["jenkinson"] = "jenkinson"
    centre: Centre
    k: Literal[27, 11] = Field(27, description="With 11, the hybrids join their directions.")


class Gwt(Method):
    """Grosswettertypes: the direction and curvature of the flow, from correlations with three templates."""

    needs_maps = needs_one_map = is_fixed = True

    name: Literal["gwt"] = "gwt"
    k: Literal[8, 10, 18, 26]


class Lund(Method):
    """Key days, by the pattern correlation of whole maps."""

    needs_maps = True

    name: Literal["lund"] = "lund"
    k: Types
    threshold: float = Field(0.7, gt=0, lt=1, description="The correlation at which two days are alike.")


class Kirchhofer(Method):
    """Key days, by the least correlation over all rows and columns of the grid."""

    needs_maps = needs_one_map = True

    name: Literal["kirchhofer"] = "kirchhofer"
    k: Types
    threshold: float = Field(0.4, gt=0, lt=1, description="The correlation at which two days are alike.")


class Pxe(Method):
    """S-mode principal components, rotated. Days of extreme score seed the types."""

    needs_maps = True

    name: Literal["pxe"] = "pxe"
    k: PairedTypes


class Imported(Method, LayoutSpec):
    """An outside catalogue, as CSV or `.cla`, on the days that it shares with the dataset."""

    file = "catalogue"
    has_rule = False
    k: ClassVar[int] = 2
    """At least. The file decides."""

    name: Literal["imported"] = "imported"
    column: str | None = Field(None, description="The column of the types, where the file leaves a doubt.")
    missing: list[str] = Field([], description="Labels that mean no type, beside blanks and -999.")


class Patterns(Method):
    """Given anomaly maps, such as published regimes, are the types. A day takes the one most like it."""

    needs_maps = needs_one_map = is_fixed = True
    file = "patterns"
    k: ClassVar[int] = 2
    """At least. The file decides."""

    name: Literal["patterns"] = "patterns"
    by: Literal["distance", "correlation"] = Field(
        "distance", description="Take the nearest map, or the best correlated, whatever its strength."
    )
    variable: str | None = Field(None, description="The maps' name in their file, if it holds several.")
    units: str | None = Field(None, description="The units of the maps, in place of the file's own.")


AnyMethod = (
    Pct
    | Ward
    | Kmeans
    | Som
    | PctKmeans
    | SomKmeans
    | Sandra
    | Kmedoids
    | Jenkinson
    | Gwt
    | Lund
    | Kirchhofer
    | Pxe
    | Imported
    | Patterns
    | Gmm
)
MethodSpec = Annotated[AnyMethod, Field(discriminator="name")]
METHODS: dict[str, type[Method]] = {spec.model_fields["name"].default: spec for spec in get_args(AnyMethod)}
