"""Reads with five years of runs stored, beside the same with a month, and beside a plain script."""

import os
import statistics
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
from sqlalchemy import Connection, insert, select, text

from benchmarks.measure import quickest, table, timed
from benchmarks.reads import _serving
from ctc_engine.prediction.skill.packing import PackedRun
from ctc_engine.specs.forecast import ForecastRun
from ctc_store.db.tables import packed_runs, runs
from ctc_store.settings import Settings
from ctc_store.startup import prepare
from ctc_store.store import Store
from tests.ledger import Ledger, dates
from tests.ledger import run as voted
from tests.servers import private_postgres

MEMBERS, LEADS, TYPES = 51, 15, 7
SIZES = {"A month": 30, "A year": 365, "Five years": 1826}
READS = {
    "The timeline, from the last analysis on": "catalogue?start={last}",
    "A forecast day": "catalogue/{ahead}",
    "`updates`, the last day's": "updates?since={cursor}",
    "`updates`, the oldest 50": "updates?since={first}&limit=50",
    "One run": "runs/ens/2002-01-10T00:00:00Z",
    "The latest run": "forecasts/latest",
    "The runs for one day": "runs?valid=2002-01-20",
    "Verification": "verification",
}


def run(sizes: dict[str, int] = SIZES) -> None:
    with ExitStack() as stack:
        postgres = stack.enter_context(private_postgres())
        folders = (Path(stack.enter_context(TemporaryDirectory())) for _ in sizes)
        columns = [
            _measure(folder, postgres.new_database(), days)
            for folder, days in zip(folders, sizes.values(), strict=True)
        ]
    table(
        f"Median milliseconds for a read from Postgres, with the cache off. Synthetic runs of {MEMBERS} "
        f"members, {LEADS} days and {TYPES} types, twice a day.",
        ["Read", *sizes, "Last over first"],
        (
            [title, *(one[title] for one in columns), columns[-1][title] / columns[0][title]]
            for title in columns[0]
        ),
    )


def _measure(folder: Path, url: str, days: int) -> dict[str, float]:
    settings = Settings(data_dir=folder, database_url=url, broker_url=None)
    prepare(settings, migrate=True)
    env = {"CTC_DATABASE_URL": url, "CTC_DATA_DIR": str(folder), "CTC_BROKER_URL": "", "CTC_CACHE_BYTES": "0"}
    with (
        closing(Store(settings)) as store,
        _serving(["ctc", "serve", "--no-worker"], os.environ | env) as (address, _),
        httpx.Client(base_url=f"{address}/v1", timeout=120, trust_env=False) as http,
    ):
        id, known = _fill(Ledger(store), http, days)

        def median(path: str) -> float:
            ask = lambda: http.get(f"classifications/{id}/{path.format(**known)}").raise_for_status()  # noqa: E731
            ask()
            return 1000 * statistics.median(timed(ask)[1] for _ in range(3 if path == "verification" else 11))

        found = {title: median(path) for title, path in READS.items()}
        with store.database.read() as connection:
            brier, seconds = quickest(lambda: _plain_brier(connection, known["types"]), 1)
        served = [lead["brier"] for lead in http.get(f"classifications/{id}/verification").json()["leads"]]
    np.testing.assert_allclose(served, brier, atol=1e-3)
    return found | {"A plain script's Brier scores alone, from the stored runs": 1000 * seconds}


def _fill(ledger: Ledger, http: httpx.Client, count: int) -> tuple[str, dict[str, Any]]:
    """Through the store's own calls, a month at a time, as typing the maps would take hours."""
    id, days, chance = ledger.fit(k=TYPES), dates("2002-01-01", count), np.random.default_rng(0)
    types = dict(zip(days, chance.integers(1, TYPES + 1, count).tolist(), strict=True))

    def made(some: list[str]) -> Iterator[ForecastRun]:
        for start in (f"{day}T{hour}:00" for day in some for hour in ("00", "12")):
            yield ForecastRun.model_validate(voted(start, chance.integers(1, TYPES + 1, (MEMBERS, LEADS))))

    cursors = []
    for some in *(days[:-1][first : first + 30] for first in range(0, count - 1, 30)), days[-1:]:
        cursors.append(http.get(f"classifications/{id}/updates?since=now").json()["next"])
        forecast = ledger.issue(id, "ens", *(issued := list(made(some))))
        ledger.publish(id, {day: types[day] for day in some})
        key = {"classification": id, "forecast": forecast}
        with ledger.store.database.write() as connection:
            rows = [key | {"start": one.start, "rows": PackedRun.of(one).rows} for one in issued]
            connection.execute(insert(packed_runs), rows)
            if len(cursors) in (1, 6) or len(some) == 1:
                connection.execute(text("ANALYZE"))  # As autovacuum would have, in all that time.
    places = {"last": days[-1], "ahead": dates(days[-1], 8)[-1], "first": cursors[0], "cursor": cursors[-1]}
    return id, places | {"types": types}


def _plain_brier(connection: Connection, types: dict[str, int]) -> list[float]:
    scores: list[list[float]] = [[] for _ in range(LEADS)]
    for document in connection.scalars(select(runs.c.document)):
        for day in document["days"]:
            if observed := types.get(day["date"]):
                shares = day["probabilities"]
                scores[day["lead_days"]].append(
                    sum(p * p for p in shares.values()) - 2 * shares[str(observed)] + 1
                )
    return list(map(statistics.fmean, scores))
