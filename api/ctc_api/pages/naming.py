"""What resources go by in a page: their titles, and classifications' aliases."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row

from ctc_api.bulk.reader import ANSWERING
from ctc_api.schemas.answers import Page, Stored
from ctc_api.titles import Titles
from ctc_store.records import aliases


def aliases_of(connection: Connection, ids: Sequence[str]) -> dict[str, list[str]]:
    every = aliases.every()
    columns = every.selected_columns
    rows = connection.execute(every.where(columns.classification.in_(ids)).order_by(columns.id)).all()
    return {id: [row.name for row in rows if row.classification == id] for id in ids}


def titles_for(content: Mapping[str, Any]) -> Titles | None:
    """None for a page that answers no `Question`, and so has read no resource."""
    connection = ANSWERING.get(None)
    return Titles(connection, _unnamed(content)) if connection else None


def _unnamed(shown: Any) -> Iterator[str]:
    if isinstance(shown, Stored | Row):
        if getattr(shown, "spec", None) and not getattr(shown, "name", None):
            yield shown.id
    elif isinstance(shown, Page):
        yield from _unnamed(shown.items)
    elif isinstance(shown, dict | list):
        for one in shown.values() if isinstance(shown, dict) else shown:
            yield from _unnamed(one)
