"""The history that verification and calibration read: each run's shares, packed, and the analysed types."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, and_, case, insert, update

from ctc_engine.prediction.skill.calibration import calibrate
from ctc_engine.prediction.skill.packing import PackedRun
from ctc_engine.specs.forecast import ForecastRun
from ctc_store.db.tables import packed_runs, runs
from ctc_store.records import catalogues
from ctc_store.records.forecasts import InForce, Issue

_KEY = "classification", "forecast", "start"


def packed(in_force: InForce) -> list[PackedRun]:
    """Oldest first."""
    return list(map(_packed, _rows(in_force)))


def analysed(in_force: InForce, history: Sequence[PackedRun], *, provisional: bool = False) -> dict[str, int]:
    """The type by date, from the days before these runs on."""
    since = f"{max(int(history[0].start[:4]) - 1, 0):04}-12-30" if history else "9999-12-31"
    days = catalogues.get_days(in_force.connection, in_force.classification, since, as_of=in_force.as_of)
    counted = ("final", "provisional") if provisional else ("final",)
    return {date: day["type"] for date, day in days.items() if day["type"] and day["status"] in counted}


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
    for row in _rows(in_force):
        history.append(_packed(row))
        if row.rows is None and row.forecast != forecast:
            key = {name: getattr(row, name) for name in _KEY}
            in_force.connection.execute(insert(packed_runs), key | {"rows": history[-1].rows})
    return history


def _rows(in_force: InForce) -> Any:
    """A run's document is large, and is read only if it was never packed."""
    document = case((packed_runs.c.rows.is_(None), runs.c.document)).label("document")
    query = in_force.select(*runs.c[_KEY], packed_runs.c.rows, document).select_from(runs)
    query = query.outerjoin(packed_runs, and_(*(packed_runs.c[name] == runs.c[name] for name in _KEY)))
    return in_force.connection.execute(query.order_by(runs.c.start))


def _packed(row: Row[Any]) -> PackedRun:
    if row.rows is None:
        return PackedRun.of(ForecastRun.model_validate(row.document))
    return PackedRun(row.start, row.rows)
