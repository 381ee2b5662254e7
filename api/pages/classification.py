"""A classification's page: today's type, the forecast, and the types themselves."""

from fastapi import APIRouter, Request, Response

from api.pages import unfinished
from api.pages.naming import aliases_of
from api.pages.rendering import PageRoute, render
from api.pages.today import present
from api.parameters import PathId, TheStore
from api.schemas import Classification, ModelRequest
from ctc_store import aliases, paging, resources
from ctc_store.forecasts import InForce

router = APIRouter(route_class=PageRoute)


@router.get("/classifications/{reference}")
def classification_page(request: Request, store: TheStore, reference: PathId) -> Response:
    """The page links by id, so that its pictures match its words even if the alias moves."""
    with store.database.read() as connection:
        row = resources.get(connection, "classification", aliases.resolve(connection, reference))
        classification = Classification.of(row)
        if row.status != "successful":
            path = "models" if isinstance(classification.spec, ModelRequest) else "classifications"
            return unfinished.page(request, connection, classification, "classification", path)
        runs = InForce(connection, row.id)
        last_posted = [
            posted
            for kind in ("assignment", "forecast")
            for posted in paging.page(connection, resources.made_from(kind, row.id), None, 1)[0]
        ]
        return render(
            request,
            "classification.html",
            resource=classification,
            reference=reference,
            aliases=aliases_of(connection, [row.id])[row.id],
            datasets=[resources.get(connection, "dataset", id) for id in resources.datasets_of(row.spec)],
            present=present(connection, row),
            run=runs.newest() if runs.last_day() else None,
            failures=[posted for posted in last_posted if posted.status == "failed"],
        )
