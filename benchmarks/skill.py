"""Verification, calibration and the outlook from a store's runs, beside plain NumPy on the same rows."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sqlalchemy import Connection, insert, select

from benchmarks.measure import quickest, table
from ctc_engine.prediction.outlook import outlook
from ctc_engine.prediction.skill.calibration import calibrate
from ctc_engine.prediction.skill.verification import verify
from ctc_engine.specs.outlook import OutlookSpec
from ctc_engine.text.exports import untyped
from ctc_store.db import tables
from ctc_store.records.days import catalogues
from ctc_store.records.desk import forecasts, skill
from ctc_store.records.desk.forecasts import InForce, Issue
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from tests.engine.prediction.ensembles import TYPES, Weather

ID, LEADS, MEMBERS = "classification", 15, 51


def run(sizes: Sequence[int] = (60, 365, 1826)) -> None:
    table(
        f"Synthetic runs twice a day: {MEMBERS} members, {LEADS} leads and {len(TYPES)} types, in SQLite. "
        "Milliseconds, best of three. The last column leaves out the script's reading.",
        ["Runs", "Work", "Script", "ctc", "Ratio", "The script's arithmetic alone"],
        (row for days in sizes for row in _rows(days)),
    )


def _rows(days: int) -> Iterator[tuple[object, ...]]:
    with TemporaryDirectory() as folder:
        prepare(settings := Settings(data_dir=Path(folder)), migrate=True)
        with closing(Store(settings)) as store, store.database.write() as connection:
            _fill(connection, Weather(days, LEADS))
            runs = InForce(connection, ID, "toy")
            works = {
                "Verification": (_verified, _plain_verified, None),
                "Calibrating one run": (_calibrated, _plain_calibrated, None),
                "Outlook": (_outlook, _plain_outlook, 2),
            }
            for name, (ours, plain, limit) in works.items():
                arrays, reading = quickest(lambda: _arrays(connection, limit))  # noqa: B023
                expected, arithmetic = quickest(lambda: plain(*arrays))  # noqa: B023
                found, took = quickest(lambda: ours(runs))  # noqa: B023
                np.testing.assert_allclose(found, expected, atol=1e-9)
                theirs = reading + arithmetic
                yield 2 * days, name, 1e3 * theirs, 1e3 * took, f"{theirs / took:.1f}x", 1e3 * arithmetic


def _fill(connection: Connection, weather: Weather) -> None:
    connection.execute(insert(tables.resources), {"id": ID, "kind": "classification"})
    catalogues.add_types(connection, ID, TYPES)
    days = (
        untyped(date, None) | {"type": type, "status": "final"} for date, type in weather.analysed.items()
    )
    catalogues.add_days(connection, ID, map(catalogues.as_row, days))
    runs = [run for hour in (0, 12) for run in weather.runs(weather.members(MEMBERS, 0.5), hour)]
    forecasts.add(connection, "forecast", issue := Issue(classification=ID, system="toy", runs=runs), 0)
    skill.calibrate_arrivals(connection, "forecast", issue)


def _verified(runs: InForce) -> list[float]:
    history = skill.packed(runs)
    return [lead.brier for lead in verify(history, skill.analysed(runs, history), TYPES, "standard").leads]


def _calibrated(runs: InForce) -> list[Any]:
    history = skill.packed(runs)
    (run,) = calibrate([runs.newest()], history, skill.analysed(runs, history))
    return [day.calibration_weight for day in run.days]


def _outlook(runs: InForce) -> list[Any]:
    found = outlook(run := runs.newest(), runs.previous(run), TYPES, OutlookSpec(window=5))
    return [
        [(one.share, one.occurs, one.lasts, one.change) for one in window.types] for window in found.windows
    ]


def _arrays(connection: Connection, limit: int | None) -> tuple[np.ndarray, ...]:
    """Runs by leads, newest first. With a limit, just the members' types."""
    query = select(tables.runs.c.document).order_by(tables.runs.c.start.desc()).limit(limit)
    runs = [run["days"] for run in connection.scalars(query)]

    def listed(field: str) -> np.ndarray:
        return np.array([[list(day[field].values()) for day in run] for run in runs])

    if limit:
        return (listed("member_types"),)
    types = dict(connection.execute(select(tables.days.c.date, tables.days.c.type)).tuples().all())
    observed = np.array([[types[day["date"]] for day in run] for run in runs])
    return listed("probabilities"), listed("climatology"), observed[..., None] == np.arange(1, len(TYPES) + 1)


def _plain_verified(shares: np.ndarray, usual: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Scores, skills, hit rates and reliability, each resampled by blocks of runs."""
    before = np.roll(truth[:, :1], -2, axis=0).astype(float)
    brier, *references = (np.square(one - truth).sum(2) for one in (shares, usual, before))
    hits = shares.argmax(2) == truth.argmax(2)
    tenths = np.minimum(shares * 10, 9).astype(int) + 10 * np.arange(brier.size).reshape(*brier.shape, 1)
    counts, seen = (
        np.bincount(tenths.ravel(), one, 10 * brier.size).reshape(*brier.shape, 10)
        for one in (None, truth.ravel())
    )
    tops = np.dstack([brier, brier, brier, hits, seen])
    bottoms = np.dstack([np.ones(brier.shape), *references, np.ones(brier.shape), counts])
    edges = np.arange(0, len(brier), int(2 * np.sqrt(len(brier))))
    drawn = np.random.default_rng(0).multinomial(len(edges), np.full(len(edges), 1 / len(edges)), 999)
    top, bottom = (
        np.tensordot(drawn.astype(float), np.add.reduceat(one, edges), 1) for one in (tops, bottoms)
    )
    np.std(top / np.maximum(bottom, 1e-9), axis=0)
    return brier.mean(0)


def _plain_calibrated(shares: np.ndarray, usual: np.ndarray, truth: np.ndarray) -> np.ndarray:
    known = np.arange(len(shares))[:, None] // 2 > np.arange(LEADS)
    gain, spread = ((((shares - usual) * (one - usual)).sum(2) * known).sum(0) for one in (truth, shares))
    return np.clip(gain / spread, 0, 1)


def _plain_outlook(members: np.ndarray) -> np.ndarray:
    now, then = members.reshape(2, -1, 5, MEMBERS, 1) == np.arange(1, len(TYPES) + 1)
    lasts = (now[:, 2:] & now[:, 1:-1] & now[:, :-2]).any(1).mean(1)
    return np.dstack([now.mean((1, 2)), now.any(1).mean(1), lasts, now.mean((1, 2)) - then.mean((1, 2))])
