"""What a forecaster reads of a classification: its days, runs, outlook, regimes and skill."""

from fastapi import APIRouter

from ctc_api.pages.desk import days, outlook, regimes, runs, verification

router = APIRouter()
for module in days, runs, outlook, regimes, verification:
    router.include_router(module.router)
