"""Reports on trends, impacts and climate models: their outlines, with the figures drawn."""

from collections.abc import Callable
from typing import Any

import xarray as xr
from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.climate.impacts.findings import findings
from ctc_engine.data import dates
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.plots.climate.impacts import impact_figure
from ctc_engine.plots.climate.projections import projection_figure
from ctc_engine.plots.climate.trends import trends_figure
from ctc_engine.plots.elements.ticks import type_names
from ctc_engine.report import _page, _picture
from ctc_engine.specs.projection import Projection
from ctc_engine.specs.trends import Trends
from ctc_engine.text.outlines import Outline, Plot, impacts, projections, trends


def impact_report(
    found: ImpactFigures, classification: Classification, *, title: str, settings: dict[str, Any]
) -> str:
    figures = {str(name): found[str(name)] for name in found.arrays.data_vars}
    columns = impacts.Columns(found.summary, type_names(classification), found.names, figures)

    def draw(name: str, _: str | None) -> Figure:
        return impact_figure(name, found, classification)

    return _report(impacts.outline(columns, findings(found)), draw, classification, title, settings)


def trends_report(
    found: Trends, classification: Classification, *, title: str, settings: dict[str, Any]
) -> str:
    def draw(name: str, _: str | None) -> Figure:
        return trends_figure(name, found)

    return _report(trends.outline(found), draw, classification, title, settings)


def projection_report(
    found: Projection,
    classification: Classification,
    maps: xr.Dataset,
    *,
    title: str,
    settings: dict[str, Any],
) -> str:
    def draw(name: str, label: str | None) -> Figure:
        return projection_figure(name, found, classification, maps, label)

    months = set(dates.months(classification.catalogue.dates).tolist())
    return _report(projections.outline(found, months), draw, classification, title, settings)


def _report(
    outline: Outline,
    draw: Callable[[str, str | None], Figure],
    classification: Classification,
    title: str,
    settings: dict[str, Any],
) -> str:
    def figure(plot: Plot) -> dict[str, Any] | None:
        return _picture(draw, {plot.name: plot.caption}, plot.name, plot.label)

    return _page(
        "climate.html", title, settings, outline=outline, classification=classification, figure=figure
    )
