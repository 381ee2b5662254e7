"""The history that verification and calibration read: each run's shares, packed, and the analysed types."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, and_, case, delete, func, insert, select, update

from ctc_engine.prediction.skill.calibration import calibrate
from ctc_engine.prediction.skill.packing import PackedRun, date_number
from ctc_engine.specs.forecast import ForecastRun
from ctc_store.db.tables import outcomes, packed_runs, runs
from ctc_store.records.days import catalogues
from ctc_store.records.desk.forecasts import InForce, Issue

_KEY = "classification", "forecast", "start"


def packed(in_force: InForce) -> list[PackedRun]:
    """Oldest first."""
    return [run for _, run in _read(in_force)]


def analysed(in_force: InForce, history: Sequence[PackedRun], *, provisional: bool = False) -> dict[str, int]:
    """The type by date, from the days before these runs on."""
    first = history[0].start if history else None
    return _analysed(in_force, first, ("final", "provisional") if provisional else ("final",))


def _analysed(in_force: InForce, first: str | None, counted: Sequence[str]) -> dict[str, int]:
    since = f"{max(int(first[:4]) - 1, 0):04}-12-30" if first else "9999-12-31"
    days = catalogues.get_days(in_force.connection, in_force.classification, since, as_of=in_force.as_of)
    return {date: day["type"] for date, day in days.items() if day["type"] and day["status"] in counted}


def carry_outcomes(connection: Connection, old: str, new: str, numbers: Mapping[int, int]) -> None:
    """A refit types some days otherwise, which is no error of the runs that the old one typed."""
    first = connection.scalar(select(func.min(runs.c.start)).where(runs.c.classification == old))
    theirs = _outcomes(connection, old) | {old: _analysed(InForce(connection, old), first, ["final"])}
    own = _outcomes(connection, new)
    for typed_by in theirs.keys() - {new}:
        types = own.get(typed_by, {}) | {date: numbers[type] for date, type in theirs[typed_by].items()}
        key = {"classification": new, "typed_by": typed_by}
        connection.execute(delete(outcomes).filter_by(**key))
        connection.execute(insert(outcomes), key | {"types": types})


def _outcomes(connection: Connection, classification: str) -> dict[str, dict[str, int]]:
    rows = connection.execute(select(outcomes).where(outcomes.c.classification == classification))
    return {row.typed_by: row.types for row in rows}


def calibrate_arrivals(connection: Connection, forecast: str, issue: Issue) -> None:
    """In the transaction that adds the runs, and never again: a desk has acted on what they said."""
    in_force = InForce(connection, issue.classification, issue.system)
    history = _history(in_force, forecast)
    for run in calibrate(issue.runs, history, analysed(in_force, history)):
        key = dict(zip(_KEY, (issue.classification, forecast, run.start), strict=True))
        connection.execute(insert(packed_runs), key | {"rows": PackedRun.of(run).rows})
        if any(day.calibrated for day in run.days):
            connection.execute(update(runs).filter_by(**key).values(document=run.model_dump()))


def _history(in_force: InForce, forecast: str) -> list[PackedRun]:
    """Any run that came another way, as from an earlier release, is packed now for good."""
    history = []
    for row, run in _read(in_force):
        history.append(run)
        if row.rows is None and row.forecast != forecast:
            key = {name: getattr(row, name) for name in _KEY}
            in_force.connection.execute(insert(packed_runs), key | {"rows": run.rows})
    return history


def _read(in_force: InForce) -> Iterator[tuple[Row[Any], PackedRun]]:
    kept = {
        typed_by: {date_number(date): type for date, type in types.items()}
        for typed_by, types in _outcomes(in_force.connection, in_force.classification).items()
    }
    for row in _rows(in_force):
        yield row, PackedRun(row.start, _shares(row), kept.get(row.typed_by), row.typed_by)


def _rows(in_force: InForce) -> Any:
    """A run's document is large, and is read only if it was never packed."""
    document = case((packed_runs.c.rows.is_(None), runs.c.document)).label("document")
    query = in_force.select(*runs.c[_KEY], runs.c.typed_by, packed_runs.c.rows, document).select_from(runs)
    query = query.outerjoin(packed_runs, and_(*(packed_runs.c[name] == runs.c[name] for name in _KEY)))
    return in_force.connection.execute(query.order_by(runs.c.start))


def _shares(row: Row[Any]) -> bytes:
    return PackedRun.of(ForecastRun.model_validate(row.document)).rows if row.rows is None else row.rows
