"""The classifications in order of merit, on each criterion."""

from collections import defaultdict
from collections.abc import Iterator

from ctc_engine.specs.evaluation import Place, Result

LOWER_IS_BETTER = "wsd", "distance_ratio", "isolated_days"


def rankings(results: list[Result]) -> dict[str, list[Place]]:
    """Equal values share a rank. A classification without a value has no place."""
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for result in results:
        for criterion, value in _criteria(result):
            if value is not None:
                values[criterion][result.classification] = value
    ranked = {}
    for criterion, found in values.items():
        order = sorted(found.items(), key=lambda pair: pair[1], reverse=criterion not in LOWER_IS_BETTER)
        figures = [value for _, value in order]
        ranked[criterion] = [
            Place(rank=figures.index(v) + 1, classification=key, value=v) for key, v in order
        ]
    return ranked


def _criteria(result: Result) -> Iterator[tuple[str, float | None]]:
    yield from result.metrics.model_dump(exclude={"days"}).items()
    if result.persistence:
        yield "isolated_days", result.persistence.by_days.shares["1"]
        yield "mean_duration", result.persistence.by_days.mean
    yield "seasonality", result.seasonality.cramers_v
    for number, surface in enumerate(result.separability, 1):
        yield f"separability_{number}", surface.explained_variance
    for along, refit in result.stability or ():
        yield f"stability_{along}", refit and refit.macro_recall
