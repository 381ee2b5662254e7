"""What an evaluation is asked for, and what it gives. A figure that the days cannot define is null."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from ctc_engine.specs.base import Region, Spec
from ctc_engine.specs.trends import Transitions

SEASONS = "DJF", "MAM", "JJA", "SON"
SPELL_CLASSES = {"1": 1, "2-3": 2, "4-7": 4, "8-15": 8, "16+": 16}
"""Each class of spell, and its shortest length in days."""

LOWER_IS_BETTER = "wsd", "distance_ratio", "isolated_days"

Unranked = Literal["no_rival", "other_field", "too_few_years"]
Factor = Annotated[int, Field(ge=2, le=1000)]


class SurfaceSpec(Spec):
    """Where to read the weather that the types should separate."""

    region: Region | None = None
    by: Literal["mean", "point"] | None = Field(
        None, description="The mean over the region (a grid's default), or each point or station (a table's)."
    )


class StabilitySpec(Spec):
    """Refit on less data, and see whether the days keep their types."""

    coarsen: Factor | None = None
    every: Factor | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (self.coarsen or self.every):
            raise ValueError("give coarsen, every or both")
        return self


class Metrics(BaseModel):
    days: int
    ev: float | None = None
    edr: float | None = None
    pcr: float | None = None
    pseudo_f: float | None = None
    wsd: float | None = None
    silhouette: float | None = None
    distance_ratio: float | None = None


class Spread(BaseModel):
    mean: float
    sd: float
    values: list[float]


class Runs(BaseModel):
    """Over a method's restarts, each as it ended, and the best first."""

    ev: Spread
    edr: Spread
    pcr: Spread | None


class Spells(BaseModel):
    shares: dict[str, float] = Field(description="By class of length: 1, 2-3, 4-7, 8-15 and 16+ days.")
    mean: float = Field(description="The mean length in days.")


class Persistence(BaseModel):
    by_days: Spells = Field(description="Each day counts once, with the length of its spell.")
    by_spells: Spells = Field(description="Each spell counts once.")
    spells: int
    longest: int
    mean_by_type: list[float | None]
    transition_counts: list[list[int]] = Field(description="Today's type by tomorrow's.")
    transitions: list[list[float | None]] = Field(description="Each row as shares.")


class Seasonality(BaseModel):
    """Each list holds the types' shares of the days."""

    by_month: dict[int, list[float]]
    by_season: dict[str, list[float]]
    by_year: dict[int, list[float]]
    by_season_and_year: dict[str, dict[int, list[float]]] = Field(
        description="December counts with the next year's winter."
    )
    cramers_v: float | None
    incomplete: dict[str, list[int]] | None = Field(
        None,
        description="For each season, and `year`: the years that lack over a tenth of its days, or half a "
        "month's. Null in an evaluation by the first release.",
    )


class Box(BaseModel):
    """One type's values. The whiskers reach the last values within 1.5 interquartile ranges of the box."""

    type: int
    count: int
    mean: float
    minimum: float
    whisker_low: float
    q1: float
    median: float
    q3: float
    whisker_high: float
    maximum: float
    wet_frequency: float | None = Field(None, description="For rain: the share of days with 1 mm or more.")
    anomaly: float | None = Field(None, description="The mean departure from the annual cycle.")


class Series(BaseModel):
    """The variance and the test are of the anomalies from the series' own annual cycle."""

    name: str
    days: int
    explained_variance: float | None
    kruskal_h: float | None
    kruskal_p: float | None = Field(description="Among shuffles of whole years. Null under six years.")
    types: list[Box] = Field(description="Of the raw values.")
    raw_explained_variance: float | None = None
    anomalies: list[Box] | None = Field(
        None, description="Null in an evaluation by the first release, whose figures are all of raw values."
    )


class Separability(BaseModel):
    dataset: str
    quantity: str
    units: str
    extent: Region | None = Field(None, description="The box of the points that were read.")
    explained_variance: float | None = Field(description="The mean over the series.")
    series: list[Series]


class Refit(BaseModel):
    """A refit on less data against the original, its types matched one to one."""

    factor: int
    days: int = 0
    macro_recall: float | None = None
    confusion: list[list[float | None]] = Field(
        [], description="Original type by matched type, as row shares."
    )
    reason: str | None = Field(None, description="Why too little was left to refit.")
    reseeded: float | None = Field(
        None,
        description="The macro recall of a refit with only the seed changed, to read the other against. "
        "It is 1 for a method without random starts.",
    )


class Stability(BaseModel):
    coarsen: Refit | None = None
    every: Refit | None = None


class Result(BaseModel):
    classification: str
    label: str
    method: str
    k: int
    units: str
    metrics: Metrics
    seasons: dict[str, Metrics]
    runs: Runs | None
    persistence: Persistence | None = Field(description="Null if no two days are consecutive.")
    seasonality: Seasonality
    separability: list[Separability]
    stability: Stability | None
    against_chance: Transitions | None = Field(None, description="The test of `persistence.transitions`.")


class Comparison(BaseModel):
    """Two classifications on their common days. Rows are the first's types, and columns the second's."""

    first: str
    second: str
    days: int
    rand: float | None = None
    adjusted_rand: float | None = None
    nmi: float | None = None
    counts: list[list[int]] = []
    shares: list[list[float | None]] = Field([], description="Of each row's days.")
    pattern_correlation: list[list[float | None]] | None = Field(
        None, description="Between anomaly composites, where the grids are the same."
    )


class Place(BaseModel):
    """One classification on one criterion, among those with as many types."""

    rank: int | None = Field(
        description="One more than the number that are better beyond the noise of the years and the seeds."
    )
    classification: str
    value: float
    k: int | None = Field(
        None, description="Null in an evaluation by the first release, whose ranks heed neither k nor noise."
    )
    behind: float | None = Field(None, description="How far the value lies from the best that is ranked.")
    margin: float | None = Field(None, description="Half the width of the 95% interval of `behind`.")
    tied_with: list[str] = Field([], description="Those from which it differs by no more than the noise.")
    unranked: Unranked | None = Field(
        None,
        description="Why it has no rank: no other has its k, it is of another prepared field than they are, "
        "or there are under six years.",
    )


class Baseline(BaseModel):
    """One criterion, over the draws."""

    mean: float
    low: float
    high: float
    not_beaten_by: list[str] = Field(description="The classifications that are no better than the best draw.")


class Chance(BaseModel):
    """What is scored when k days are drawn at random as centres, and every day goes to the nearest."""

    k: int
    draws: int
    classifications: list[str] = Field(description="Those with as many types, on the same prepared days.")
    criteria: dict[str, Baseline] = Field(description="As in `rankings`, but for stability.")


class SizeEvidence(BaseModel):
    k: int
    classification: str
    ev: float | None
    silhouette: float | None
    pseudo_f: float | None
    classifiability: float = Field(description="How alike the types of single k-means runs are, up to 1.")
    red_noise_90: float = Field(description="The classifiability that 90% of red-noise records stay below.")
    gap: float = Field(description="The log of k-means' within-type variance in red noise, less the data's.")
    gap_sd: float = Field(description="The spread of that log between red-noise records.")
    dip: float | None = Field(
        None,
        description="How much rarer days are between the two least parted types than at their centres, "
        "in standard errors. It is negative where they are one cloud, cut in two.",
    )


class ChoiceOfK(BaseModel):
    """For one method of a study, over its range of k."""

    label: str
    recommended: int | None = Field(description="Null if no k stands out.")
    reason: str
    elbow: int = Field(description="Where the rise of EV bends most. Every curve has one, even noise's.")
    best_silhouette: int
    best_pseudo_f: int
    sizes: list[SizeEvidence]

    @property
    def peaks(self) -> str:
        return (
            f"The elbow is at {self.elbow}, the best silhouette at {self.best_silhouette} "
            f"and the best pseudo-F at {self.best_pseudo_f}. Noise has these too, so they decide nothing."
        )


class Conclusions(BaseModel):
    """An evaluation in plain sentences. Their wording may change; `rankings` has the figures."""

    data: list[str]
    preprocessing: list[str]
    findings: list[str]
    left_out: list[str] = Field(description="What could not be measured or ranked, and why.")
    terms: list[str] = Field(description="What the criteria and the ranks mean.")
    winners: dict[str, str] = Field(description="The classifications to look at first, each with the reason.")

    @property
    def sections(self) -> dict[str, list[str]]:
        """Those that have something to say, by heading."""
        every = {
            "Data": self.data,
            "Preprocessing": self.preprocessing,
            "Findings": self.findings,
            "Left out": self.left_out,
            "Terms": self.terms,
        }
        return {heading: lines for heading, lines in every.items() if lines}

    def __str__(self) -> str:
        blocks = ([heading, *(f"- {line}" for line in lines)] for heading, lines in self.sections.items())
        return "\n\n".join("\n".join(block) for block in blocks)

    __repr__ = __str__


class Evaluation(BaseModel):
    results: list[Result]
    comparisons: list[Comparison]
    rankings: dict[str, list[Place]] = Field(
        description="For each criterion, by rising k, and the best first within each k."
    )
    choice_of_k: list[ChoiceOfK] = []
    conclusions: Conclusions | None = Field(None, description="Null in an evaluation by the first release.")
    chance: list[Chance] = Field([], description="By rising k. Empty in an evaluation by the first release.")

    @property
    def labels(self) -> dict[str, str]:
        return {result.classification: result.label for result in self.results}

    def comparison(self, *pair: str) -> Comparison | None:
        """Of these two, in either order."""
        return next((one for one in self.comparisons if {one.first, one.second} == set(pair)), None)
