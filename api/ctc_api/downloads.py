"""Answers that a client saves as files. Their names are made of ids, and never of users' text."""

from collections.abc import Collection, Iterable
from typing import Any

from fastapi import Query, Response
from fastapi.responses import FileResponse

from ctc_api.bulk.bodies import Content
from ctc_api.figures import subjects
from ctc_api.figures.gallery import Gallery
from ctc_engine.errors import InputError
from ctc_store.records import resources
from ctc_store.store import Store


class NetcdfResponse(FileResponse):
    media_type = "application/x-netcdf"


MEDIA_TYPES = {"csv": "text/csv", "cla": "text/plain", "parquet": "application/vnd.apache.parquet"}
"""By `format`, which is also the ending of the file's name."""


def attachment(name: str, parts: Iterable[str | bytes]) -> Content:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return Content(encoded, MEDIA_TYPES[name.rpartition(".")[2]], _saved_as(name))


def table_query(tables: Collection[str]) -> Any:
    first = next(iter(tables))
    return Query(description=f"For CSV. By default, `{first}`.", json_schema_extra={"enum": list(tables)})


def csv_table(format: str, table: str | None, tables: Collection[str]) -> str | None:
    """The name of the table to give, or None for JSON."""
    if table is not None and (format != "csv" or table not in tables):
        raise InputError(
            "invalid_request", f"`table` goes with `format=csv`, and is one of {', '.join(tables)}."
        )
    return (table or next(iter(tables))) if format == "csv" else None


async def netcdf(gallery: Gallery, kind: str, id: str, name: str) -> Response:
    """A file in a resource's folder, with the types' present names."""
    if drawing := await gallery.describe(subjects.of_renamed, kind, id, name):
        return await gallery.respond(drawing, NetcdfResponse.media_type, _saved_as(f"{id}_{name}"))
    return await gallery.describe(stored, kind, id, name)


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def stored(store: Store, kind: str, id: str, name: str) -> FileResponse:
    with store.database.read() as connection:
        folder = store.volume.path_of(resources.get_finished(connection, kind, id))
    return FileResponse(folder / name, media_type=NetcdfResponse.media_type, filename=f"{id}_{name}")
