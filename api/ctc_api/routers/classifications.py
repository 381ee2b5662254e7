"""Classifications, their types and their files."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection

from ctc_api.changing import changing
from ctc_api.collection import Collection
from ctc_api.downloads import NetcdfResponse, netcdf
from ctc_api.jobs import queues
from ctc_api.jobs.posting import Plan, Post
from ctc_api.parameters import PathId, TheGallery, TheReader, TheStore, TypeNumber
from ctc_api.schemas.classifications import Classification, ClassificationChange, Renaming, Types
from ctc_engine.specs.classification import TypeInfo
from ctc_store.files.volume import COMPOSITES, MODEL
from ctc_store.payloads.kinds import ClassificationRequest, ModelRequest
from ctc_store.payloads.parts import Named, Sources
from ctc_store.records import aliases, resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk import systems

router = APIRouter(tags=["classifications"])
CLASSIFICATIONS = Collection("classification", "/classifications", Classification)


@router.post(CLASSIFICATIONS.path, status_code=202, response_model=Classification)
async def create_classification(post: Post, body: ClassificationRequest) -> Response:
    """Fit a method to a dataset. The result never changes; a refit is a new classification."""

    def plan(connection: Connection) -> Plan:
        match = body.match and aliases.resolve(connection, body.match)
        return Plan("training", draft(body.model_copy(update={"match": match})))

    return await post.submit(CLASSIFICATIONS, body, plan)


def draft(body: ClassificationRequest) -> resources.Draft:
    inputs = body.datasets | ({body.file: "file"} if body.file else {})
    inputs |= {body.match: CLASSIFICATIONS.kind} if body.match else {}
    return resources.Draft(CLASSIFICATIONS.kind, body.name, body.model_dump(mode="json"), inputs)


def dependant(
    connection: Connection, id: str, kind: str, body: Named, inputs: dict[str, str]
) -> resources.Draft:
    """The draft of something that is posted to a classification, which may still be being fitted."""
    resources.get(connection, CLASSIFICATIONS.kind, id)
    spec = body.model_dump(mode="json")
    return resources.Draft(kind, body.name, spec, inputs | {id: CLASSIFICATIONS.kind}, {"classification": id})


@router.post("/models", status_code=202, response_model=Classification)
async def import_model(post: Post, body: ModelRequest) -> Response:
    """Make a classification of a `model.nc` from another server, with its training days and names."""

    def plan(connection: Connection) -> Plan:
        sources = Sources(files=[body.file])
        imported = resources.Draft(CLASSIFICATIONS.kind, body.name, body.model_dump(), sources.uploads)
        return Plan(queues.for_sources(connection, post.store.settings, sources), imported)

    return await post.submit(CLASSIFICATIONS, body, plan)


CLASSIFICATIONS.add_routes(router)


@router.patch("/classifications/{id}", response_model=Classification)
async def change_classification(
    request: Request, reader: TheReader, id: PathId, body: ClassificationChange
) -> Response:
    """Set its `name`, or the order of its forecast `systems`. A field that is left out stays as it is."""

    def change() -> None:
        with changing(request) as connection:
            CLASSIFICATIONS.rename(connection, id, body)
            if "systems" in body.model_fields_set:
                resources.get_finished(connection, CLASSIFICATIONS.kind, id)
                systems.prefer(connection, id, body.systems or [])

    await run_in_threadpool(change)
    return await reader.respond(CLASSIFICATIONS.one(id))


@router.get("/classifications/{id}/types")
def get_types(store: TheStore, id: PathId) -> Types:
    with store.database.read() as connection:
        resources.get_finished(connection, CLASSIFICATIONS.kind, id)
        return Types(classification=id, types=catalogues.get_types(connection, id))


@router.patch("/classifications/{id}/types/{n}")
def rename_type(request: Request, id: PathId, n: TypeNumber, body: Renaming) -> TypeInfo:
    """The new name shows in every answer, figure and file. No two types may share one."""
    with changing(request) as connection:
        resources.get_finished(connection, CLASSIFICATIONS.kind, id)
        return catalogues.rename_type(connection, id, n, body.name)


@router.get("/classifications/{id}/composites.nc", response_class=NetcdfResponse)
async def get_composites(gallery: TheGallery, id: PathId) -> Response:
    """Each type's mean map, as CF NetCDF."""
    return await netcdf(gallery, CLASSIFICATIONS.kind, id, COMPOSITES)


@router.get("/classifications/{id}/model.nc", response_class=NetcdfResponse)
async def get_model(gallery: TheGallery, id: PathId) -> Response:
    """The frozen model, with all that it needs to type a new day."""
    return await netcdf(gallery, CLASSIFICATIONS.kind, id, MODEL)
