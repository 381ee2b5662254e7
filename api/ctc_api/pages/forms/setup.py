"""What a form is given to start with: its controls, their values, and the resources to choose from."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from ctc_api.pages.forms.controls import Control
from ctc_api.pages.forms.table import FORMS, that_made
from ctc_api.schemas.answers import Computed
from ctc_api.titles import Titles
from ctc_store.db import paging, tables
from ctc_store.queueing import jobs
from ctc_store.records import resources
from ctc_store.records.days import catalogues

_OFFERED = 200
"""The newest of each kind. Any other is offered once an address or a spec names it."""
_RESOURCES = tables.resources


def for_new(
    connection: Connection, name: str, classification: str | None, values: Mapping[str, Any]
) -> dict[str, Any]:
    form = FORMS[name]
    named = list(_words(values))
    uploads = select(_RESOURCES.c.id, _RESOURCES.c.name).where(
        _RESOURCES.c.kind == "file", _RESOURCES.c.id.in_(named)
    )
    choices: dict[str, Any] = {"file": dict(connection.execute(uploads).tuples().all())}
    for source in set(_sources(form.control)):
        choices[source] = (
            _types(connection, classification) if source == "type" else _offered(connection, source, named)
        )
    return {
        "control": form.control.model_dump(exclude_defaults=True),
        "choices": choices,
        "start": form.start,
        "values": {**form.start, **values},
        "presets": form.presets,
        "action": f"v1/{form.path.format(id=classification)}",
        "check": f"forms/{name}/check" + (f"?classification={classification}" if classification else ""),
        "button": form.button,
    }


def for_retry(connection: Connection, kind: str, resource: Computed) -> dict[str, Any] | None:
    """The form of one that failed or was cancelled, as it was filled in."""
    if not (name := that_made(kind, resource.spec)):
        return None
    owner = resource.spec.get("merged_from") or getattr(resource, "classification", None)
    return for_new(connection, name, owner, resource.spec | {"name": resource.name}) | {
        "refusal": resource.error and resource.error.detail,
        "replaces": resource.id,
    }


def _offered(connection: Connection, kind: str, named: list[str]) -> list[dict[str, Any]]:
    usable = resources.of_kind(kind).where(tables.jobs.c.status.in_([*jobs.ACTIVE, "successful"]))
    extent = _RESOURCES.c.result["report", "extent"].label("extent")
    brief = usable.with_only_columns(*_RESOURCES.c["id", "name", "created_at"], extent)
    rows: dict[str, Row[Any]] = {
        row.id: row
        for query in (paging.newest(brief, None, _OFFERED), brief.where(_RESOURCES.c.id.in_(named)))
        for row in connection.execute(query)
    }
    titles = Titles(connection, rows)
    uses = Counter(map(titles.of, rows.values()))

    def label(row: Row[Any]) -> str:
        """Variants often share a title, and a list has nothing else to tell them apart."""
        title, made = titles.of(row), datetime.fromtimestamp(row.created_at, UTC)
        return f"{title} · made {made:%Y-%m-%d %H:%M:%S} UTC" if uses[title] > 1 else title

    return [{"value": id, "label": label(row), "extent": row.extent} for id, row in rows.items()]


def _types(connection: Connection, classification: str | None) -> list[dict[str, Any]]:
    return [
        {"value": one.type, "label": one.title}
        for one in catalogues.get_types(connection, str(classification))
    ]


def _sources(control: Control) -> Iterator[str]:
    if control.source:
        yield control.source
    for inner in *control.fields, *filter(None, [control.item]):
        yield from _sources(inner)


def _words(value: Any) -> Iterator[str]:
    """All that may be an id."""
    if isinstance(value, str) and len(value) > len("YYYY-MM-DD"):
        yield value
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _words(inner)
