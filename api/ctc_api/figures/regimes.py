"""What there is to draw of a classification's days and runs, which change as they are published."""

from sqlalchemy import Connection

from ctc_engine.classification import regime_series
from ctc_engine.specs.base import Period
from ctc_engine.specs.style import Picture
from ctc_engine.text.exports import Day
from ctc_store.drawings import Drawing, Shown
from ctc_store.errors import NotFound
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk.forecasts import InForce
from ctc_store.store import Store


def of_indices(store: Store, id: str, format: Picture, period: Period, as_of: float | None) -> Drawing:
    with store.database.snapshot() as connection:
        row = resources.get_finished(connection, "classification", id)
        margin, calendar = regime_series.regimes_of(row.spec).min_days, row.result["summary"]["calendar"]
        if not (span := catalogues.typed_span(connection, id, as_of)):
            raise NotFound("typed day in", id, "It was made after `as_of`. Give a later time.")
        start, end = regime_series.plotted(period, *span, calendar)
        around = regime_series.moved(start, calendar, -margin), regime_series.moved(end, calendar, margin)
        days, shown = _days(connection, id, *around, as_of), Shown.of(connection, store.volume, row)
    return shown.drawing(format=format, figure="indices", days=days, period=Period(start=start, end=end))


def of_run(
    store: Store,
    id: str,
    format: Picture,
    figure: str,
    system: str | None,
    start: str | None,
    as_of: float | None,
) -> Drawing:
    """Without a `start`, the newest run."""
    with store.database.snapshot() as connection:
        row = resources.get_finished(connection, "classification", id)
        shown, runs = Shown.of(connection, store.volume, row), InForce(connection, id, system, as_of)
        run, days = runs.starting(system, start) if system and start else runs.newest(), None
        if figure == "plume":
            regime_series.regimes_of(row.spec)
            calendar = row.result["summary"]["calendar"]
            first = regime_series.moved(run.start[:10], calendar, -regime_series.DAYS_BEFORE_A_RUN)
            days = _days(connection, id, first, run.days[-1].date, as_of)
    return shown.drawing(format=format, figure=figure, run=run, days=days)


def _days(connection: Connection, id: str, start: str, end: str, as_of: float | None) -> list[Day]:
    stored = catalogues.get_days(connection, id, start, end, as_of).values()
    return [{key: day.get(key) for key in ("date", "type", "status", "indices")} for day in stored]
