"""Figures and reports. Each is drawn when it is first asked for."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from ctc_api.bulk.bodies import whole
from ctc_api.figures import days, regimes, subjects
from ctc_api.figures.gallery import Gallery
from ctc_api.figures.styling import TheStyle
from ctc_api.parameters import AsOf, OneSystem, PathId, TheGallery, ThePeriod, TheReader
from ctc_api.routers.desk.runs import Start, SystemName
from ctc_api.routers.desk.verification import Asked
from ctc_api.routers.trends import AskedTrends
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Date, Period
from ctc_engine.specs.forecast import to_the_minute
from ctc_engine.specs.style import Picture, Style
from ctc_engine.specs.verification import Skill
from ctc_engine.text.climate import impacts, projections, trends
from ctc_engine.text.figures import (
    CLASSIFICATION_FIGURES,
    EVALUATION_FIGURES,
    LAMB_FIGURES,
    RUN_FIGURES,
    SKILL_FIGURES,
)
from ctc_store.drawings import Drawing
from ctc_store.errors import NotFound

router = APIRouter(tags=["figures and reports"])
_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf", "html": "text/html"}
_HEADERS = {
    # Users' names are in these pages, so nothing in them may run or load.
    "Content-Security-Policy": "default-src 'none'; img-src data:; font-src data:; "
    "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
}
_PICTURE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"image/png": {}, "image/svg+xml": {}, "application/pdf": {}}}},
}
Member = Annotated[str | None, Query(description="One of the pair to show: a classification's id or name.")]


def _one_of(figures: Mapping[str, str]) -> Any:
    captions = "\n".join(f"- `{name}`: {caption}" for name, caption in figures.items())
    return Path(description=captions, json_schema_extra={"enum": list(figures)})


_OF_A_RUN = {"plot": RUN_FIGURES["probabilities"], "plume": RUN_FIGURES["plume"]}
OfRun = Annotated[str, _one_of(_OF_A_RUN)]


def _run_figure(name: str) -> str:
    _require(name, _OF_A_RUN)
    return "probabilities" if name == "plot" else name


@router.get("/classifications/{id}/plots/{name}.{format}", **_PICTURE)
async def get_classification_plot(
    gallery: TheGallery,
    id: PathId,
    name: Annotated[str, _one_of(CLASSIFICATION_FIGURES)],
    format: Picture,
    style: TheStyle,
    period: ThePeriod,
    type: Annotated[int | None, Query(ge=1, description="Show this type alone.")] = None,
    as_of: AsOf = None,
) -> Response:
    """`start`, `end` and `as_of` are for `indices`, which shows published days too."""
    _require(name, CLASSIFICATION_FIGURES)
    if name == "indices":
        drawing = await gallery.describe(regimes.of_indices, id, format, period, as_of)
        return await _answer(gallery, drawing.model_copy(update={"type": type}), style)
    if period != Period() or as_of is not None:
        raise InputError("invalid_request", f"`{name}` is of the training days. Leave out the dates.")
    drawing = await gallery.describe(subjects.of_classification, id, format, name, type)
    return await _answer(gallery, drawing, style)


@router.get("/classifications/{id}/report", response_class=HTMLResponse)
async def get_classification_report(gallery: TheGallery, id: PathId) -> Response:
    """A self-contained page, with the metrics of the classification's newest evaluation."""
    return await _answer(gallery, await gallery.describe(subjects.of_classification, id, "html"))


@router.get("/classifications/{id}/catalogue/{date}/map.{format}", **_PICTURE)
async def get_day_map(
    gallery: TheGallery, id: PathId, date: Date, format: Picture, style: TheStyle
) -> Response:
    """A training or published day's own map and anomaly, on the scale of the composites."""
    return await _answer(gallery, await gallery.describe(days.of_day, id, format, date), style)


@router.get("/classifications/{id}/forecasts/latest/{name}.{format}", **_PICTURE)
async def get_forecast_plot(
    gallery: TheGallery,
    id: PathId,
    name: OfRun,
    format: Picture,
    style: TheStyle,
    system: OneSystem = None,
    as_of: AsOf = None,
) -> Response:
    """Of the newest run."""
    drawing = await gallery.describe(regimes.of_run, id, format, _run_figure(name), system, None, as_of)
    return await _answer(gallery, drawing, style)


@router.get("/classifications/{id}/runs/{system}/{start}/{name}.{format}", **_PICTURE)
async def get_run_plot(
    gallery: TheGallery,
    id: PathId,
    system: SystemName,
    start: Start,
    name: OfRun,
    format: Picture,
    style: TheStyle,
    as_of: AsOf = None,
) -> Response:
    figure = _run_figure(name)
    drawing = await gallery.describe(regimes.of_run, id, format, figure, system, to_the_minute(start), as_of)
    return await _answer(gallery, drawing, style)


@router.get("/classifications/{id}/verification/{name}.{format}", **_PICTURE)
async def get_verification_plot(
    gallery: TheGallery,
    reader: TheReader,
    asked: Asked,
    name: Annotated[str, _one_of(SKILL_FIGURES)],
    format: Picture,
    style: TheStyle,
) -> Response:
    """With `by`, each group is a line."""
    _require(name, SKILL_FIGURES)
    answer = await reader.respond(asked)
    skill = await run_in_threadpool(lambda: Skill.model_validate_json(whole(answer)))
    drawing = await gallery.describe(subjects.of_classification, asked.id, format, name)
    return await _answer(gallery, drawing.model_copy(update={"skill": skill}), style)


@router.get("/composites/{id}/plot.{format}", **_PICTURE)
async def get_composite_plot(gallery: TheGallery, id: PathId, format: Picture, style: TheStyle) -> Response:
    return await _answer(gallery, await gallery.describe(subjects.of_composite, id, format), style)


@router.get("/impacts/{id}/plots/{name}.{format}", **_PICTURE)
async def get_impact_plot(
    gallery: TheGallery,
    id: PathId,
    name: Annotated[str, _one_of(impacts.FIGURES)],
    format: Picture,
    style: TheStyle,
) -> Response:
    _require(name, impacts.FIGURES)
    return await _answer(
        gallery, await gallery.describe(subjects.of_posted, "impact", id, format, name), style
    )


@router.get("/impacts/{id}/report", response_class=HTMLResponse)
async def get_impact_report(gallery: TheGallery, id: PathId) -> Response:
    """A self-contained page of findings, figures, tables and methods."""
    return await _answer(gallery, await gallery.describe(subjects.of_posted, "impact", id, "html"))


@router.get("/classifications/{id}/trends/plots/{name}.{format}", **_PICTURE)
async def get_trends_plot(
    gallery: TheGallery,
    reader: TheReader,
    asked: AskedTrends,
    name: Annotated[str, _one_of(trends.FIGURES)],
    format: Picture,
    style: TheStyle,
    season: Annotated[str | None, Query(description="That of `series`. By default, the year.")] = None,
) -> Response:
    _require(name, trends.FIGURES)
    answer = await reader.respond(asked)
    drawing = await gallery.describe(subjects.of_trends, asked.id, format, name, answer)
    return await _answer(gallery, drawing.model_copy(update={"part": season}), style)


@router.get("/classifications/{id}/trends/report", response_class=HTMLResponse)
async def get_trends_report(gallery: TheGallery, reader: TheReader, asked: AskedTrends) -> Response:
    """A self-contained page of findings, figures, tables and methods."""
    answer = await reader.respond(asked)
    return await _answer(gallery, await gallery.describe(subjects.of_trends, asked.id, "html", "", answer))


@router.get("/projections/{id}/plots/{name}.{format}", **_PICTURE)
async def get_projection_plot(
    gallery: TheGallery,
    id: PathId,
    name: Annotated[str, _one_of(projections.FIGURES)],
    format: Picture,
    style: TheStyle,
    label: Annotated[str | None, Query(description="The model of `composites` or `transitions`.")] = None,
) -> Response:
    _require(name, projections.FIGURES)
    drawing = await gallery.describe(subjects.of_posted, "projection", id, format, name)
    return await _answer(gallery, drawing.model_copy(update={"part": label}), style)


@router.get("/projections/{id}/report", response_class=HTMLResponse)
async def get_projection_report(gallery: TheGallery, id: PathId) -> Response:
    """A self-contained page of findings, figures, tables and methods."""
    return await _answer(gallery, await gallery.describe(subjects.of_posted, "projection", id, "html"))


@router.get("/lamb_grids/{id}/plots/{name}.{format}", **_PICTURE)
async def get_lamb_grid_plot(
    gallery: TheGallery,
    id: PathId,
    name: Annotated[str, _one_of(LAMB_FIGURES)],
    format: Picture,
    style: TheStyle,
    type: Annotated[
        str | None, Query(max_length=3, description="Show this type alone: a name such as `NW`, or a code.")
    ] = None,
) -> Response:
    _require(name, LAMB_FIGURES)
    return await _answer(
        gallery, await gallery.describe(subjects.of_lamb_grid, id, format, name, type), style
    )


def _add_evaluated(kind: str, path: str) -> None:
    @router.get(path + "/{id}/plots/{name}.{format}", name=f"get_{kind}_plot", **_PICTURE)
    async def get_plot(
        gallery: TheGallery,
        id: PathId,
        name: Annotated[str, _one_of(EVALUATION_FIGURES)],
        format: Picture,
        style: TheStyle,
        first: Member = None,
        second: Member = None,
    ) -> Response:
        _require(name, EVALUATION_FIGURES)
        drawing = await gallery.describe(subjects.of_evaluation, kind, id, format, name, first, second)
        return await _answer(gallery, drawing, style)

    @router.get(path + "/{id}/report", name=f"get_{kind}_report", response_class=HTMLResponse)
    async def get_report(gallery: TheGallery, id: PathId) -> Response:
        """A self-contained page of tables, figures and settings."""
        return await _answer(gallery, await gallery.describe(subjects.of_evaluation, kind, id, "html"))


_add_evaluated("evaluation", "/evaluations")
_add_evaluated("study", "/studies")


def _require(name: str, figures: Mapping[str, str]) -> None:
    if name not in figures:
        raise NotFound("figure", name, f"Choose from {', '.join(figures)}.")


async def _answer(gallery: Gallery, drawing: Drawing, style: Style | None = None) -> Response:
    drawing = drawing.model_copy(update={"style": style or Style()})
    return await gallery.respond(drawing, _MEDIA_TYPES[drawing.format], _HEADERS)
