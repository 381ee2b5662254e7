"""The pages, rendered on the server from what the API itself answers."""

from fastapi import APIRouter

from ctc_api.pages import assets, classification, climate, dataset, desk, home, lamb_grid, posted, study
from ctc_api.pages.forms import assistance, page

router = APIRouter(include_in_schema=False)
for module in (
    home,
    climate,
    dataset,
    classification,
    desk,
    study,
    lamb_grid,
    posted,
    page,
    assistance,
    assets,
):
    router.include_router(module.router)
