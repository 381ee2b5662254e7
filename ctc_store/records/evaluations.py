"""An evaluation's rows: its metrics, one for each classification and season, and a document of the rest."""

from sqlalchemy import Connection, insert, select

from ctc_engine.specs.evaluation import SEASONS, Evaluation
from ctc_store.db.tables import findings, metrics, resources
from ctc_store.errors import NotFound

_YEAR = "year"


def add(connection: Connection, id: str, evaluation: Evaluation) -> None:
    rows = [
        {"evaluation": id, "classification": result.classification, "season": season, **dict(found)}
        for result in evaluation.results
        for season, found in {_YEAR: result.metrics, **result.seasons}.items()
    ]
    connection.execute(insert(metrics), rows)
    rest = evaluation.model_dump(mode="json", exclude={"results": {"__all__": {"metrics", "seasons"}}})
    connection.execute(insert(findings), {"evaluation": id, "document": rest})


def get(connection: Connection, id: str) -> Evaluation:
    # The rows come first: if the document is still there afterwards, no deletion came between.
    rows = connection.execute(select(metrics).where(metrics.c.evaluation == id))
    found = {(row.classification, row.season): row._asdict() for row in rows}
    document = connection.scalar(select(findings.c.document).where(findings.c.evaluation == id))
    if document is None:
        raise NotFound("evaluation", id)
    for result in document["results"]:
        key = result["classification"]
        result["metrics"] = found[key, _YEAR]
        result["seasons"] = {season: found[key, season] for season in SEASONS if (key, season) in found}
    return Evaluation.model_validate(document)


def newest_of(connection: Connection, classification: str) -> str | None:
    """The id of the classification's newest successful evaluation."""
    return connection.scalar(
        select(resources.c.id)
        .join(metrics, metrics.c.evaluation == resources.c.id)
        .where(metrics.c.classification == classification)
        .order_by(resources.c.created_at.desc(), resources.c.id.desc())
        .limit(1)
    )
