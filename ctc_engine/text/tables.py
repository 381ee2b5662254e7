"""An evaluation as flat tables, for CSV files and reports."""

from collections.abc import Callable, Iterator
from typing import Any

from ctc_engine.specs.evaluation import Evaluation, Result

Row = dict[str, Any]


def _metrics(result: Result) -> Iterator[Row]:
    for season, metrics in {"year": result.metrics, **result.seasons}.items():
        yield {"k": result.k, "season": season, **dict(metrics)}


def _runs(result: Result) -> Iterator[Row]:
    spreads = {name: spread for name, spread in result.runs or () if spread}
    for run, values in enumerate(zip(*(spread.values for spread in spreads.values()), strict=True), 1):
        yield {"run": run, "ev": None, "edr": None, "pcr": None} | dict(zip(spreads, values, strict=True))


def _persistence(result: Result) -> Iterator[Row]:
    if found := result.persistence:
        for counted, spells in {"by_days": found.by_days, "by_spells": found.by_spells}.items():
            yield {"counted": counted, **spells.shares, "mean": spells.mean}


def _transitions(result: Result) -> Iterator[Row]:
    if found := result.persistence:
        test = {name: getattr(result.against_chance, name, None) for name in ("expected", "p", "significant")}
        yield from _cells("from", "to", days=found.transition_counts, share=found.transitions, **test)


def _frequency(result: Result) -> Iterator[Row]:
    found = result.seasonality
    periods: dict[str, dict[Any, list[float]]] = {"month": found.by_month, "season": found.by_season}
    for by, groups in (periods | {"year": found.by_year} | found.by_season_and_year).items():
        for period, shares in groups.items():
            lacking = (found.incomplete or {}).get(by)
            complete = None if lacking is None else period not in lacking
            for number, share in enumerate(shares, 1):
                yield {"by": by, "period": period, "type": number, "frequency": share, "complete": complete}


def _separability(result: Result) -> Iterator[Row]:
    for surface in result.separability:
        for series in surface.series:
            place = {"dataset": surface.dataset, "units": surface.units, "series": series.name}
            tests = series.model_dump(include={"explained_variance", "kruskal_h", "kruskal_p"})
            for box in series.types:
                beside = {"anomaly": box.anomaly, "raw_explained_variance": series.raw_explained_variance}
                yield place | box.model_dump(exclude={"anomaly"}) | tests | beside


def _stability(result: Result) -> Iterator[Row]:
    for along, refit in result.stability or ():
        if refit:
            for cell in _cells("type", "matched_type", share=refit.confusion):
                whole = {"along": along, "factor": refit.factor, "macro_recall": refit.macro_recall}
                yield whole | cell | {"reseeded": refit.reseeded}


def _comparisons(evaluation: Evaluation) -> Iterator[Row]:
    for found in evaluation.comparisons:
        yield found.model_dump(exclude={"counts", "shares", "pattern_correlation"})


def _agreement(evaluation: Evaluation) -> Iterator[Row]:
    for found in evaluation.comparisons:
        matrices = {"days": found.counts, "share": found.shares, "correlation": found.pattern_correlation}
        for cell in _cells("first_type", "second_type", **matrices):
            yield {"first": found.first, "second": found.second} | cell


def _rankings(evaluation: Evaluation) -> Iterator[Row]:
    labels = evaluation.labels
    for criterion, places in evaluation.rankings.items():
        for place in places:
            first = place.model_dump(include={"rank", "classification", "value"})
            rest = place.model_dump(exclude={*first, "tied_with"})
            yield {"criterion": criterion, **first, "label": labels[place.classification], **rest}


def _choice_of_k(evaluation: Evaluation) -> Iterator[Row]:
    for choice in evaluation.choice_of_k:
        for size in choice.sizes:
            marks = {"elbow": size.k == choice.elbow, "recommended": size.k == choice.recommended}
            yield {"label": choice.label, **size.model_dump(exclude={"dip"}), **marks, "dip": size.dip}


def _chance(evaluation: Evaluation) -> Iterator[Row]:
    labels = evaluation.labels
    for chance in evaluation.chance:
        for criterion, baseline in chance.criteria.items():
            drawn = {f"chance_{name}": getattr(baseline, name) for name in ("mean", "low", "high")}
            for place in evaluation.rankings.get(criterion, ()):
                if (key := place.classification) in chance.classifications:
                    own = {"classification": key, "label": labels[key], "k": chance.k, "value": place.value}
                    yield {"criterion": criterion, **own, **drawn, "beats": key not in baseline.not_beaten_by}


def _cells(down: str, across: str, **matrices: Any) -> Iterator[Row]:
    for i, row in enumerate(next(iter(matrices.values()))):
        for j in range(len(row)):
            yield {down: i + 1, across: j + 1} | {name: m and m[i][j] for name, m in matrices.items()}


def _of_each(rows: Callable[[Result], Iterator[Row]]) -> Callable[[Evaluation], Iterator[Row]]:
    return lambda evaluation: (
        {"classification": result.classification, "label": result.label} | row
        for result in evaluation.results
        for row in rows(result)
    )


TABLES: dict[str, Callable[[Evaluation], Iterator[Row]]] = {
    "metrics": _of_each(_metrics),
    "runs": _of_each(_runs),
    "persistence": _of_each(_persistence),
    "transitions": _of_each(_transitions),
    "frequency": _of_each(_frequency),
    "separability": _of_each(_separability),
    "stability": _of_each(_stability),
    "comparisons": _comparisons,
    "agreement": _agreement,
    "rankings": _rankings,
    "choice_of_k": _choice_of_k,
    "chance": _chance,
}
"""Each table's rows. All the rows of one table have the same keys."""
