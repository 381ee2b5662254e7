"""Classifications, their types and their files."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.openapi.models import Example
from fastapi.responses import FileResponse
from sqlalchemy import Connection

from api import queues
from api.collection import Collection, Post
from api.parameters import PathId, TheGallery, TheStore, TypeNumber
from api.schemas.classifications import Classification, ClassificationRequest, ModelRequest, Renaming, Types
from api.schemas.requests import Named
from ctc_engine.specs.classification import TypeInfo
from ctc_store import catalogues, resources
from ctc_store.drawings import Drawing, Shown
from ctc_store.results import COMPOSITES, MODEL
from ctc_store.store import Store

router = APIRouter(tags=["classifications"])
CLASSIFICATIONS = Collection("classification", "/classifications", Classification)
_SPECS: dict[str, dict[str, Any]] = {
    "k-means": {"method": {"name": "kmeans", "k": 9}},
    "Oblique PCT": {"method": {"name": "pct", "k": 8, "rotation": "oblimin"}},
    "Ward, in spring": {"method": {"name": "ward", "k": 6}, "selection": {"months": [3, 4, 5]}},
    "SOM of seasonal anomalies": {
        "method": {"name": "som", "rows": 3, "cols": 4, "topology": "hexagonal"},
        "preprocessing": {"anomaly": "seasonal"},
    },
}


def examples(specs: dict[str, dict[str, Any]]) -> dict[str, Example]:
    return {
        title: Example(summary=f"{title} (fill in the dataset's id)", value={"dataset": "DATASET_ID", **spec})
        for title, spec in specs.items()
    }


class NetcdfResponse(FileResponse):
    media_type = "application/x-netcdf"


@router.post(CLASSIFICATIONS.path, status_code=202)
async def create_classification(
    post: Post, body: Annotated[ClassificationRequest, Body(openapi_examples=examples(_SPECS))]
) -> Classification:
    """Fit a method to a dataset. The result never changes; a refit is a new classification."""
    return await post.create(
        CLASSIFICATIONS, body, lambda connection: resources.submit(connection, "training", draft(body))
    )


def draft(body: ClassificationRequest) -> resources.Draft:
    inputs = body.datasets | ({body.catalogue: "file"} if body.catalogue else {})
    return resources.Draft(CLASSIFICATIONS.kind, body.name, body.model_dump(mode="json"), inputs)


def dependant(
    connection: Connection, id: str, kind: str, body: Named, inputs: dict[str, str]
) -> resources.Draft:
    """The draft of something that is posted to a classification, which may still be being fitted."""
    resources.get(connection, CLASSIFICATIONS.kind, id)
    spec = body.model_dump(mode="json")
    return resources.Draft(kind, body.name, spec, inputs | {id: CLASSIFICATIONS.kind}, {"classification": id})


@router.post("/models", status_code=202)
async def import_model(post: Post, body: ModelRequest) -> Classification:
    """Make a classification of a `model.nc` from another server, with its training days and names."""

    def submit(connection: Connection) -> str:
        size = resources.get_input(connection, "file", body.file).result["size"]
        imported = resources.Draft(CLASSIFICATIONS.kind, body.name, body.model_dump(), {body.file: "file"})
        return resources.submit(connection, queues.for_size(post.store.settings, size), imported)

    return await post.create(CLASSIFICATIONS, body, submit)


CLASSIFICATIONS.add_routes(router)


@router.get("/classifications/{id}/types")
def get_types(store: TheStore, id: PathId) -> Types:
    with store.database.read() as connection:
        classification = resources.get_finished(connection, CLASSIFICATIONS.kind, id)
        return Types(
            classification=classification.id, types=catalogues.get_types(connection, classification.id)
        )


@router.patch("/classifications/{id}/types/{n}")
def rename_type(store: TheStore, id: PathId, n: TypeNumber, body: Renaming) -> TypeInfo:
    """The new name shows in the types, the figures, the reports and `model.nc`."""
    with store.database.write() as connection:
        classification = resources.get_finished(connection, CLASSIFICATIONS.kind, id)
        return catalogues.rename_type(connection, classification.id, n, body.name)


@router.get("/classifications/{id}/composites.nc", response_class=NetcdfResponse)
def get_composites(store: TheStore, id: PathId) -> FileResponse:
    """Each type's mean map, as CF NetCDF."""
    return download(store, id, COMPOSITES)


@router.get("/classifications/{id}/model.nc", response_class=NetcdfResponse)
async def get_model(store: TheStore, gallery: TheGallery, id: PathId) -> Response:
    """The frozen model, with all that it needs to type a new day."""
    if drawing := await run_in_threadpool(_renamed_model, store, id):
        disposition = {"Content-Disposition": f'attachment; filename="{id}_{MODEL}"'}
        return Response(await gallery.get(drawing), media_type=NetcdfResponse.media_type, headers=disposition)
    return await run_in_threadpool(download, store, id, MODEL)


def _renamed_model(store: Store, id: str) -> Drawing | None:
    with store.database.read() as connection:
        row = resources.get_finished(connection, CLASSIFICATIONS.kind, id)
        if not catalogues.is_renamed(connection, row.id):
            return None
        shown = Shown.of(connection, store.volume, row)
    return Drawing(of="classification", format="nc", folder=shown.folder, shown=[shown])


def download(store: Store, id: str, name: str, kind: str = CLASSIFICATIONS.kind) -> FileResponse:
    with store.database.read() as connection:
        resource = resources.get_finished(connection, kind, id)
    path = store.volume.root / resource.location / name
    return FileResponse(path, media_type=NetcdfResponse.media_type, filename=f"{resource.id}_{name}")
