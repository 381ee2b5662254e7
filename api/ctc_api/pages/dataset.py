"""A dataset's page: the report on what was read."""

from fastapi import APIRouter, Request, Response

from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, render
from ctc_api.parameters import PathId, TheStore
from ctc_api.schemas.datasets import Dataset
from ctc_store.records import resources

router = APIRouter(route_class=PageRoute)


@router.get("/datasets/{id}")
def dataset_page(request: Request, store: TheStore, id: PathId) -> Response:
    with store.database.read() as connection:
        row = resources.get(connection, "dataset", id)
        dataset = Dataset.of(row, files_gone=store.volume.has_lost(row))
        if dataset.status != "successful":
            return unfinished.page(request, connection, dataset, "dataset", "datasets")
    return render(request, "dataset.html", resource=dataset)
