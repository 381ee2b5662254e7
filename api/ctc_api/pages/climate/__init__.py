"""What a climatologist reads of a classification: its impacts, its trends, and climate models against it."""

from fastapi import APIRouter

from ctc_api.pages.climate import lists, results, trends

router = APIRouter()
for module in lists, results, trends:
    router.include_router(module.router)
