"""Answers that a client saves as files. Their names are made of ids, and never of users' text."""

from pathlib import PurePath

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from ctc_api.figures import subjects
from ctc_api.figures.gallery import Gallery
from ctc_store.records import resources
from ctc_store.store import Store


class NetcdfResponse(FileResponse):
    media_type = "application/x-netcdf"


_MEDIA_TYPES = {".csv": "text/csv", ".cla": "text/plain", ".nc": NetcdfResponse.media_type}


def attachment(name: str, content: str | bytes) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=disposition, media_type=_MEDIA_TYPES[PurePath(name).suffix])


async def netcdf(store: Store, gallery: Gallery, kind: str, id: str, name: str) -> Response:
    """A file in a resource's folder, with the types' present names."""
    if drawing := await run_in_threadpool(subjects.of_renamed, store, kind, id, name):
        return attachment(f"{id}_{name}", await gallery.get(drawing))
    return await run_in_threadpool(_stored, store, kind, id, name)


def _stored(store: Store, kind: str, id: str, name: str) -> FileResponse:
    with store.database.read() as connection:
        folder = store.volume.path_of(resources.get_finished(connection, kind, id))
    return FileResponse(folder / name, media_type=NetcdfResponse.media_type, filename=f"{id}_{name}")
