"""A figure's style, from the query."""

from typing import Annotated, Any

from fastapi import Depends, Query
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from ctc_engine.specs.style import ProjectionName, Style


def _query(name: str) -> Any:
    return Query(description=Style.model_fields[name].description)


async def _style(
    projection: Annotated[ProjectionName, _query("projection")] = "auto",
    levels: Annotated[str | None, _query("levels")] = None,
    interval: Annotated[float | None, _query("interval")] = None,
    columns: Annotated[int | None, _query("columns")] = None,
    width: Annotated[float | None, _query("width")] = None,
    letters: Annotated[bool, _query("letters")] = True,
) -> Style:
    try:
        return Style.model_validate(locals())
    except ValidationError as error:
        faults = [{**fault, "loc": ("query", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


async def _fetched_again(
    style: Annotated[Style, Depends(_style)],
    edition: Annotated[int | None, Query(include_in_schema=False)] = None,
) -> Style:
    """`edition` changes only the address. An open page sets it, as a browser fetches each picture once."""
    return style


TheStyle = Annotated[Style, Depends(_fetched_again)]
