"""Classifications, their types and their files."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.openapi.models import Example
from fastapi.responses import FileResponse

from api.collection import Collection, Post
from api.parameters import PathId, TheStore
from api.schemas import Classification, ClassificationRequest, Types
from ctc_store import catalogues, resources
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
_EXAMPLES = {
    title: Example(summary=f"{title} (fill in the dataset's id)", value={"dataset": "DATASET_ID", **spec})
    for title, spec in _SPECS.items()
}


class NetcdfResponse(FileResponse):
    media_type = "application/x-netcdf"


@router.post(CLASSIFICATIONS.path, status_code=202)
async def create_classification(
    post: Post, body: Annotated[ClassificationRequest, Body(openapi_examples=_EXAMPLES)]
) -> Classification:
    """Fit a method to a dataset. The result never changes; a refit is a new classification."""
    draft = resources.Draft(
        CLASSIFICATIONS.kind, body.name, body.model_dump(mode="json"), {body.dataset: "dataset"}
    )
    return await post.create(
        CLASSIFICATIONS, body, lambda connection: resources.submit(connection, "training", draft)
    )


CLASSIFICATIONS.add_routes(router)


@router.get("/classifications/{id}/types")
def get_types(store: TheStore, id: PathId) -> Types:
    with store.database.read() as connection:
        classification = resources.get_finished(connection, CLASSIFICATIONS.kind, id)
        return Types(
            classification=classification.id, types=catalogues.get_types(connection, classification.id)
        )


@router.get("/classifications/{id}/composites.nc", response_class=NetcdfResponse)
def get_composites(store: TheStore, id: PathId) -> FileResponse:
    """Each type's mean map, as CF NetCDF."""
    return _download(store, id, COMPOSITES)


@router.get("/classifications/{id}/model.nc", response_class=NetcdfResponse)
def get_model(store: TheStore, id: PathId) -> FileResponse:
    """The frozen model, with all that it needs to type a new day."""
    return _download(store, id, MODEL)


def _download(store: Store, id: str, name: str) -> FileResponse:
    with store.database.read() as connection:
        classification = resources.get_finished(connection, CLASSIFICATIONS.kind, id)
    path = store.volume.root / classification.location / name
    return FileResponse(path, media_type=NetcdfResponse.media_type, filename=f"{classification.id}_{name}")
