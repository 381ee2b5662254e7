"""What a form asks for while it is filled in."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, ValidationError

from ctc_api.pages.forms import commands, table
from ctc_api.pages.rendering import Visit
from ctc_api.parameters import PathId, TheStore
from ctc_api.schemas.text import described
from ctc_engine.data import coastlines
from ctc_engine.specs.base import Region
from ctc_store.payloads.forms import Id

router = APIRouter()

_NO_NUMBER = "This is not a number. Use digits alone, with a point for any decimals."
_CAUSES = {
    "float_parsing": _NO_NUMBER,
    "int_parsing": _NO_NUMBER,
    "int_from_float": "Give a whole number.",
}
"""By the type of fault, where pydantic's words are for a programmer."""


class Fault(BaseModel):
    path: list[str | int]
    detail: str


class Check(BaseModel):
    faults: list[Fault]
    equivalents: str
    """The command and the request, as HTML."""


@router.post("/forms/{name}/check")
def check_form(
    request: Request, store: TheStore, name: PathId, body: dict[str, Any], classification: Id | None = None
) -> Check:
    """It changes nothing, and is a POST only because a spec can be too long for an address."""
    form, visit = table.find(name, classification), Visit.of(request)
    faults, command = _faults(form.request, body), None
    if not faults:
        with store.database.read() as connection:
            command = commands.matching(connection, name, body, classification, visit.server)
    path = form.path.format(id=classification)
    page = visit.render("forms/equivalents.html", command=command, path=path, body=body, complete=not faults)
    return Check(faults=faults, equivalents=b"".join(page.parts).decode())


@router.get("/forms/coasts", response_class=PlainTextResponse)
def get_coasts(view: Annotated[Region, Query()]) -> str:
    """As an SVG path in degrees."""
    points = coastlines.within(view.west, view.west + (view.width or 360), view.south, view.north)
    lines = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in line[1:]) for line in lines if len(line) > 2)


def _faults(request: type[BaseModel], body: dict[str, Any]) -> list[Fault]:
    try:
        request.model_validate(body)
    except ValidationError as error:
        return [Fault(path=list(fault["loc"]), detail=_sentence(fault)) for fault in error.errors()]
    return []


def _sentence(fault: Mapping[str, Any]) -> str:
    """It stands beside its field, so it need not name it."""
    if fault["type"] == "missing" or (fault["type"] != "value_error" and fault["input"] in (None, [])):
        return "This is needed."
    cause = _CAUSES.get(fault["type"]) or described((), fault)
    return re.sub("^[a-z](?=[a-z]+ )", lambda letter: letter[0].upper(), cause)
