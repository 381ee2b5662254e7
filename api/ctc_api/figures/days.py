"""Where a day's own map is kept: a training day's in its dataset, and a published day's in the database."""

from typing import Any

from sqlalchemy import Connection, Row

from ctc_api.timeline import Timeline
from ctc_engine.errors import InputError
from ctc_engine.specs.style import Picture
from ctc_store.drawings import DayMap, Drawing, Shown
from ctc_store.records import resources
from ctc_store.records.days import maps
from ctc_store.store import Store


def lack_of_map(connection: Connection, classification: Row[Any], date: str) -> str | None:
    """Why the day has no map, if it has none."""
    day = Timeline(connection, classification, None, None).day(date)
    held = maps.held(connection, classification.id, date, date)
    if date in held.days and held.days[date].posted_at is None:
        if resources.datasets_of(classification.spec):
            return None
        return "An imported model does not hold the maps of its training days."
    if day["status"] == "forecast":
        return "A forecast day has no map: only its members' types are kept."
    if "carried_over" in day["flags"]:  # Any map that is held is of an earlier revision.
        return "This day's type was carried over from another classification, without its map."
    if date in held.maps and held.maps[date].published:
        return None
    if day["type"]:
        return (
            "This day's map was not kept, as is so for days that version 0.1.0 published. Publish it again."
        )
    return "No map is kept of a day that has no type."


def of_day(store: Store, id: str, format: Picture, date: str) -> Drawing:
    with store.database.snapshot() as connection:
        row = resources.get_finished(connection, "classification", id)
        if lack := lack_of_map(connection, row, date):
            raise InputError("figure_not_available", lack)
        if maps.held(connection, id, date, date).days[date].posted_at is None:
            datasets = (resources.get(connection, "dataset", one) for one in resources.datasets_of(row.spec))
            day = DayMap(date=date, datasets=list(map(store.volume.path_of, datasets)))
        else:
            day = DayMap(date=date, values=maps.values(connection, id, date))
        shown = Shown.of(connection, store.volume, row)
    return shown.drawing(format=format, day=day)
