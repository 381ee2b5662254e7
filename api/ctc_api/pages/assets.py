"""The pages' style sheet, script and icon."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

router = APIRouter()
_FILES = StaticFiles(directory=Path(__file__).with_name("static"))


@router.get("/static/{name}")
async def get_asset(request: Request, name: str) -> Response:
    return await _FILES.get_response(name, request.scope)
