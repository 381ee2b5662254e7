"""Studies: one job that makes several classifications and their evaluation."""

from fastapi import APIRouter, Response

from ctc_api.collection import Collection
from ctc_api.jobs.posting import Plan, Post
from ctc_api.routers import classifications, evaluations
from ctc_api.schemas.studies import Study
from ctc_engine.specs.presets import PRESETS
from ctc_store.payloads.kinds import ClassificationRequest, EvaluationRequest, StudyRequest
from ctc_store.records import resources

router = APIRouter(tags=["studies"])
STUDIES = Collection("study", "/studies", Study)


@router.post(STUDIES.path, status_code=202, response_model=Study)
async def create_study(post: Post, body: StudyRequest) -> Response:
    """Fit each method to the same days, and evaluate them together. The parts have their ids at once."""
    return await post.submit(STUDIES, body, lambda _: _plan(body))


def _plan(body: StudyRequest) -> Plan:
    variables = body.model_dump(include={"dataset", "other_datasets"})
    members = {
        label: classifications.draft(ClassificationRequest(name=label, **variables, **dict(spec)))
        for label, spec, *_ in body.members()
    }
    ids = [member.id for member in members.values()]
    shared = body.model_dump(include={"name", "surface", "stability"})
    evaluation = evaluations.draft(EvaluationRequest(classifications=ids, **shared), body.datasets)
    if body.preset:
        evaluation.known = {"featured": [members[label].id for label in PRESETS[body.preset]["featured"]]}
    # The study uses its parts, so none of them can be deleted from under it.
    inputs = {**evaluation.inputs, evaluation.id: evaluation.kind}
    known = {"classifications": ids, "evaluation": evaluation.id}
    study = resources.Draft(STUDIES.kind, body.name, body.model_dump(mode="json"), inputs, known)
    return Plan("training", study, [evaluation, *members.values()])


STUDIES.add_routes(router)
STUDIES.add_rename(router)
