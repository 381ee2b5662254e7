"""The pages, rendered on the server from what the API itself answers."""

from fastapi import APIRouter

from ctc_api.pages import assets, classification, dataset, home, study

router = APIRouter(include_in_schema=False)
for module in home, dataset, classification, study, assets:
    router.include_router(module.router)
