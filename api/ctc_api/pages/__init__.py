"""The pages, rendered on the server from what the API itself answers."""

from fastapi import APIRouter

from ctc_api.pages import assets, classification, dataset, home, posted, study
from ctc_api.pages.forms import assistance, page

router = APIRouter(include_in_schema=False)
for module in home, dataset, classification, study, posted, page, assistance, assets:
    router.include_router(module.router)
