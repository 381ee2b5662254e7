"""Studies: one job that makes several classifications and their evaluation."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from sqlalchemy import Connection

from api.collection import Collection, Post
from api.routers import classifications, evaluations
from api.schemas.classifications import ClassificationRequest
from api.schemas.evaluations import EvaluationRequest
from api.schemas.studies import Study, StudyRequest
from ctc_engine.specs.presets import PRESETS
from ctc_store import resources

router = APIRouter(tags=["studies"])
STUDIES = Collection("study", "/studies", Study)
_SPECS: dict[str, dict[str, Any]] = {
    "Five methods and their hybrids": {"preset": "method_comparison"},
    "k-means against SOM, in spring": {"preset": "kmeans_vs_som", "selection": {"months": [3, 4, 5]}},
    "A choice of k": {"methods": [{"name": "kmeans", "k": [6, 9, 12]}, {"name": "ward", "k": [6, 9, 12]}]},
}


@router.post(STUDIES.path, status_code=202)
async def create_study(
    post: Post, body: Annotated[StudyRequest, Body(openapi_examples=classifications.examples(_SPECS))]
) -> Study:
    """Fit each method to the same days, and evaluate them together. The parts have their ids at once."""

    def submit(connection: Connection) -> str:
        return resources.submit(connection, "training", *_drafts(body))

    return await post.create(STUDIES, body, submit)


def _drafts(body: StudyRequest) -> list[resources.Draft]:
    variables = body.model_dump(include={"dataset", "other_datasets"})
    members = {
        label: classifications.draft(ClassificationRequest(name=label, **variables, **dict(spec)))
        for label, spec, *_ in body.members()
    }
    ids = [member.id for member in members.values()]
    evaluation = evaluations.draft(
        EvaluationRequest(
            name=body.name, classifications=ids, surface=body.surface, stability=body.stability
        ),
        body.datasets,
    )
    if body.preset:
        evaluation.known = {"featured": [members[label].id for label in PRESETS[body.preset]["featured"]]}
    # The study uses its parts, so none of them can be deleted from under it.
    inputs = {**evaluation.inputs, evaluation.id: evaluation.kind}
    known = {"classifications": ids, "evaluation": evaluation.id}
    study = resources.Draft(STUDIES.kind, body.name, body.model_dump(mode="json"), inputs, known)
    return [study, evaluation, *members.values()]


STUDIES.add_routes(router)
