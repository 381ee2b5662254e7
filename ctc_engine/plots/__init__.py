"""Figures of classifications and evaluations, by the names in `text.figures`.

Each subject has a subpackage, and all are made of the same `elements`.
"""

from collections.abc import Callable

import xarray as xr
from matplotlib.figure import Figure

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.classification import Classification
from ctc_engine.plots.elements.sheet import render
from ctc_engine.plots.elements.style import lettering, styled, unavailable
from ctc_engine.plots.evaluations import boxplots, comparison, metrics, red_noise, region
from ctc_engine.plots.forecasts import plume, probabilities
from ctc_engine.plots.types import composites, eofs, indices, occurrence, scores, spells, transitions
from ctc_engine.specs.base import Period
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.specs.forecast import ForecastRun

__all__ = ["classification_figure", "draw", "evaluation_figure", "render", "styled"]

_TAKEN_BY = {
    "type": ["composites"],
    "of": ["composites"],
    "days": ["indices", "plume"],
    "period": ["indices"],
    "run": ["probabilities", "plume"],
}


def classification_figure(
    name: str,
    classification: Classification,
    *,
    type: int | None = None,
    maps: xr.Dataset | None = None,
    days: Catalogue | None = None,
    period: Period | None = None,
    run: ForecastRun | None = None,
    system: str = "",
) -> Figure:
    """`type` picks one map of the composites. `days` are analyses, to show in place of the training days."""
    for option, given in {"type": type, "of": maps, "days": days, "period": period, "run": run}.items():
        if given is not None and name not in _TAKEN_BY[option]:
            takers = " and ".join(f"`{one}`" for one in _TAKEN_BY[option])
            raise unavailable(f"`{option}` is only for {takers}. Leave it out for `{name}`.")

    def forecast() -> ForecastRun:
        if run is None:
            raise unavailable(f"`{name}` shows a forecast. Give a run.")
        return run

    analyses = days or classification.catalogue
    figures: dict[str, Callable[[], Figure]] = {
        "composites": lambda: composites.composites(classification, type, maps),
        "frequency": lambda: occurrence.frequency(classification),
        "seasonality": lambda: occurrence.seasonality(classification),
        "calendar": lambda: occurrence.calendar(classification),
        "spells": lambda: spells.of_types(classification),
        "transitions": lambda: transitions.of_types(classification),
        "score_correlations": lambda: scores.correlations([("", classification)]),
        "eofs": lambda: eofs.maps(classification),
        "scree": lambda: eofs.scree(classification),
        "indices": lambda: indices.indices(classification, analyses, period or Period()),
        "probabilities": lambda: probabilities.probabilities(classification, forecast(), system),
        "plume": lambda: plume.plume(classification, forecast(), analyses, system),
    }
    return draw(name, figures)


def evaluation_figure(
    name: str,
    evaluation: Evaluation,
    classifications: dict[str, Classification],
    *,
    pair: tuple[str, str] | None = None,
) -> Figure:
    """`classifications` go by the evaluation's keys. `pair` gives the rows and columns of `agreement`."""
    results = evaluation.results
    labelled = [(result.label, classifications[result.classification]) for result in results]
    figures: dict[str, Callable[[], Figure]] = {
        "region": lambda: region.region(results, classifications),
        "edr_pcr": lambda: metrics.edr_pcr(results, classifications, evaluation.chance),
        "metrics_by_k": lambda: metrics.by_k(results, classifications, evaluation.chance),
        "choice_of_k": lambda: red_noise.choice_of_k(evaluation.choice_of_k),
        "score_correlations": lambda: scores.correlations(labelled),
        "spells": lambda: spells.of_results(results),
        "seasonality": lambda: occurrence.seasonalities(results),
        "boxplots": lambda: boxplots.boxplots(results),
        "stability_coarsen": lambda: comparison.stability(results, "coarsen"),
        "stability_every": lambda: comparison.stability(results, "every"),
        "agreement": lambda: comparison.agreement(evaluation, classifications, pair),
        "similarity": lambda: comparison.similarity(evaluation),
    }
    return draw(name, figures)


def draw(name: str, figures: dict[str, Callable[[], Figure]]) -> Figure:
    if name not in figures:
        raise unavailable(f"No figure is called `{name}`. Choose from {', '.join(figures)}.")
    with lettering():
        return figures[name]()
