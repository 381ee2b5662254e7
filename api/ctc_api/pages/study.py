"""A study's page: its rankings, its choice of k and its members."""

from fastapi import APIRouter, Request, Response

from ctc_api.pages import unfinished
from ctc_api.pages.rendering import PageRoute, render
from ctc_api.parameters import PathId, TheStore
from ctc_api.schemas.studies import Study
from ctc_engine.text.criteria import headings
from ctc_store.records import evaluations, resources

router = APIRouter(route_class=PageRoute)


@router.get("/studies/{id}")
def study_page(request: Request, store: TheStore, id: PathId) -> Response:
    with store.database.read() as connection:
        study = Study.of(resources.get(connection, "study", id))
        if study.status != "successful":
            return unfinished.page(request, connection, study, "study", "studies")
        evaluation = evaluations.get(connection, study.evaluation)
        dataset = resources.get(connection, "dataset", study.spec["dataset"])
    return render(
        request, "study.html", resource=study, evaluation=evaluation, dataset=dataset, headings=headings
    )
