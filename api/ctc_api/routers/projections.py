"""Projections: climate models against a classification, each read by a job of its own."""

from collections import Counter
from typing import Any

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate
from ctc_api.collection import Collection, One, Rows
from ctc_api.downloads import NetcdfResponse, netcdf
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheGallery
from ctc_api.routers.classifications import dependant
from ctc_api.schemas.projections import ListedProjection, ModelJob, Projection
from ctc_engine.specs import projection as specs
from ctc_engine.text.climate.projections import TABLES, named
from ctc_store.files.volume import COMPOSITES, PROJECTION, Volume
from ctc_store.payloads.projections import ModelFiles, ProjectionRequest, Runs, SimulationRequest
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.settings import Settings

_DAYS_OF_A_TYPE = 15
"""What one model's rows for one type weigh."""


class _WithTables(One):
    def estimate(self, connection: Connection) -> Estimate:
        weight, version = super().estimate(connection)
        row = resources.get(connection, self.kind, self.id)
        if row.status != "successful":  # Its models' jobs move on while its own status stays.
            return Estimate(weight)
        types = catalogues.get_types(connection, row.result["classification"])
        return Estimate(weight + _DAYS_OF_A_TYPE * len(types) * len(row.result["steps"]), version)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        row = resources.get(connection, self.kind, self.id)
        steps = resources.steps_of(connection, row)
        jobs = [ModelJob(label=one.name, job=one.job, status=one.status, error=one.error) for one in steps]
        gone = volume.has_lost(row)
        tables = dict(tables_of(connection, volume, row)) if row.status == "successful" and not gone else {}
        return as_json(self.model.of(row, jobs=jobs, files_gone=gone, **tables))

    def rows(self, connection: Connection, volume: Volume, row: Row[Any], table: str) -> Rows:
        return TABLES[table].rows(tables_of(connection, volume, row))


def tables_of(connection: Connection, volume: Volume, row: Row[Any]) -> specs.Projection:
    found = specs.Projection.model_validate_json((volume.path_of(row) / PROJECTION).read_bytes())
    return named(found, [one.name for one in catalogues.get_types(connection, row.result["classification"])])


router = APIRouter(tags=["projections"])
PROJECTIONS = Collection("projection", "/projections", Projection, ListedProjection, _WithTables)


@router.post("/classifications/{id}/projections", status_code=202, response_model=Projection)
async def create_projection(post: Post, id: PathId, body: ProjectionRequest) -> Response:
    """Hold climate models against the training days of the same months, and find their change.

    Each model is read and typed by a job of its own on the training queue, so workers share them.
    """

    def plan(connection: Connection) -> Plan:
        models, settings = _labelled(connection, body).items(), post.store.settings
        steps = [_step(connection, settings, id, label, runs, body) for label, runs in models]
        draft = dependant(connection, id, PROJECTIONS.kind, body, {one.id: one.kind for one in steps})
        draft.known = {"classification": id, "steps": [one.id for one in steps]}
        # Never the quick queue, where a hundred models would stand before today's forecast.
        return Plan("training", draft, steps=steps)

    return await post.submit(PROJECTIONS, body, plan)


def _labelled(connection: Connection, body: ProjectionRequest) -> dict[str, Runs]:
    if isinstance(body.datasets, dict):
        return body.datasets
    names = {id: resources.get_input(connection, "dataset", id).name for id in body.datasets}
    uses = Counter([*names.values(), *names])
    return {name if name and uses[name] == 1 else id: id for id, name in names.items()}


def _step(
    connection: Connection, settings: Settings, id: str, label: str, runs: Runs, body: ProjectionRequest
) -> resources.Draft:
    """Inputs that do not exist are refused."""
    runs = [runs] if isinstance(runs, str) else runs
    if isinstance(runs, ModelFiles):
        queues.for_sources(connection, settings, runs)
        inputs = runs.uploads
    else:
        queues.for_datasets(connection, settings, runs)
        inputs = dict.fromkeys(runs, "dataset")
    asked = SimulationRequest(name=label, runs=runs, **dict(body.part(specs.ProjectionSpec)))
    trained_on = resources.datasets_of(resources.get(connection, "classification", id).spec)
    return dependant(connection, id, "simulation", asked, inputs | dict.fromkeys(trained_on, "dataset"))


PROJECTIONS.add_get_with_tables(router, list(TABLES))
PROJECTIONS.add_list_and_delete(router)
PROJECTIONS.add_list_by_classification(router)


@router.get("/projections/{id}/composites.nc", response_class=NetcdfResponse)
async def get_projection_composites(gallery: TheGallery, id: PathId) -> Response:
    """Each model's own mean map and anomaly for each type, as CF NetCDF."""
    return await netcdf(gallery, PROJECTIONS.kind, id, COMPOSITES)
