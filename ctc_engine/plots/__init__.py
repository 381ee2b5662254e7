"""Figures of classifications and evaluations, by the names in `text.figures`.

Each subject has a subpackage, and all are made of the same `elements`.
"""

from collections.abc import Callable

import xarray as xr
from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.plots.elements.sheet import render
from ctc_engine.plots.elements.style import lettering, styled, unavailable
from ctc_engine.plots.evaluations import boxplots, comparison, metrics, red_noise, region
from ctc_engine.plots.types import composites, occurrence, scores, spells, transitions
from ctc_engine.specs.evaluation import Evaluation

__all__ = ["classification_figure", "draw", "evaluation_figure", "render", "styled"]


def classification_figure(
    name: str, classification: Classification, *, type: int | None = None, maps: xr.Dataset | None = None
) -> Figure:
    """`type` picks one map of the composites."""
    if type is not None and name != "composites":
        raise unavailable(f"Only `composites` can be drawn for one type. Leave `type` out for `{name}`.")
    figures: dict[str, Callable[[], Figure]] = {
        "composites": lambda: composites.composites(classification, type, maps),
        "frequency": lambda: occurrence.frequency(classification),
        "seasonality": lambda: occurrence.seasonality(classification),
        "calendar": lambda: occurrence.calendar(classification),
        "spells": lambda: spells.of_types(classification),
        "transitions": lambda: transitions.of_types(classification),
        "score_correlations": lambda: scores.correlations([("", classification)]),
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
        "edr_pcr": lambda: metrics.edr_pcr(results, classifications),
        "metrics_by_k": lambda: metrics.by_k(results, classifications),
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
