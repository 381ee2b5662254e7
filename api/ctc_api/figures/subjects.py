"""What there is to draw of a classification, an evaluation or a study."""

from typing import Any, Literal

from fastapi import Response
from sqlalchemy import Connection, Row

from ctc_api.bulk.bodies import whole
from ctc_api.titles import Titles
from ctc_engine.errors import InputError
from ctc_engine.specs.style import Picture
from ctc_engine.specs.trends import Trends
from ctc_store.drawings import Drawing, Shown
from ctc_store.records import aliases, evaluations, resources
from ctc_store.records.days import catalogues
from ctc_store.store import Store

Format = Literal[Picture, "html"]
Posted = Literal["impact", "projection"]


def of_classification(
    store: Store, id: str, format: Format, figure: str = "", type: int | None = None
) -> Drawing:
    with store.database.read() as connection:
        row = resources.get_finished(connection, "classification", id)
        shown = Shown.of(connection, store.volume, row)
        newest = evaluations.newest_of(connection, row.id) if format == "html" else None
        title = _title(connection, row, format)
    if type and type > len(shown.types):
        raise InputError("invalid_request", f"type: {id} has types 1 to {len(shown.types)}.")
    return shown.drawing(
        format=format, evaluation=newest, figure=figure, type=type, title=title, settings=_settings(row)
    )


def of_trends(store: Store, id: str, format: Format, figure: str, answer: Response) -> Drawing:
    """`answer` is that to `GET /trends`."""
    drawing = of_classification(store, id, format, figure)
    trends = Trends.model_validate_json(whole(answer))
    return drawing.model_copy(
        update={"trends": trends, "evaluation": None, "title": f"Trends of {drawing.title}"}
    )


def of_renamed(store: Store, kind: str, id: str, file: str) -> Drawing | None:
    """A resource's NetCDF file, under today's names. None while the stored file has those."""
    with store.database.read() as connection:
        row = resources.get_finished(connection, kind, id)
        shown = _shown(connection, store, row.result.get("classification", id))
        if not catalogues.is_renamed(connection, shown.id):
            return None
    return Drawing(
        of="classification", format="nc", folder=store.volume.path_of(row), shown=[shown], figure=file
    )


def of_composite(store: Store, id: str, format: Format) -> Drawing:
    with store.database.read() as connection:
        row = resources.get_finished(connection, "composite", id)
        shown = _shown(connection, store, row.result["classification"])
    return Drawing(of="composite", format=format, folder=store.volume.path_of(row), shown=[shown])


def of_lamb_grid(store: Store, id: str, format: Format, figure: str, type: str | None) -> Drawing:
    with store.database.read() as connection:
        folder = store.volume.path_of(resources.get_finished(connection, "lamb_grid", id))
    return Drawing(of="lamb_grid", format=format, folder=folder, shown=[], figure=figure, part=type)


def of_posted(store: Store, kind: Posted, id: str, format: Format, figure: str = "") -> Drawing:
    """Of a study that was posted to a classification."""
    with store.database.read() as connection:
        row = resources.get_finished(connection, kind, id)
        owner = resources.get_finished(connection, "classification", row.result["classification"])
        shown = Shown.of(connection, store.volume, owner)
        title = _title(connection, row, format)
    return Drawing(
        of=kind,
        format=format,
        folder=store.volume.path_of(row),
        shown=[shown],
        figure=figure,
        title=title,
        settings=_settings(row) | {"classification": _settings(owner)},
    )


def of_evaluation(
    store: Store,
    kind: str,
    id: str,
    format: Format,
    figure: str = "",
    first: str | None = None,
    second: str | None = None,
) -> Drawing:
    """`kind` is `evaluation`, or `study` for the evaluation that a study made."""
    with store.database.read() as connection:
        row = resources.get_finished(connection, kind, id)
        evaluation = resources.get(connection, "evaluation", row.result.get("evaluation", row.id))
        ids = evaluation.spec["classifications"]
        members = [resources.get(connection, "classification", key) for key in ids]
        shown = [Shown.of(connection, store.volume, member) for member in members]
        pair = _pair(connection, members, first, second) if first or second else None
        title = _title(connection, row, format)
    specs = {member.id: member.spec for member in members}
    return Drawing(
        of="evaluation",
        format=format,
        folder=store.volume.path_of(row),
        shown=shown,
        evaluation=evaluation.id,
        figure=figure,
        pair=pair or evaluation.result.get("featured"),
        title=title,
        # The evaluation's checksums include those of the surfaces.
        settings=_settings(row) | evaluation.result["provenance"] | {"classifications": specs},
    )


def _title(connection: Connection, row: Row[Any], format: Format) -> str:
    """Only a report has one, so a figure is not drawn again for a new name."""
    return Titles(connection).of(row) if format == "html" else ""


def _shown(connection: Connection, store: Store, id: str) -> Shown:
    return Shown.of(connection, store.volume, resources.get_finished(connection, "classification", id))


def _settings(row: Row[Any]) -> dict[str, Any]:
    return {"id": row.id, "spec": row.spec, **row.result["provenance"]}


def _pair(
    connection: Connection, members: list[Row[Any]], first: str | None, second: str | None
) -> tuple[str, str]:
    one, other = (_meant(connection, members, given) if given else [] for given in (first, second))
    if len(one) != 1 or len(other) != 1 or one == other:
        choices = ", ".join(f"{row.id} ({row.name})" if row.name else row.id for row in members)
        raise InputError(
            "invalid_request",
            f"Give `first` and `second`: two different ids, or unique names, from {choices}.",
        )
    return one[0], other[0]


def _meant(connection: Connection, members: list[Row[Any]], given: str) -> list[str]:
    """By today's name, else by an alias, else by the name that it was posted with."""
    aliased = aliases.resolve(connection, given)
    return (
        [row.id for row in members if given in (row.id, row.name)]
        or [row.id for row in members if row.id == aliased]
        or [row.id for row in members if given == row.spec["name"]]
    )
