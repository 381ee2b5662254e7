"""The classifications in order of merit on each criterion, as far as the noise allows an order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ctc_engine.classification.classification import Classification
from ctc_engine.evaluation.noise.folds import Noise, enough, margin
from ctc_engine.specs.evaluation import LOWER_IS_BETTER, Metrics, Place, Result, Unranked

_ROUNDING = 1e-6


class Entrant(NamedTuple):
    result: Result
    classification: Classification
    noise: Mapping[str, Noise]
    """By criterion. Empty if it has no rival, or too few years."""


def rankings(entrants: list[Entrant]) -> dict[str, list[Place]]:
    """By rising k, and the best first within each. A classification without a value has no place."""
    contests: dict[str, dict[int, list[tuple[Entrant, Place]]]] = defaultdict(lambda: defaultdict(list))
    for one in entrants:
        for criterion, value in criteria(one.result):
            if value is not None:
                place = Place(
                    rank=None, classification=one.result.classification, value=value, k=one.result.k
                )
                contests[criterion][one.result.k].append((one, place))
    return {
        criterion: [place for k in sorted(by_k) for place in _contest(criterion, by_k[k])]
        for criterion, by_k in contests.items()
    }


def _contest(criterion: str, entries: list[tuple[Entrant, Place]]) -> list[Place]:
    rivals = entries
    _exclude(entries, entries, "no_rival")
    if criterion in Metrics.model_fields:
        alike = ([b for b in rivals if same_field(a.classification, b[0].classification)] for a, _ in rivals)
        rivals = _exclude(entries, max(alike, key=len), "other_field")
    long = [(one, place) for one, place in rivals if one.noise and enough(one.noise[criterion].years)]
    rivals = _exclude(entries, long, "too_few_years")

    sign = 1 if criterion in LOWER_IS_BETTER else -1
    _rank([(place, one.noise[criterion]) for one, place in sorted(rivals, key=lambda e: sign * e[1].value)])
    return sorted((place for _, place in entries), key=lambda p: (p.rank or np.inf, sign * p.value))


def _exclude(
    entries: list[tuple[Entrant, Place]], kept: list[tuple[Entrant, Place]], reason: Unranked
) -> list[tuple[Entrant, Place]]:
    """Give the others this reason, unless they have one. It takes two to be ranked."""
    kept = kept if len(kept) > 1 else []
    for _, place in entries:
        if all(place is not other for _, other in kept):
            place.unranked = place.unranked or reason
    return kept


def _rank(best_first: list[tuple[Place, Noise]]) -> None:
    """A rank is one more than the number that are better beyond the noise."""
    for place, _ in best_first:
        place.rank, place.behind = 1, abs(place.value - best_first[0][0].value)
    for (better, its_noise), (worse, noise) in combinations(best_first, 2):
        half = margin(its_noise, noise)
        if better is best_first[0][0]:
            worse.margin = half
        if abs(better.value - worse.value) > half + _ROUNDING * abs(better.value):
            worse.rank = (worse.rank or 1) + 1
        else:
            better.tied_with.append(worse.classification)
            worse.tied_with.append(better.classification)


def same_field(first: Classification, second: Classification) -> bool:
    """Whether both were fitted to the same data, prepared alike. A method may have left out a few days."""
    settings = [
        (
            one.model.spec.preprocessing.model_dump(exclude={"pca", "anomaly"}),
            [(part.quantity, part.anomaly, part.grid.shape) for part in one.model.preparation.variables],
        )
        for one in (first, second)
    ]
    pairs = zip(first.model.preparation.variables, second.model.preparation.variables, strict=False)
    return settings[0] == settings[1] and all(a.has_months_of(b) for a, b in pairs)


def criteria(result: Result) -> Iterator[tuple[str, float | None]]:
    yield from result.metrics.model_dump(exclude={"days"}).items()
    if result.persistence:
        yield "isolated_days", result.persistence.by_days.shares["1"]
        yield "mean_duration", result.persistence.by_days.mean
    yield "seasonality", result.seasonality.cramers_v
    for number, surface in enumerate(result.separability, 1):
        yield f"separability_{number}", surface.explained_variance
    for along, refit in result.stability or ():
        yield f"stability_{along}", refit and refit.macro_recall
