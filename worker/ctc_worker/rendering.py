"""A drawing's bytes, from the engine."""

import tempfile
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from ctc_engine import plots, report
from ctc_engine.classification import model_file, regime_series
from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.data.field import Field
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.datasets import open_field
from ctc_engine.plots.climate.impacts import impact_figure
from ctc_engine.plots.climate.projections import projection_figure
from ctc_engine.plots.climate.trends import trends_figure
from ctc_engine.plots.elements.sheet import cells, sheet
from ctc_engine.plots.forecasts.skill import skill_figure
from ctc_engine.plots.types.day import day_map
from ctc_engine.plots.types.lamb_grid import lamb_figure
from ctc_engine.report.climate import impact_report, projection_report, trends_report
from ctc_engine.specs.evaluation import Evaluation
from ctc_engine.specs.projection import Projection
from ctc_engine.specs.trends import Trends
from ctc_engine.text.climate.projections import named
from ctc_engine.workflows import predicting
from ctc_store.drawings import DayMap, Drawing
from ctc_store.files.volume import COMPOSITES, IMPACT, LAMB_GRID, MODEL, PROJECTION


def warm_up() -> None:
    """Load what is left to its first use: the fonts and the PNG writer."""
    plots.render(sheet(cells(1, 1), (1, 1))[0], "png")


def content(drawing: Drawing, evaluation: Evaluation | None) -> bytes:
    with plots.styled(drawing.style):
        return _content(drawing, evaluation)


def _content(drawing: Drawing, evaluation: Evaluation | None) -> bytes:
    if drawing.of == "lamb_grid":
        with xr.open_dataset(drawing.folder / LAMB_GRID) as found:
            return plots.render(lamb_figure(drawing.figure, found, drawing.part), drawing.format)
    shown = {one.id: replace(model_file.load(one.folder / MODEL), types=one.types) for one in drawing.shown}
    if drawing.of == "evaluation":
        assert evaluation
        return _of_evaluation(drawing, evaluation, shown)
    ((id, classification),) = shown.items()
    if drawing.format == "nc":
        return _saved(classification, drawing.folder / drawing.figure)
    if drawing.of == "impact":
        return _of_impact(drawing, classification)
    if drawing.of == "projection":
        return _of_projection(drawing, classification)
    if drawing.trends:
        return _of_trends(drawing, drawing.trends, classification)
    if drawing.format == "html":
        results = {result.classification: result for result in evaluation.results} if evaluation else {}
        return report.classification_report(
            classification, title=drawing.title, settings=drawing.settings, result=results.get(id)
        ).encode()
    if drawing.day:
        return plots.render(_of_day(drawing.day, classification), drawing.format)
    if drawing.skill:
        return plots.render(skill_figure(drawing.figure, classification, drawing.skill), drawing.format)
    if drawing.of == "composite":
        maps = xr.load_dataset(drawing.folder / COMPOSITES)
        figure = plots.classification_figure("composites", classification, maps=maps)
    else:
        calendar = classification.summary.calendar
        figure = plots.classification_figure(
            drawing.figure,
            classification,
            type=drawing.type,
            days=None if drawing.days is None else regime_series.catalogue_of(drawing.days, calendar),
            period=drawing.period,
            run=drawing.run,
            system=drawing.run.system if drawing.run else "",
        )
    return plots.render(figure, drawing.format)


def _of_evaluation(drawing: Drawing, evaluation: Evaluation, shown: dict[str, Classification]) -> bytes:
    if drawing.format != "html":
        figure = plots.evaluation_figure(drawing.figure, evaluation, shown, pair=drawing.pair)
        return plots.render(figure, drawing.format)
    return report.evaluation_report(
        evaluation, shown, title=drawing.title, settings=drawing.settings, featured=drawing.pair
    ).encode()


def _of_day(day: DayMap, classification: Classification) -> Figure:
    date = dates.parse(day.date)
    if day.datasets:
        record = reduce(Field.joined, map(open_field, day.datasets))
        return day_map(classification, date, predicting.map_of(classification, record, date))
    points = classification.model.preparation.main.grid.size
    return day_map(classification, date, np.frombuffer(day.values, "<f4", points))


def _of_impact(drawing: Drawing, classification: Classification) -> bytes:
    found = ImpactFigures(classification.named(xr.load_dataset(drawing.folder / IMPACT)))
    if drawing.format == "html":
        return impact_report(found, classification, title=drawing.title, settings=drawing.settings).encode()
    return plots.render(impact_figure(drawing.figure, found, classification), drawing.format)


def _of_trends(drawing: Drawing, found: Trends, classification: Classification) -> bytes:
    if drawing.format == "html":
        return trends_report(found, classification, title=drawing.title, settings=drawing.settings).encode()
    return plots.render(trends_figure(drawing.figure, found, drawing.part), drawing.format)


def _of_projection(drawing: Drawing, classification: Classification) -> bytes:
    stored = Projection.model_validate_json((drawing.folder / PROJECTION).read_bytes())
    found = named(stored, [one.name for one in classification.types])
    shown = found, classification, xr.load_dataset(drawing.folder / COMPOSITES)
    if drawing.format == "html":
        return projection_report(*shown, title=drawing.title, settings=drawing.settings).encode()
    return plots.render(projection_figure(drawing.figure, *shown, drawing.part), drawing.format)


def _saved(classification: Classification, stored: Path) -> bytes:
    """The stored file again, under the classification's names."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, stored.name)
        if stored.name == MODEL:
            classification.save(path)
        else:
            classification.named(xr.load_dataset(stored)).to_netcdf(path)
        return path.read_bytes()
